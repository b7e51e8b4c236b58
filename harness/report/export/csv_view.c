/* One row for each comparison, with its contender's figures, and one for each other cell. */
#include "harness/report/content/side_by_side.h"
#include "harness/report/export/export.h"
#include "harness/report/export/fields.h"
#include "harness/report/render/document.h"
#include "harness/report/render/figure.h"
#include "harness/support/memory.h"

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
    words_add(&names, "op_p99_ns");
    words_add(&names, "ceiling_share");
    words_add(&names, "replaced_acquisitions");
    words_add(&names, "native_acquisitions");
    return names;
}

static struct value pairs_text(const struct named_values *list)
{
    struct words pairs = {0};
    for (size_t i = 0; i < list->count; i++)
        words_add(&pairs,
                  keep_format("%s=%s", list->items[i].name, value_text(list->items[i].value)));
    return text_value(words_join(&pairs, " "));
}

static struct named_values fields_of(const struct cell_summary *cell,
                                     const struct comparison *comparison)
{
    const struct cell_identity *identity = &cell->record->identity;
    struct named_values row = {0};
    named_set(&row, "part", text_value(identity->part));
    named_set(&row, "workload", text_value(identity->workload));
    named_set(&row, "workers", integer_value(identity->workers));
    named_set(&row, "params", pairs_text(&identity->params));
    named_set(&row, "arm", integer_value(identity->arm));
    named_set(&row, "primitive", text_value(identity->primitive));
    named_set(&row, "primitive_params", pairs_text(&identity->primitive_params));
    named_set(&row, "delay_instruction", text_value(cell->record->delay_instruction));
    /* The cell's figures cover all rounds, so a regime's row must not carry them. */
    if (!comparison || !comparison->regime) {
        add_cell_fields(&row, cell);
        named_set(&row, "wait_p50_ns", number_value(cell->waits.p50_ns));
        named_set(&row, "wait_p99_ns", number_value(cell->waits.p99_ns));
        named_set(&row, "wait_p999_ns", number_value(cell->waits.p999_ns));
        named_set(&row, "wait_max_ns", number_value(cell->waits.max_ns));
        named_set(&row, "measures", pairs_text(&cell->measures));
    }
    if (comparison) {
        add_comparison_fields(&row, comparison);
        named_set(&row, "baseline_primitive_params",
                  pairs_text(&comparison->baseline->record->identity.primitive_params));
    }
    struct words caveats = caveat_keys(cell->caveats | (comparison ? comparison->caveats : 0));
    named_set(&row, "caveats", text_value(words_join(&caveats, " ")));
    return row;
}

static void print_row(FILE *stream, const struct run_record *run, const char *prefix,
                      const struct words *names, const struct cell_summary *cell,
                      const struct comparison *comparison)
{
    struct scope scope = scope_begin();
    struct named_values row = fields_of(cell, comparison);
    named_set(&row, "metric", text_value(run->metric->name));
    named_set(&row, "run",
              text_value(keep_format("%s%s %s", prefix, named_text(&run->context, "host", "?"),
                                     named_text(&run->context, "date", "?"))));
    for (size_t i = 0; i < names->count; i++) {
        struct value value = named_get(&row, names->items[i]);
        if (value.kind == VALUE_TEXT)
            print_csv_text(stream, value.text);
        else if (value.kind != VALUE_UNKNOWN)
            fputs(value_text(value), stream);
        fputc(i + 1 < names->count ? ',' : '\n', stream);
    }
    scope_end(scope);
}

/* The prefix goes before the host and date in the column "run". */
static void print_rows(const struct analysis *analysis, const char *prefix, FILE *stream)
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

void print_csv(const struct run_set *runs, FILE *stream)
{
    struct words names = columns();
    fprintf(stream, "%s\n", words_join(&names, ","));
    for (size_t i = 0; i < runs->count; i++)
        print_rows(runs->items[i], runs->count > 1 ? keep_format("%s: ", run_letter(i)) : "",
                   stream);
}
