#include "harness/cli/plan_preview.h"

#include "harness/analysis/labels.h"
#include "harness/report/render/document.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

/* The values that were asked for; the rest are defaults. */
static const char *chosen_values(const struct plan *plan, const struct run_record *glossary,
                                 const struct plan_cell *cell)
{
    struct words labels = {0};
    for (size_t i = 0; i < plan->request.setting_count; i++) {
        const char *name = plan->request.settings[i].name;
        const json_t *value = cell_axis_value(cell->identity, name);
        if (value)
            words_add(&labels, param_label(glossary, name, value));
    }
    return words_join(&labels, " ");
}

static void add_plan(struct document *document, const struct plan *plan)
{
    if (plan->request.part)
        document_add(document, BLOCK_HEADING, "%s: %s", plan->request.part,
                     counted(plan->runs, "round"));
    struct run_record glossary = {.plans = keep_json(json_pack("{so}", "", plan_record(plan)))};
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

static json_t *cells_to_json(const struct plan *plans, size_t count)
{
    json_t *cells = json_array();
    for (const struct plan *plan = plans; plan < plans + count; plan++) {
        for (size_t i = 0; i < plan->cell_count; i++) {
            json_t *cell = json_copy(plan->cells[i].identity);
            put_number(cell, "runs", plan->runs);
            put_number(cell, "duration_ns", (double)plan->cells[i].spec.duration_ns);
            json_array_append_new(cells, cell);
        }
    }
    return cells;
}

void preview_plans(const struct plan *plans, size_t count, enum format format, FILE *stream)
{
    size_t cells = 0;
    size_t trials = 0;
    double estimated_ns = 0;
    for (size_t i = 0; i < count; i++) {
        cells += plans[i].cell_count;
        trials += plans[i].cell_count * plans[i].runs;
        estimated_ns += (double)plan_round_ns(&plans[i]) * plans[i].runs;
    }
    if (format == FORMAT_JSON) {
        json_t *preview =
            json_pack("{sI sf so}", "planned_trials", (json_int_t)trials, "estimated_seconds",
                      estimated_ns / 1e9, "cells", cells_to_json(plans, count));
        fprintf(stream, "%s\n", json_as_text(keep_json(preview)));
        return;
    }
    struct document document = {0};
    document_add(&document, BLOCK_PARAGRAPH, "%s of %s would take an estimated %s.",
                 counted(trials, "trial"), counted(cells, "cell"), format_time(estimated_ns));
    for (size_t i = 0; i < count; i++)
        add_plan(&document, &plans[i]);
    render_text(&document, stream);
}
