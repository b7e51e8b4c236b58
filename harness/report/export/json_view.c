/* Written row by row, so that a large run is never held as one tree. */
#include "harness/analysis/sweep.h"
#include "harness/report/content/answer.h"
#include "harness/report/export/export.h"
#include "harness/report/export/json_rows.h"
#include "harness/results/json_values.h"

static void print_owned(FILE *stream, const char *before, json_t *value)
{
    fputs(before, stream);
    json_dumpf(value, stream, JSON_ONE_LINE);
    json_decref(value);
}

static json_t *regimes_to_json(const struct regimes *regimes)
{
    json_t *array = json_array();
    for (size_t i = 0; i < regimes->count; i++) {
        for (size_t j = 0; j < regimes->sets[i].count; j++) {
            const struct regime *regime = &regimes->sets[i].items[j];
            json_array_append_new(array, json_pack("{ss ss sf sI}", "name", regime->name, "cpus",
                                                   regimes->sets[i].cpus, "line_transfer_ns",
                                                   regime->median_ns, "trials",
                                                   (json_int_t)regime->trials));
        }
    }
    return array;
}

static json_t *crossovers_to_json(struct crossovers crossovers)
{
    json_t *array = json_array();
    for (size_t i = 0; i < crossovers.count; i++) {
        const struct crossover *change = &crossovers.items[i];
        json_array_append_new(
            array, json_pack("{ss si si ss ss sb}", "setting", change->after->setting_label,
                             "from_workers", change->before->record->identity.workers, "to_workers",
                             change->after->record->identity.workers, "winner_before",
                             change->before->arm_label, "winner_after", change->after->arm_label,
                             "overall", change->overall));
    }
    return array;
}

static json_t *standings_to_json(struct standings standings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < standings.count; i++) {
        const struct standing *standing = &standings.items[i];
        json_array_append_new(
            array,
            json_pack("{ss ss so? so?}", "baseline", standing->baseline, "contender",
                      standing->contender, "best_gain",
                      standing->best_gain ? comparison_to_json(standing->best_gain) : NULL,
                      "worst_loss",
                      standing->worst_loss ? comparison_to_json(standing->worst_loss) : NULL));
    }
    return array;
}

static json_t *setting_to_json(const struct group *group, const struct leaders *leaders)
{
    const struct cell_record *first = group->cells[0]->record;
    json_t *object = identity_to_json(&first->identity);
    json_object_del(object, "arm");
    json_object_del(object, "primitive_params");
    json_object_del(json_object_get(object, "params"), first->compare);
    if (json_object_get(object, first->compare))
        json_object_set_new(object, first->compare, json_null());
    json_t *best = json_array();
    json_t *starving = json_array();
    for (size_t i = 0; i < group->cell_count; i++) {
        const struct cell_summary *cell = group->cells[i];
        struct value value = identity_axis_value(&cell->record->identity, first->compare);
        if (cell == leaders->best)
            json_array_insert_new(best, 0, value_to_json(value));
        else if (words_contain(&leaders->tied, cell->arm_label))
            json_array_append_new(best, value_to_json(value));
        else if (words_contain(&leaders->starving, cell->arm_label))
            json_array_append_new(starving, value_to_json(value));
    }
    json_object_update_new(object, json_pack("{so so}", "best", best, "starving", starving));
    return object;
}

static json_t *answer_to_json(const struct analysis *analysis)
{
    struct questions questions = questions_of(analysis);
    json_t *settings = json_array();
    for (const struct question *question = questions.items;
         question < questions.items + questions.count; question++)
        for (size_t i = 0; i < question->analysis.group_count; i++)
            json_array_append_new(settings, setting_to_json(&question->analysis.groups[i],
                                                            &question->ranking.leaders[i]));
    return json_pack("{so so}", "text", text_to_json(answer_of(analysis, &questions)), "settings",
                     settings);
}

void print_json(const struct analysis *analysis, FILE *stream)
{
    const struct run_record *run = analysis->run;
    fprintf(stream, "{\"format\":%d", RESULT_FORMAT_VERSION);
    print_owned(stream, ",\n\"answer\":", answer_to_json(analysis));
    fprintf(stream, ",\n\"context\":%s", run->context_json);
    print_owned(stream, ",\n\"compare\":", text_to_json(run->compare));
    print_owned(stream, ",\n\"metric\":", text_to_json(run->metric->name));
    print_owned(stream, ",\n\"margin\":", number_to_json(run->margin));
    print_owned(stream, ",\n\"complete\":", json_boolean(run->complete));
    print_owned(stream, ",\n\"planned_trials\":", number_to_json((double)run->planned_trials));
    print_owned(stream, ",\n\"regimes\":", regimes_to_json(&analysis->regimes));
    fputs(",\n\"trials\":[", stream);
    for (size_t i = 0; i < run->trial_count; i++)
        fprintf(stream, "%s\n%s", i ? "," : "", run->trials[i]->line);
    fputs("],\n\"cells\":[", stream);
    for (size_t i = 0; i < run->cell_count; i++)
        print_owned(stream, i ? ",\n" : "\n", cell_to_json(&analysis->cells[i]));
    fputs("],\n\"comparisons\":[", stream);
    for (size_t i = 0; i < analysis->comparison_count; i++)
        print_owned(stream, i ? ",\n" : "\n", comparison_to_json(analysis->comparisons[i]));
    print_owned(stream, "],\n\"crossovers\":", crossovers_to_json(crossovers_of(analysis)));
    print_owned(stream, ",\n\"standings\":", standings_to_json(standings_of(analysis, NULL)));
    fputs("}\n", stream);
}

void print_json_of_plans(const struct plan *plans, size_t count, FILE *stream)
{
    json_t *cells = json_array();
    for (const struct plan *plan = plans; plan < plans + count; plan++) {
        for (size_t i = 0; i < plan->cell_count; i++) {
            json_t *cell = identity_to_json(&plan->cells[i].identity);
            put_number(cell, "runs", plan->runs);
            put_number(cell, "duration_ns", (double)plan->cells[i].spec.duration_ns);
            json_array_append_new(cells, cell);
        }
    }
    struct plan_totals totals = plan_totals_of(plans, count);
    print_owned(stream, "",
                json_pack("{sI sf so}", "planned_trials", (json_int_t)totals.trials,
                          "estimated_seconds", totals.estimated_ns / 1e9, "cells", cells));
    fputc('\n', stream);
}
