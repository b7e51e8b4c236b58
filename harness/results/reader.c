#include "harness/results/reader.h"

#include "harness/results/header_decoder.h"
#include "harness/results/json_values.h"
#include "harness/results/trial_decoder.h"
#include "harness/support/memory.h"
#include "harness/support/numbering.h"
#include "harness/support/text_file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    struct run_record *run;
    struct numbering cells; /* by the text of their identity */
    struct numbering cpu_sets;
    double clock_step_ns;
    bool with_lines;
    /* A record that is laid out over many lines, as jq does, while it is being gathered. */
    struct words pieces;
    struct text_line first_piece;
    long depth;
};

static bool add_cell(struct run_record *run, const json_t *record, struct error *error)
{
    if (run->cell_count == MAX_CELLS)
        return FAIL(error, "more than the limit of %d cells", MAX_CELLS);
    struct cell_record *cell = KEEP(struct cell_record, 1);
    *APPEND(run->cells, run->cell_count) = cell;
    if (!decode_cell(record, cell, error))
        return false;
    const struct plan_record *plan = run_plan_of(run, cell->identity.part);
    if (!plan)
        return FAIL(error, "no earlier line holds the plan of part '%s'", cell->identity.part);
    cell->compare = plan->compare;
    cell->is_baseline = cell->identity.arm == 0;
    cell->plan_order = (size_t)(plan - run->plans);
    return true;
}

static struct cell_record *find_cell(struct reader *reader, const json_t *record,
                                     struct error *error)
{
    static const char *const identity_keys[] = {"part",    "arm",    "primitive",       "workload",
                                                "workers", "params", "primitive_params"};
    json_t *identity = json_array();
    for (size_t i = 0; i < COUNT_OF(identity_keys); i++)
        json_array_append(identity, json_object_get(record, identity_keys[i]) ?: json_null());
    char *text = allocated(json_dumps(identity, JSON_ONE_LINE | JSON_SORT_KEYS));
    size_t position = number_of(&reader->cells, text);
    free(text);
    json_decref(identity);
    struct run_record *run = reader->run;
    return position < run->cell_count || add_cell(run, record, error) ? run->cells[position] : NULL;
}

static bool read_trial(struct reader *reader, const json_t *record, const struct text_line *line,
                       struct error *error)
{
    struct run_record *run = reader->run;
    if (run->trial_count == MAX_TRIALS)
        return FAIL(error, "more than the limit of %d trials", MAX_TRIALS);
    struct cell_record *cell = find_cell(reader, record, error);
    struct trial_record *trial = KEEP(struct trial_record, 1);
    if (!cell || !decode_trial(record, cell, trial, error))
        return false;
    size_t cpus =
        number_of(&reader->cpu_sets, json_string_value(json_object_get(record, "cpus")) ?: "");
    trial->cpus = reader->cpu_sets.texts.items[cpus];
    trial->line = reader->with_lines ? sorted_text(record) : NULL;
    trial->line_number = line->number;
    trial->clock_step_ns = reader->clock_step_ns;
    *APPEND(cell->trials, cell->trial_count) = trial;
    *APPEND(run->trials, run->trial_count) = trial;
    return true;
}

static bool read_record(struct reader *reader, json_t *record, const struct text_line *line,
                        struct error *error)
{
    if (!reader->run->metric) {
        json_t *sorted = allocated(json_loads(sorted_text(record), JSON_DECODE_ANY, NULL));
        bool ok = decode_header(sorted, reader->run, error);
        json_decref(sorted);
        reader->clock_step_ns = fmax(named_number(&reader->run->context, "clock.resolution_ns"), 0);
        return ok;
    }
    if (json_object_get(record, "format"))
        return FAIL(error, "a second header: runs are never pooled, so keep each in its own file");
    if (json_object_get(record, "plan"))
        return decode_plan(record, reader->run, error);
    return read_trial(reader, record, line, error) || FAIL_WITHIN(error, "damaged trial");
}

static bool parse_record(struct reader *reader, const struct text_line *line, struct error *error)
{
    json_error_t syntax;
    json_t *record = json_loads(line->text, 0, &syntax);
    if (record) {
        bool ok = read_record(reader, record, line, error);
        json_decref(record);
        return ok;
    }
    if (!reader->run->metric)
        return FAIL(error, "this is not the header of a result file, which --output writes (%s)",
                    syntax.text);
    if (line->terminated)
        return FAIL(error, "damaged line (%s); delete it to read the other trials", syntax.text);
    /* The writer was killed, or its disk filled, in the middle of this line. */
    reader->run->cut_line_number = line->number;
    reader->run->cut_line_offset = line->offset;
    return true;
}

static bool read_line(void *state, const struct text_line *line, struct error *error)
{
    struct reader *reader = state;
    if (reader->depth == 0 && (strcmp(line->text, "{") != 0 || !line->terminated))
        return parse_record(reader, line, error);
    if (reader->depth == 0)
        reader->first_piece = *line;
    words_add(&reader->pieces, keep_text(line->text));
    reader->depth +=
        !!strchr("{[", line->text[strlen(line->text) - 1]) - !!strchr("}]", *line->text);
    if (reader->depth > 0)
        return true;
    reader->first_piece.text = (char *)words_join(&reader->pieces, "");
    reader->pieces.count = 0;
    return parse_record(reader, &reader->first_piece, error);
}

static int order_of(size_t left, size_t right)
{
    return (left > right) - (left < right);
}

static int by_round(const void *left, const void *right)
{
    const struct trial_record *a = *(struct trial_record *const *)left;
    const struct trial_record *b = *(struct trial_record *const *)right;
    return order_of(a->round, b->round) ?: order_of(a->line_number, b->line_number);
}

static int by_plan(const void *left, const void *right)
{
    const struct cell_record *a = *(struct cell_record *const *)left;
    const struct cell_record *b = *(struct cell_record *const *)right;
    return order_of(a->plan_order, b->plan_order)
               ?: order_of(a->number, b->number)
               ?: order_of(a->trials[0]->line_number, b->trials[0]->line_number);
}

/* A repeated line would pass for new evidence and narrow the intervals. */
static bool sort_trials(const struct run_record *run, struct cell_record *cell, struct error *error)
{
    qsort(cell->trials, cell->trial_count, sizeof(struct trial_record *), by_round);
    for (size_t i = 1; i < cell->trial_count; i++)
        if (cell->trials[i]->round == cell->trials[i - 1]->round)
            return FAIL(error, "%s:%zu: repeats the trial on line %zu", run->name,
                        cell->trials[i]->line_number, cell->trials[i - 1]->line_number);
    return true;
}

/* A changed letter in a name or a parameter would otherwise move its trial to a cell of its own. */
static bool sort_cells(struct run_record *run, struct error *error)
{
    if (run->cell_count > 0)
        qsort(run->cells, run->cell_count, sizeof(struct cell_record *), by_plan);
    for (size_t i = 1; i < run->cell_count; i++) {
        const struct cell_record *rare = run->cells[i];
        const struct cell_record *usual = run->cells[i - 1];
        if (rare->plan_order != usual->plan_order || rare->number != usual->number)
            continue;
        if (rare->trial_count > usual->trial_count) {
            rare = usual;
            usual = run->cells[i];
        }
        return FAIL(error, "%s:%zu: damaged trial: line %zu gives cell %zu other names or settings",
                    run->name, rare->trials[0]->line_number, usual->trials[0]->line_number,
                    rare->number);
    }
    return true;
}

static bool finish_run(struct run_record *run, struct error *error)
{
    if (!run->metric)
        return FAIL(error, "%s is empty", run->name);
    for (size_t i = 0; i < run->cell_count; i++)
        if (!sort_trials(run, run->cells[i], error))
            return false;
    if (!sort_cells(run, error))
        return false;
    run->complete = true;
    for (size_t i = 0; i < run->plan_count; i++) {
        run->planned_trials += run->plans[i].trials;
        run->complete &= !run->plans[i].unfinished;
    }
    if (run->trial_count < run->planned_trials)
        run->missing_trials = run->planned_trials - run->trial_count;
    run->complete &= run->missing_trials == 0;
    return true;
}

static struct run_record *read_stream(FILE *stream, const char *name, bool with_lines,
                                      struct error *error)
{
    struct run_record *run = KEEP(struct run_record, 1);
    run->name = name;
    struct reader reader = {.run = run, .with_lines = with_lines};
    bool ok =
        read_lines(stream, name, MAX_RESULT_FILE_BYTES, read_line, &reader, error) &&
        (reader.depth == 0 ||
         FAIL(error, "%s:%zu: the record that begins here never ends; delete it to read the others",
              name, reader.first_piece.number)) &&
        finish_run(run, error);
    return ok ? run : NULL;
}

struct run_record *read_run(FILE *stream, const char *name, struct error *error)
{
    return read_stream(stream, name, true, error);
}

struct run_record *read_run_file(const char *path, bool with_lines, struct error *error)
{
    FILE *stream = fopen(path, "re");
    if (!stream) {
        error_set(error, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    struct run_record *run = read_stream(stream, path, with_lines, error);
    fclose(stream);
    return run;
}
