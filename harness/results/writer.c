#include "harness/results/writer.h"

#include "harness/results/json_values.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

static json_t *plan_to_json(const struct plan_record *plan)
{
    json_t *object =
        json_pack("{ss* ss* ss so sI sI sI so so}", "part", *plan->part ? plan->part : NULL,
                  "confirms", plan->confirms, "compare", plan->compare, "arguments",
                  words_to_json(&plan->arguments), "cells", (json_int_t)plan->cells, "runs",
                  (json_int_t)plan->runs, "trials", (json_int_t)plan->trials, "units",
                  named_to_json(&plan->units), "operations", named_to_json(&plan->operations));
    if (plan->terms.count > 0)
        json_object_set_new(object, "terms", named_to_json(&plan->terms));
    if (plan->sequential)
        json_object_update_new(object, json_pack("{sb sb si}", "sequential", true, "unfinished",
                                                 plan->unfinished, "extensions", plan->extensions));
    return object;
}

const char *plan_line(const struct plan_record *plan)
{
    return json_into_text(json_pack("{so}", "plan", plan_to_json(plan)));
}

static json_t *context_to_json(const struct named_values *context)
{
    json_t *object = json_pack("{s{}}", "busy_achieved_ns");
    for (size_t i = 0; i < context->count; i++) {
        char *member = keep_text(context->items[i].name);
        const char *group = strsep(&member, ".");
        if (member && !json_object_get(object, group))
            json_object_set_new(object, group, json_object());
        json_object_set_new(member ? json_object_get(object, group) : object, member ?: group,
                            value_to_json(context->items[i].value));
    }
    return object;
}

static json_t *pgbench_to_json(const struct pgbench_record *record)
{
    if (record->unavailable)
        return json_pack("{ss}", "unavailable", record->unavailable);
    json_t *modes = json_object();
    for (size_t i = 0; i < record->mode_count; i++) {
        json_t *figures = json_array();
        for (size_t round = 0; round < record->modes[i].rounds; round++)
            json_array_append_new(figures, number_to_json(record->modes[i].tps[round]));
        json_object_set_new(modes, record->modes[i].name, figures);
    }
    return json_pack("{so so}", "clients", number_to_json(record->clients), "tps", modes);
}

static json_t *study_to_json(const struct study_record *study)
{
    json_t *parts = json_array();
    for (size_t i = 0; i < study->part_count; i++) {
        const struct part_record *part = &study->parts[i];
        json_array_append_new(parts,
                              json_pack("{ss so so sb sb sb sb}", "name", part->name, "question",
                                        text_to_json(part->question), "unanswered",
                                        text_to_json(part->unanswered), "interaction",
                                        part->interaction, "ranking", part->ranking, "challenge",
                                        part->challenge, "supporting", part->supporting));
    }
    json_t *servers = study->pgbench_count > 0 ? json_object() : NULL;
    for (size_t i = 0; i < study->pgbench_count; i++)
        json_object_set_new(servers, study->pgbench[i].server, pgbench_to_json(&study->pgbench[i]));
    return json_pack("{so so so so so so so so*}", "name", text_to_json(study->name), "title",
                     text_to_json(study->title), "question", text_to_json(study->question),
                     "command", text_to_json(study->command), "limits",
                     words_to_json(&study->limits), "published", words_to_json(&study->published),
                     "parts", parts, "pgbench", servers);
}

const char *header_line(const struct run_record *run, const struct plan_record *plan)
{
    return json_into_text(json_pack("{si so ss ss sf so so*}", "format", RESULT_FORMAT_VERSION,
                                    "context", context_to_json(&run->context), "compare",
                                    run->compare, "metric", run->metric->name, "margin",
                                    run->margin, "plan", plan_to_json(plan), "study",
                                    run->study ? study_to_json(run->study) : NULL));
}

/* Null from a source that cannot tell its workers apart. */
static json_t *shares_to_json(const struct trial_result *result, uint32_t workers)
{
    if (!result->worker_operations)
        return result->status >= TRIAL_CRASHED ? json_array() : json_null();
    json_t *shares = json_array();
    for (uint32_t i = 0; i < workers; i++)
        json_array_append_new(shares, number_to_json((double)result->worker_operations[i]));
    return shares;
}

const char *trial_line(struct trial_place place, const struct trial_result *result)
{
    static const struct histogram nothing_timed;
    json_t *line = identity_to_json(place.identity);
    put_number(line, "cell", (double)place.cell);
    put_number(line, "round", place.round);
    put_number(line, "started_s", place.started_s);
    put_text(line, "status", trial_status_names[result->status]);
    if (result->status != TRIAL_OK)
        put_text(line, "message", result->message);
    json_object_set_new(line, "wait_ns",
                        percentiles_to_json(percentiles_of(result->waits ?: &nothing_timed)));
    json_object_set_new(
        line, "op_ns",
        percentiles_to_json(percentiles_of(result->operation_times ?: &nothing_timed)));
    put_text(line, "wait_histogram",
             result->waits ? keep_block(histogram_encode(result->waits)) : NULL);
    for (enum tally tally = 0; tally < TALLY_COUNT; tally++)
        put_number(line, tally_names[tally], result->tallies[tally]);
    json_object_set_new(line, "worker_operations", shares_to_json(result, place.identity->workers));
    json_object_set_new(line, "line_transfer_ns",
                        json_pack("[oo]",
                                  number_to_json(round(result->transfer_before_ns * 10) / 10),
                                  number_to_json(round(result->transfer_after_ns * 10) / 10)));
    if (!isnan(result->score))
        put_number(line, "score", result->score);
    put_number(line, "spin_budget", result->spin_budget);
    put_text(line, "delay_instruction", result->delay_instruction);
    json_object_set_new(line, "measures", named_to_json(&result->measures));
    if (result->wait_samples.count > 0)
        json_object_set_new(line, "wait_samples", named_to_json(&result->wait_samples));
    put_text(line, "cpus", result->cpus);
    json_object_update_new(line, named_to_json(&result->details));
    return json_into_text(line);
}
