#include "harness/check/conformance.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/descriptors.h"
#include "harness/check/checks.h"

#include <string.h>

const struct conformance_check conformance_checks[] = {
    {"descriptor", "the descriptor is complete and agrees with itself", 0, 0, NULL},
    {"exclusion", "one worker holds the lock at a time", 0, 4, check_exclusion},
    {"nesting", "locks held together are independent", 0, 3, check_nesting},
    {"shared", "readers overlap, and never with a writer", LB_SHARED_MODE, 4, check_shared_mode},
    {"try", "a try takes a free lock and refuses a held one", LB_TRY, 3, check_try_acquire},
    {"wakeups", "every waiter gets the lock after a release", 0, 4, check_wakeups},
    {"signals", "an interrupted waiter neither enters nor is lost", 0, 4, check_signals},
    {"fifo", "waiters enter in order of arrival", LB_FIFO, 5, check_fifo},
    {"oversubscription", "the lock works with more workers than CPUs", 0, FIXTURE_MAX_WORKERS,
     check_oversubscription},
    {"wrapping", "the lock works where counters of 8 and 16 bits wrap", 0, 4, check_wrapping},
    {"counters", "the counters record what a waiter is seen to do", LB_COUNTS_ALL, 2,
     check_counters},
    {0},
};

const struct conformance_check *conformance_find(const char *name)
{
    for (const struct conformance_check *check = conformance_checks; check->name; check++)
        if (strcmp(check->name, name) == 0)
            return check;
    return NULL;
}

static bool applies(const struct conformance_check *check, const struct lb_primitive *primitive,
                    struct error *reason)
{
    const char *obstacle = primitive_unavailable(primitive);
    if (obstacle)
        return FAIL(reason, "unavailable here: %s", obstacle);
    if ((primitive->capabilities & LB_NO_EXCLUSION) && check->script != check_exclusion)
        return FAIL(reason, "a control that does not lock");
    if (check->claims && !(primitive->capabilities & check->claims))
        return FAIL(reason, "not claimed");
    return true;
}

enum check_status conformance_run(const struct conformance_check *check,
                                  const struct conformance_subject *subject, struct error *reason)
{
    reason->message[0] = '\0';
    if (!check_primitive_descriptor(subject->primitive, reason))
        return CHECK_FAILED;
    if (!check->script)
        return CHECK_PASSED;
    if (!applies(check, subject->primitive, reason))
        return CHECK_SKIPPED;
    return fixture_run_script(subject, check->workers, check->script, reason) ? CHECK_PASSED
                                                                              : CHECK_FAILED;
}

bool conformance_hung(const struct error *reason)
{
    return strstr(reason->message, " hung in ");
}
