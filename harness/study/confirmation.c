#include "harness/study/confirmation.h"

#include "harness/analysis/labels.h"
#include "harness/analysis/parts.h"
#include "harness/catalog/conditions.h"
#include "harness/catalog/params.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

static double distance(const struct comparison *row)
{
    return row ? fabs(log(row->ratio.value)) : -1;
}

size_t choose_headlines(const struct analysis *analysis,
                        const struct comparison *headlines[MOST_CONFIRMATIONS])
{
    const struct comparison *largest[VERDICT_COUNT] = {NULL};
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        if (!row->regime && bears_on_answer(analysis->run, row->contender->record->identity.part) &&
            !has_caveat(row->caveats, "crashed") && distance(row) > distance(largest[row->verdict]))
            largest[row->verdict] = row;
    }
    bool gain_first = distance(largest[VERDICT_FASTER]) > distance(largest[VERDICT_SLOWER]);
    headlines[0] = largest[gain_first ? VERDICT_FASTER : VERDICT_SLOWER];
    headlines[1] = largest[gain_first ? VERDICT_SLOWER : VERDICT_FASTER];
    if (!headlines[0])
        headlines[0] = largest[VERDICT_INCONCLUSIVE] ?: largest[VERDICT_EQUIVALENT];
    return (size_t)(headlines[0] != NULL) + (size_t)(headlines[1] != NULL);
}

static bool is_replaced(const char *argument)
{
    static const char *const replaced[] = {"primitive",   "workload",     "workers",
                                           "set",         "duration",     "warmup",
                                           "wait-window", "window-scale", NULL};
    const char *name = keep_format("%.*s", (int)strcspn(argument + 2, "="), argument + 2);
    struct words names = words_of(replaced);
    return words_contain(&names, name) || param_find(condition_params, name);
}

/* The compared axis gets both arms' values, and any other the one that they share. */
static void add_axis(struct words *arguments, const struct run_record *run,
                     const struct comparison *headline, const char *option, const char *axis)
{
    struct value first = identity_axis_value(&headline->baseline->record->identity, axis);
    struct value second = identity_axis_value(&headline->contender->record->identity, axis);
    bool compared = strcmp(axis, headline->contender->record->compare) == 0;
    if (first.kind != VALUE_UNKNOWN)
        words_add(arguments,
                  keep_format("%s%s", option, param_label(run, (struct named_value){axis, first})));
    if (second.kind != VALUE_UNKNOWN && (compared || first.kind == VALUE_UNKNOWN))
        words_add(arguments, keep_format("%s%s", option,
                                         param_label(run, (struct named_value){axis, second})));
}

bool confirmation_request(struct request *request, const struct request *original,
                          const struct run_record *run, const struct comparison *headline,
                          struct error *error)
{
    struct words arguments = words_of(
        (const char *const[]){"--duration=2s", "--warmup=100ms", "--wait-window=50ms", NULL});
    if (original->metric->needs_waits)
        arguments.items[2] = "--wait-window=2s";
    words_add(&arguments,
              keep_format("--workload=%s", headline->contender->record->identity.workload));
    add_axis(&arguments, run, headline, "--", "primitive");
    add_axis(&arguments, run, headline, "--", "workers");
    for (size_t i = 0; i < original->setting_count; i++)
        add_axis(&arguments, run, headline, "--set=", original->settings[i].name);
    for (size_t i = 0; i < original->arguments.count; i++)
        if (!is_replaced(original->arguments.items[i]))
            words_add(&arguments, original->arguments.items[i]);
    *request = request_empty(original->sources);
    request->confirms = original->part;
    return request_replay(request, &arguments, error);
}
