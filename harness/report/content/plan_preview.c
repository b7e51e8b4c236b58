#include "harness/report/content/plan_preview.h"

#include "harness/analysis/labels.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

/* The values that were asked for; the rest are defaults. */
static const char *chosen_values(const struct plan *plan, const struct run_record *glossary,
                                 const struct plan_cell *cell)
{
    struct words labels = {0};
    for (size_t i = 0; i < plan->request.setting_count; i++) {
        const char *name = plan->request.settings[i].name;
        struct value value = identity_axis_value(&cell->identity, name);
        if (value.kind != VALUE_UNKNOWN)
            words_add(&labels, param_label(glossary, (struct named_value){name, value}));
    }
    return words_join(&labels, " ");
}

static void add_plan(struct document *document, const struct plan *plan)
{
    if (plan->request.part)
        document_add(document, BLOCK_HEADING, "%s: %s", plan->request.part,
                     counted(plan->runs, "round"));
    struct plan_record record = plan_record_of(plan);
    struct run_record glossary = {.plans = &record, .plan_count = 1};
    struct table *table = document_add_table(
        document, "llrrl", WORDS("primitive", "workload", "workers", "window", "settings"));
    for (size_t i = 0; i < plan->cell_count; i++) {
        const struct trial_spec *spec = &plan->cells[i].spec;
        table_add_row(table, WORDS(spec->lock.primitive->name, spec->workload->name,
                                   keep_format("%u", spec->workers),
                                   format_time((double)spec->duration_ns),
                                   chosen_values(plan, &glossary, &plan->cells[i])));
    }
}

const struct document *preview_of(const struct plan *plans, size_t count)
{
    struct plan_totals totals = plan_totals_of(plans, count);
    struct document *document = KEEP(struct document, 1);
    document_add(document, BLOCK_PARAGRAPH, "%s of %s would take an estimated %s.",
                 counted(totals.trials, "trial"), counted(totals.cells, "cell"),
                 format_time(totals.estimated_ns));
    for (size_t i = 0; i < count; i++)
        add_plan(document, &plans[i]);
    return document;
}
