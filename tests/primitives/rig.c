#include "tests/primitives/rig.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/params.h"
#include "harness/check/fixture/control.h"
#include "harness/check/fixture/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct lb_primitive *builtin(const char *name)
{
    struct error error;
    const struct lb_primitive *primitive = catalog_find_primitive(name, &error);
    if (!primitive) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    return primitive;
}

void apply_settings(const struct lb_primitive *primitive, const char *settings,
                    union lb_value values[LB_MAX_PARAMS])
{
    struct error error = {"no such parameter"};
    bool ok = param_defaults(primitive->params, values, &error);
    char name[32];
    char text[32];
    for (int used = 0; ok && sscanf(settings, " %31[^=]=%31s%n", name, text, &used) == 2;
         settings += used) {
        const struct lb_param *param = param_find(primitive->params, name);
        ok = param && param_parse(param, text, &values[param - primitive->params], &error);
    }
    if (!ok || *settings) {
        fprintf(stderr, "%s: bad settings: %s\n", primitive->name, error.message);
        exit(EXIT_FAILURE);
    }
}

bool ends_as(enum check_status expected, const char *phrase, const char *check,
             const struct conformance_subject *subject)
{
    static const char *const verdicts[] = {
        [CHECK_PASSED] = "passed",
        [CHECK_FAILED] = "failed",
        [CHECK_SKIPPED] = "skipped",
    };
    struct error reason;
    enum check_status verdict = conformance_run(conformance_find(check), subject, &reason);
    if (verdict == expected && strstr(reason.message, phrase))
        return true;
    printf("\n    %s, %s: %s \"%s\", expected %s \"%s\"\n", subject->primitive->name, check,
           verdicts[verdict], reason.message, verdicts[expected], phrase);
    return false;
}

bool performs(const char *lock, uint32_t workers, bool (*script)(struct fixture *fixture))
{
    struct conformance_subject subject = {.primitive = builtin(lock)};
    struct error error;
    if (fixture_run_script(&subject, workers, script, &error))
        return true;
    printf("\n    %s: %s\n", lock, error.message);
    return false;
}

bool joins_queue(struct fixture *fixture, uint32_t worker, const struct step *step,
                 int64_t patience_ns)
{
    uint64_t sleeps = fixture->workers[worker].counters.sleeps;
    struct task_state first;
    struct task_state latest;
    fixture_order(fixture, worker, step, 0);
    if (!fixture_await_begun(fixture, worker) || !fixture_observe(fixture, worker, &first))
        return false;
    for (int attempt = 0; attempt < 10000; attempt++) {
        if (!fixture_await_blocked(fixture, worker, patience_ns) ||
            !fixture_observe(fixture, worker, &latest))
            return false;
        if (latest.cpu_ns - first.cpu_ns >= patience_ns ||
            (fixture->workers[worker].counters.sleeps != sleeps && latest.asleep))
            return true;
        fixture_sleep(1000000);
    }
    return FAIL(fixture->error, "worker %u sleeps, but not in the lock", worker);
}
