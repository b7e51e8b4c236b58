/* What the harness asks of the explorer, which runs in a child, and what it gets back. */
#ifndef LOCKBENCH_HARNESS_CHECK_EXPLORATION_H
#define LOCKBENCH_HARNESS_CHECK_EXPLORATION_H

#include "primitives/primitive.h"

enum { EXPLORED_WORKERS = 4, SCHEDULE_STEPS = 120, STEP_BYTES = 112, SENTENCE_BYTES = 320 };

/*
 * Each worker follows a script of letters:
 *   W R   acquire the lock, exclusively or shared
 *   T     try it, and if refused skip the next u
 *   u     release it
 *   f     free it, if this worker was its last user
 *   B b   acquire and release a second lock
 *   m     wait until two readers have been inside
 *   +     start the next worker, and wait until nobody else can move
 */
struct scenario {
    const char *scripts[EXPLORED_WORKERS];
    uint32_t claims;        /* it applies to a lock with all of these */
    uint32_t earlier_turns; /* acquisitions made beforehand, to bring a counter to its wrap */
};

enum finding { FOUND_NOTHING, FOUND_FAULT, FOUND_UNSEEN_CODE };

struct schedule_step {
    unsigned worker;
    uintptr_t code; /* an offset in the lock's module, or 0 */
    char text[STEP_BYTES];
};

struct exploration {
    struct scenario scenario;
    char primitive[256];
    union lb_value params[LB_MAX_PARAMS];
    bool in_threads;
    uint64_t seed;
    uint64_t effort; /* in steps, so that the outcome does not depend on the machine */

    bool finished;
    unsigned bound; /* every schedule with so many departures was run */
    uint64_t systematic_schedules;
    uint64_t random_schedules;
    bool needed_timeout;
    bool used_semaphore;
    enum finding finding;
    char sentence[SENTENCE_BYTES];
    uintptr_t places[2]; /* that the sentence is about */
    unsigned step_count; /* the last SCHEDULE_STEPS are kept, in a ring */
    struct schedule_step steps[SCHEDULE_STEPS];
};

/* The runtime's entry point. The module is the lock's code, as instrument.sh builds it. */
typedef void explore_function(const char *module, struct exploration *exploration);

#endif
