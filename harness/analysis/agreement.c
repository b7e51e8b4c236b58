#include "harness/analysis/agreement.h"

#include "harness/analysis/labels.h"
#include "harness/analysis/parts.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"

const char *const agreement_names[AGREEMENT_COUNT] = {"flip", "differ", "agree", "open", "alone"};

/* Without the arm's number, which depends on what else was in the list, but with its repeat. */
static const char *cell_key(const struct cell_record *cell, json_t *repeats)
{
    json_t *identity = keep_json(json_copy(cell->identity));
    json_object_del(identity, "arm");
    const char *key = json_as_text(identity);
    json_int_t repeat = json_integer_value(json_object_get(repeats, key));
    json_object_set_new(repeats, key, json_integer(repeat + 1));
    return keep_format("%s%lld", key, (long long)repeat);
}

/* Returns, for each run, the position of each of its cells among the matches. */
static size_t **match_cells(struct matches *matches, const struct run_set *runs)
{
    json_t *positions = keep_json(json_object());
    size_t **by_run = KEEP(size_t *, runs->count);
    size_t most = 0;
    for (size_t i = 0; i < runs->count; i++)
        most += runs->items[i]->run->cell_count;
    matches->cells = KEEP(struct cell_match, most);
    struct run_record all = {.plans = keep_json(json_object())};
    for (size_t i = 0; i < runs->count; i++) {
        const struct run_record *run = runs->items[i]->run;
        json_t *repeats = keep_json(json_object());
        const char *part = NULL;
        json_t *plan = NULL;
        json_object_foreach (run->plans, part, plan)
            json_object_set(all.plans, keep_format("%zu %s", i, part), plan);
        by_run[i] = KEEP(size_t, run->cell_count);
        for (size_t j = 0; j < run->cell_count; j++) {
            if (confirmed_part(run, run->cells[j]->part))
                continue;
            const char *key = cell_key(run->cells[j], repeats);
            if (!json_object_get(positions, key)) {
                put_number(positions, key, (double)matches->cell_count);
                matches->cells[matches->cell_count++].by_run =
                    KEEP(const struct cell_summary *, runs->count);
                *APPEND(all.cells, all.cell_count) = run->cells[j];
            }
            by_run[i][j] = (size_t)get_number(positions, key);
            matches->cells[by_run[i][j]].by_run[i] = &runs->items[i]->cells[j];
        }
    }
    /* A parameter that is fixed within each run can still differ between them. */
    struct cell_summary *labelled = KEEP(struct cell_summary, all.cell_count);
    for (size_t i = 0; i < matches->cell_count; i++) {
        labelled[i].record = all.cells[i];
        matches->cells[i].labelled = &labelled[i];
    }
    label_cells(&all, labelled);
    return by_run;
}

static enum agreement agreement_of(const struct match *match, size_t run_count)
{
    size_t verdicts[VERDICT_COUNT] = {0};
    size_t present = 0;
    for (size_t i = 0; i < run_count; i++) {
        const struct comparison *row = match->by_run[i];
        present += row != NULL;
        if (row && !(row->caveats & CAVEAT_BIT(CAVEAT_EMULATED)))
            verdicts[row->verdict]++;
    }
    size_t unequal = verdicts[VERDICT_FASTER] + verdicts[VERDICT_SLOWER];
    if (verdicts[VERDICT_FASTER] > 0 && verdicts[VERDICT_SLOWER] > 0)
        return AGREEMENT_FLIP;
    if (unequal > 0 && verdicts[VERDICT_EQUIVALENT] > 0)
        return AGREEMENT_DIFFER;
    if (unequal + verdicts[VERDICT_EQUIVALENT] > 1)
        return AGREEMENT_AGREE;
    return present > 1 ? AGREEMENT_OPEN : AGREEMENT_ALONE;
}

struct matches matches_of(const struct run_set *runs)
{
    struct matches matches = {0};
    size_t **cell_positions = match_cells(&matches, runs);
    json_t *positions = keep_json(json_object());
    for (size_t i = 0; i < runs->count; i++) {
        const struct analysis *analysis = runs->items[i];
        for (size_t j = 0; j < analysis->comparison_count; j++) {
            const struct comparison *row = analysis->comparisons[j];
            const char *part = row->contender->record->part;
            if (row->regime || confirmed_part(analysis->run, part))
                continue;
            size_t baseline = cell_positions[i][row->baseline - analysis->cells];
            size_t contender = cell_positions[i][row->contender - analysis->cells];
            const char *key = keep_format("%zu %zu", baseline, contender);
            if (!json_object_get(positions, key)) {
                const struct cell_summary *labelled = matches.cells[contender].labelled;
                put_number(positions, key, (double)matches.count);
                *APPEND(matches.items, matches.count) = (struct match){
                    .by_run = KEEP(const struct comparison *, runs->count),
                    .first = row,
                    .place = label_within_study(labelled->record, labelled->setting_label),
                    .baseline = matches.cells[baseline].labelled->arm_label,
                    .contender = labelled->arm_label,
                };
            }
            matches.items[(size_t)get_number(positions, key)].by_run[i] = row;
        }
    }
    for (size_t i = 0; i < matches.count; i++)
        matches.items[i].agreement = agreement_of(&matches.items[i], runs->count);
    return matches;
}

static void note_fact(json_t *facts, const char *name, json_t *value, size_t run, size_t run_count)
{
    if (!json_object_get(facts, name))
        json_object_set_new(facts, name, json_array());
    json_t *values = json_object_get(facts, name);
    while (json_array_size(values) < run_count)
        json_array_append_new(values, json_null());
    json_array_set(values, run, value);
}

static void note_context(json_t *facts, const struct run_record *run, size_t position, size_t count)
{
    /* These differ between any two runs, even on one host. */
    static const char *const incidental[] = {
        "date",    "command_line",  "seed", "busy_steps_per_ns", "busy_achieved_ns",
        "read_ns", "resolution_ns", NULL};
    struct words skipped = words_of(incidental);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)run->context, name, value) {
        if (words_contain(&skipped, name))
            continue;
        if (!json_is_object(value))
            note_fact(facts, name, value, position, count);
        const char *inner = NULL;
        json_t *member = NULL;
        json_object_foreach (value, inner, member)
            if (!words_contain(&skipped, inner))
                note_fact(facts, keep_format("%s.%s", name, inner), member, position, count);
    }
    struct words delays = delay_instructions_of(run);
    note_fact(facts, "delay_instruction", keep_json(text_to_json(words_join(&delays, ", "))),
              position, count);
}

json_t *context_differences(const struct run_set *runs)
{
    json_t *facts = keep_json(json_object());
    for (size_t i = 0; i < runs->count; i++)
        note_context(facts, runs->items[i]->run, i, runs->count);
    json_t *differences = keep_json(json_object());
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (facts, name, values)
        for (size_t i = 1; i < runs->count; i++)
            if (!json_equal(json_array_get(values, i), json_array_get(values, 0)))
                json_object_set(differences, name, values);
    return differences;
}
