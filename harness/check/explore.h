/* The checks that run a lock's own C under the explorer in runtime/. */
#ifndef LOCKBENCH_HARNESS_CHECK_EXPLORE_H
#define LOCKBENCH_HARNESS_CHECK_EXPLORE_H

#include "harness/check/conformance.h"
#include "harness/check/exploration.h"
#include "harness/results/check_result.h"
#include "harness/support/carried.h"

struct explored_check {
    const char *name;
    const char *summary;
    uint32_t claims;                  /* it applies to a lock with all of these */
    const struct scenario *scenarios; /* ends with one that has no script */
};

/* Ends with a NULL name. */
extern const struct explored_check explored_checks[];

/* The lock's code as the explorer needs it. NULL, with the reason, if there is none. */
const char *explorable_module(const struct lb_primitive *primitive, struct error *reason);
/* The subject must have its parameters. The same seed gives the same result. */
struct check_result explore(const struct explored_check *check,
                            const struct conformance_subject *subject, const char *module,
                            uint64_t seed);

extern const struct carried_file explorer_library, instrumented_locks, instrument_script;

#endif
