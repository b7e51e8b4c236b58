/* One row for each comparison, with its contender's figures, and one for each other cell. */
#include "harness/report/export/json_rows.h"
#include "harness/report/formats.h"
#include "harness/report/render/document.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"

#include <string.h>

static const char *const leading_columns[] = {
    "run",
    "part",
    "workload",
    "workers",
    "params",
    "arm",
    "primitive",
    "primitive_params",
    "delay_instruction",
    "status",
    "caveats",
    "metric",
    "baseline",
    "baseline_primitive_params",
    "contender",
    "placement",
    "pairs",
    "ratio",
    "low",
    "high",
    "verdict",
    "rounds_needed",
    "trials",
    "ops_per_second",
    "ops_per_second_low",
    "ops_per_second_high",
    "wait_p50_ns",
    "wait_p99_ns",
    "wait_p999_ns",
    "wait_max_ns",
    "fairness",
    "cpu_ns_per_op",
    "measures",
    NULL,
};

static struct words columns(void)
{
    struct words names = words_of(leading_columns);
    for (enum rate rate = 0; rate < RATE_COUNT; rate++)
        words_add(&names, rate_definitions[rate].key);
    return names;
}

/* A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
static void print_text(FILE *stream, const char *text)
{
    text = printable(text);
    bool quoted = strpbrk(text, ",;\"") != NULL;
    const char *first = text + strspn(text, " ");
    fprintf(stream, "%s%s", quoted ? "\"" : "", *first && strchr("=+-@", *first) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

static void print_field(FILE *stream, json_t *value)
{
    struct words parts = {0};
    const char *name = NULL;
    const json_t *member = NULL;
    json_object_foreach (value, name, member)
        words_add(&parts, keep_format("%s=%s", name, json_as_text(member)));
    for (size_t i = 0; i < json_array_size(value); i++)
        words_add(&parts, json_as_text(json_array_get(value, i)));
    if (json_is_string(value))
        words_add(&parts, json_string_value(value));
    if (json_is_number(value))
        json_dumpf(value, stream, JSON_ONE_LINE);
    else if (parts.count > 0)
        print_text(stream, words_join(&parts, " "));
}

static json_t *figures_of(const struct cell_summary *cell)
{
    json_t *row = cell_to_json(cell);
    put_number(row, "wait_p50_ns", cell->waits.p50_ns);
    put_number(row, "wait_p99_ns", cell->waits.p99_ns);
    put_number(row, "wait_p999_ns", cell->waits.p999_ns);
    put_number(row, "wait_max_ns", cell->waits.max_ns);
    return row;
}

static void print_row(FILE *stream, const struct run_record *run, const char *prefix,
                      const struct words *names, const struct cell_summary *cell,
                      const struct comparison *comparison)
{
    /* The cell's figures cover all rounds, so a regime's row must not carry them. */
    json_t *row =
        comparison && comparison->regime ? json_copy(cell->record->identity) : figures_of(cell);
    if (comparison)
        json_object_update_new(row, comparison_to_json(comparison));
    struct words caveats = caveat_keys(cell->caveats | (comparison ? comparison->caveats : 0));
    json_object_set_new(row, "caveats", words_to_json(&caveats));
    put_text(row, "delay_instruction", cell->record->delay_instruction);
    put_text(row, "metric", metric_names[run->metric]);
    put_text(row, "run",
             keep_format("%s%s %s", prefix, get_text(run->context, "host", "?"),
                         get_text(run->context, "date", "?")));
    for (size_t i = 0; i < names->count; i++) {
        print_field(stream, json_object_get(row, names->items[i]));
        fputc(i + 1 < names->count ? ',' : '\n', stream);
    }
    json_decref(row);
}

void print_csv_heading(FILE *stream)
{
    struct words names = columns();
    fprintf(stream, "%s\n", words_join(&names, ","));
}

void print_csv(const struct analysis *analysis, FILE *stream)
{
    print_csv_heading(stream);
    print_csv_rows(analysis, "", stream);
}

void print_csv_rows(const struct analysis *analysis, const char *prefix, FILE *stream)
{
    struct words names = columns();
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct group *group = &analysis->groups[i];
        size_t next = 0;
        for (size_t j = 0; j < group->cell_count; j++) {
            size_t first = next;
            while (next < group->comparison_count &&
                   group->comparisons[next].contender == group->cells[j])
                print_row(stream, analysis->run, prefix, &names, group->cells[j],
                          &group->comparisons[next++]);
            if (next == first)
                print_row(stream, analysis->run, prefix, &names, group->cells[j], NULL);
        }
    }
}
