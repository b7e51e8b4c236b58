/* What the tests of the locks have in common. */
#ifndef LOCKBENCH_TESTS_PRIMITIVES_RIG_H
#define LOCKBENCH_TESTS_PRIMITIVES_RIG_H

#include "harness/check/conformance.h"
#include "tests/support/suite.h"

/* Ends the program if there is no such lock. */
const struct lb_primitive *builtin(const char *name) __attribute__((returns_nonnull));

/* Fills in the defaults, then settings such as "budget=time spins=5". Ends the program on error. */
void apply_settings(const struct lb_primitive *primitive, const char *settings,
                    union lb_value values[LB_MAX_PARAMS]);

/* Whether the check ends so, for a reason that contains the phrase. Prints the outcome if not. */
bool ends_as(enum check_status expected, const char *phrase, const char *check,
             const struct conformance_subject *subject);

/* Whether a script runs to its end on a built-in lock, across processes. Prints why not. */
bool performs(const char *lock, uint32_t workers, bool (*script)(struct fixture *fixture));

struct step;
/* Orders the step, and waits until the worker has spun so long or sleeps by the lock's own count.
 * Being asleep is not enough: an emulator has locks of its own. */
bool joins_queue(struct fixture *fixture, uint32_t worker, const struct step *step,
                 int64_t patience_ns);

#endif
