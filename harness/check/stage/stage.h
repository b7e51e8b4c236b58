/*
 * A stage is a few locks in one anonymous shared mapping, and workers that do one step at a time
 * on a director's orders. A script therefore fixes the interleaving instead of hoping for it.
 *
 * The director is the calling process, and the workers are its children, or the threads of one
 * child. Each worker synchronises with the director alone, through its own words. ThreadSanitizer
 * cannot see into another process, so to it nothing orders two workers except the lock under test.
 */
#ifndef LOCKBENCH_HARNESS_CHECK_STAGE_STAGE_H
#define LOCKBENCH_HARNESS_CHECK_STAGE_STAGE_H

#include "harness/check/conformance.h"

#include <signal.h>
#include <sys/types.h>

enum { STAGE_MAX_WORKERS = 8, STAGE_LOCKS = 3 };

/* Workers handle it without SA_RESTART, and do nothing else about it. */
#define STAGE_INTERRUPT SIGUSR1

struct stage_worker;

struct step {
    const char *name;
    void (*run)(struct stage_worker *worker, uint32_t argument); /* most often a lock's index */
};

/* Not atomic, so that only the lock orders it. Volatile keeps every load and store in place. */
struct guarded_data {
    _Alignas(LB_SLOT_SPACING) volatile uint64_t updates;
    volatile uint64_t updates_begun; /* ahead of `updates` only while a writer is inside */
    volatile uint32_t entrants[STAGE_MAX_WORKERS];
};

struct stage_worker {
    /* First, so that a context leads back to its worker. */
    _Alignas(LB_SLOT_SPACING) struct lb_lock_context context;
    struct stage *stage;

    /* Written by the director, and published by `ordered`. */
    const struct step *step;
    uint32_t step_argument;
    _Atomic uint32_t ordered;

    /* Written by the worker, and published by `finished`. */
    _Atomic uint32_t begun;
    _Atomic uint32_t finished;
    pid_t pid;
    pid_t tid;
    bool try_succeeded;
    uint64_t updates[STAGE_LOCKS];
    uint64_t disturbed_reads;
    int32_t spin_budget;
    struct lb_lock_counters counters;
    char failure[256]; /* read only once the worker's process has ended */

    struct lb_node nodes[STAGE_LOCKS];
};

struct stage {
    const struct lb_primitive *primitive;
    union lb_value params[LB_MAX_PARAMS];
    uint32_t worker_count;
    void *locks[STAGE_LOCKS];
    _Atomic uint32_t setup_order; /* see stage/worker.c */
    _Atomic bool stopping;        /* ends the steps that loop */

    /* The director's own. */
    struct error *error;
    int64_t deadline_ns;
    size_t mapped_bytes;
    pid_t children[STAGE_MAX_WORKERS]; /* 0 once reaped */

    struct guarded_data guarded[STAGE_LOCKS];
    struct stage_worker workers[STAGE_MAX_WORKERS];
};

/*
 * Sets a stage, runs the script as its director, and leaves no process behind. A script that
 * succeeds must leave every worker idle and every lock free.
 */
bool stage_perform(const struct conformance_subject *subject, uint32_t workers,
                   bool (*script)(struct stage *stage), struct error *error);

static inline bool stage_claims(const struct stage *stage, enum lb_capability capability)
{
    return stage->primitive->capabilities & capability;
}

#endif
