/*
 * A trial without the harness. A test steps the workers by hand, in an order of its choosing, or
 * lets threads run them. The memory is on the heap, so that the address sanitizer sees overruns.
 */
#ifndef LOCKBENCH_TESTS_WORKLOADS_RIG_H
#define LOCKBENCH_TESTS_WORKLOADS_RIG_H

#include "tests/support/suite.h"
#include "workloads/workload.h"

#define RIG_MAX_WORKERS 8
#define RIG_MAX_MEASURES 16

/* The shape of the rig's lock, a mutex that fills all its bytes. Size 0 does not lock at all. */
struct rig_lock {
    size_t size;
    size_t alignment;
};

#define NO_LOCK ((struct rig_lock){0, 1})
#define NARROW_LOCK ((struct rig_lock){1, 1})
#define MEDIUM_LOCK ((struct rig_lock){40, 8})
#define WIDE_LOCK ((struct rig_lock){192, 128})

struct rig_usage {
    _Atomic uint64_t acquisitions;
    uint64_t shared_acquisitions;
    uint64_t tries;
    uint64_t held;
};

struct rig_lock_user {
    struct lb_lock_context context; /* first, so that the lock's functions can find the rest */
    struct rig_lock shape;
    struct rig_usage usage;
    bool tries_fail;
};

struct rig_worker {
    struct lb_worker worker; /* first, likewise */
    struct rig *rig;
    struct rig_lock_user lock;
    struct rig_lock_user outer;
    uint64_t holds; /* under the lock */
    uint64_t unlocked_holds;
    bool started; /* worker_start runs late, on the thread that takes the first step */
};

struct rig {
    struct lb_findings findings; /* first, likewise */
    const struct lb_workload *workload;
    struct lb_trial trial;
    union lb_value params[LB_MAX_PARAMS];
    struct lb_primitive primitive, outer_primitive;
    struct lb_lock_type lock_type, outer_type;
    struct rig_worker workers[RIG_MAX_WORKERS];
    uint64_t operations[RIG_MAX_WORKERS];
    _Atomic uint32_t stopping; /* while it is set, no step sleeps */
    _Atomic uint32_t violations;
    char first_violation[256];
    const char *measure_names[RIG_MAX_MEASURES];
    double measure_values[RIG_MAX_MEASURES];
};

/* Settings look like "lines=2 padding=split". A planned rig has no memory for the trial yet. */
struct rig *rig_plan(const char *workload, uint32_t workers, struct rig_lock lock,
                     const char *settings);
struct rig *rig_start(const char *workload, uint32_t workers, struct rig_lock lock,
                      const char *settings);
void rig_free(struct rig *rig);

bool rig_step(struct rig *rig, uint32_t worker);
/* Steps every worker and helper once in each round. */
void rig_rounds(struct rig *rig, uint32_t rounds);
/* Ends a trial that was stepped by hand. */
void rig_finish(struct rig *rig);
/* Steps `worker`, and from inside its critical section steps `intruder`: a race, made certain. */
void rig_race(struct rig *rig, uint32_t worker, uint32_t intruder);
/* Runs everyone on threads until worker 0 has done so many operations, then stops as a trial does.
 */
void rig_run_threads(struct rig *rig, uint64_t operations);

/* Each of these runs the workload's check, and then forgets what was reported. */
bool rig_passes(struct rig *rig);
bool rig_reports(struct rig *rig, const char *part_of_first_violation);

/* Whether a planned rig is refused with these words or, given NULL, accepted. Frees the rig. */
bool rig_refusal_is(struct rig *rig, const char *part_of_reason);

/* NaN if it was not measured. */
double rig_measure(const struct rig *rig, const char *name);

#endif
