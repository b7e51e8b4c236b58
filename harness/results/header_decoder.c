#include "harness/results/header_decoder.h"

#include "harness/results/fields.h"
#include "harness/results/json_values.h"
#include "harness/support/memory.h"

#include <math.h>

bool decode_plan(const json_t *line, struct run_record *run, struct error *error)
{
    const json_t *plan = json_object_get(line, "plan");
    uint32_t trials = 0;
    if (!field_count(plan, "trials", 0, MAX_TRIALS, &trials, error))
        return FAIL_WITHIN(error, "plan");
    const char *part = get_text(plan, "part", "");
    *(run_plan_of(run, part) ?: APPEND(run->plans, run->plan_count)) = (struct plan_record){
        .part = part,
        .confirms = get_text(plan, "confirms", NULL),
        .compare = get_text(plan, "compare", run->compare),
        .arguments = get_words(plan, "arguments"),
        .trials = trials,
        .sequential = json_is_true(json_object_get(plan, "sequential")),
        .unfinished = json_is_true(json_object_get(plan, "unfinished")),
        .extensions = (uint32_t)fmin(fmax(get_number(plan, "extensions"), 0), MAX_RUNS),
        .units = get_named(plan, "units"),
        .operations = get_named(plan, "operations"),
        .terms = get_named(plan, "terms"),
    };
    return true;
}

static struct named_values context_of(json_t *object)
{
    struct named_values context = {0};
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (object, name, value) {
        if (!json_is_object(value))
            named_set(&context, keep_text(name), value_from_json(value));
        struct named_values members = get_named(object, name);
        for (size_t i = 0; i < members.count; i++)
            named_set(&context, keep_format("%s.%s", name, members.items[i].name),
                      members.items[i].value);
    }
    return context;
}

static struct pgbench_record pgbench_of(const char *server, const json_t *object)
{
    struct pgbench_record record = {.server = keep_text(server),
                                    .unavailable = get_text(object, "unavailable", NULL),
                                    .clients = get_number(object, "clients")};
    json_t *modes = json_object_get(object, "tps");
    const char *name = NULL;
    const json_t *figures = NULL;
    json_object_foreach (modes, name, figures) {
        struct pgbench_mode *mode = APPEND(record.modes, record.mode_count);
        mode->name = keep_text(name);
        for (size_t i = 0; i < json_array_size(figures); i++)
            *APPEND(mode->tps, mode->rounds) = json_number_value(json_array_get(figures, i));
    }
    return record;
}

/* It only describes the run, so what is malformed in it is passed over. */
static const struct study_record *study_of(const json_t *object)
{
    if (!json_is_object(object))
        return NULL;
    struct study_record *study = KEEP(struct study_record, 1);
    *study = (struct study_record){
        .name = get_text(object, "name", NULL),
        .title = get_text(object, "title", NULL),
        .question = get_text(object, "question", NULL),
        .command = get_text(object, "command", NULL),
        .limits = get_words(object, "limits"),
        .published = get_words(object, "published"),
    };
    const json_t *parts = json_object_get(object, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        if (json_is_string(json_object_get(part, "name")))
            *APPEND(study->parts, study->part_count) = (struct part_record){
                .name = get_text(part, "name", NULL),
                .question = get_text(part, "question", NULL),
                .unanswered = get_text(part, "unanswered", NULL),
                .interaction = json_is_true(json_object_get(part, "interaction")),
                .ranking = json_is_true(json_object_get(part, "ranking")),
                .challenge = json_is_true(json_object_get(part, "challenge")),
                .supporting = json_is_true(json_object_get(part, "supporting")),
            };
    }
    json_t *servers = json_object_get(object, "pgbench");
    const char *server = NULL;
    const json_t *figures = NULL;
    json_object_foreach (servers, server, figures)
        *APPEND(study->pgbench, study->pgbench_count) = pgbench_of(server, figures);
    return study;
}

bool decode_header(const json_t *line, struct run_record *run, struct error *error)
{
    uint32_t format = 0;
    if (!field_count(line, "format", 1, UINT32_MAX, &format, error))
        return FAIL(error, "this is not the header of a result file, which --output writes");
    if (format > RESULT_FORMAT_VERSION)
        return FAIL(error, "format %u is from a later release; this one reads up to format %d",
                    format, RESULT_FORMAT_VERSION);
    if (json_object_get(line, "trials"))
        return FAIL(error, "this is the JSON view; give the file that --output wrote");
    const char *metric = NULL;
    if (!field_named(line, "context", &run->context, error) ||
        !field_text(line, "compare", &run->compare, error) ||
        !field_text(line, "metric", &metric, error))
        return false;
    json_t *context = json_object_get(line, "context");
    run->context = context_of(context);
    run->context_json = sorted_text(context);
    run->study = study_of(json_object_get(line, "study"));
    run->metric = metric_find(metric, error);
    run->margin = get_number(line, "margin");
    if (!(run->margin >= 0 && run->margin < 1))
        return FAIL(error, "'margin' must be at least 0 and below 1");
    return run->metric && decode_plan(line, run, error);
}
