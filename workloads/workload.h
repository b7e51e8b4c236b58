/*
 * The workload interface: one of the two headers that a plugin is written against.
 *
 * A workload lays out data in shared memory, gives each worker a step to repeat, and afterwards
 * checks the data against what the workers say they did. The harness owns the loop, the clock and
 * the think time. Shared memory has the same address everywhere, so it may point into itself, but
 * never at code, the heap or a global.
 *
 *   Call                             Made by             May run together with
 *   refuse, helpers, the two sizes   anyone              anything: they only read their argument
 *   set_up                           the coordinator     nothing
 *   worker_start                     each worker, once   other workers' worker_start
 *   step                             each worker         others' step and worker_finish
 *   worker_finish                    each worker, once   others' step and worker_finish
 *   check                            the coordinator     nothing; skipped unless all finished
 *
 * Structures here only ever grow at the end, and struct lb_locker never changes.
 */
#ifndef LOCKBENCH_WORKLOADS_WORKLOAD_H
#define LOCKBENCH_WORKLOADS_WORKLOAD_H

#include "primitives/primitive.h"

#define LB_WORKLOAD_VERSION 1

/* How many locks of one primitive a worker can hold at once. */
#define LB_MAX_HELD 4

/* A primitive with its parameters, as far as laying out and initialising locks needs them. */
struct lb_lock_type {
    const struct lb_primitive *primitive;
    const struct lb_lock_context *init_context;
};

/* What all the workers of a trial have in common. */
struct lb_trial {
    uint32_t workers;
    uint32_t helpers; /* as the descriptor asked; numbered after the workers */
    bool threads;     /* the workers share one process */
    uint64_t seed;    /* the same for every arm of a round */
    const union lb_value *params;
    const struct lb_lock_type *lock;  /* the primitive under test */
    const struct lb_lock_type *outer; /* the descriptor's outer_primitive, or NULL */
    /* From set_up onwards. All of it is shared and starts zeroed. */
    void *shared; /* shared_size bytes, aligned to LB_SLOT_SPACING */
    void *states; /* worker_state_size bytes for each worker and helper; see lb_state_of */
    size_t state_stride;
};

/* One worker's means of taking locks of one primitive. Use the functions below, not the fields. */
struct lb_locker {
    lb_lock_operation *acquire;
    lb_lock_operation *release;
    lb_lock_operation *acquire_shared;
    lb_lock_operation *release_shared;
    lb_lock_attempt *try_acquire;
    struct lb_lock_context *context;
    struct lb_node *nodes;
    _Atomic uint64_t *acquisitions;
};

/* Private to one worker or helper. */
struct lb_worker {
    struct lb_locker lock;
    struct lb_locker outer;
    void (*hold)(struct lb_worker *worker); /* see lb_hold */
    const struct lb_trial *trial;
    void *shared; /* trial->shared */
    void *state;  /* this worker's part of trial->states */
    uint32_t index;
    uint64_t random; /* for lb_random */
    const _Atomic uint32_t *stopping;
    /* Reports a broken invariant that the worker saw for itself, and returns. */
    void (*violation)(struct lb_worker *worker, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    /* Ends the trial as crashed, with this message. Does not return. */
    void (*fail)(struct lb_worker *worker, const char *message);
};

/* Where set_up and check put what they have to say. */
struct lb_findings {
    /* A figure to save with the trial and to show, averaged, for its cell. Name its unit. */
    void (*measure)(struct lb_findings *findings, const char *name, double value);
    /* A broken invariant. The first message is kept. */
    void (*violation)(struct lb_findings *findings, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
};

/* A stretch of steps with nothing between them. It lasts while *phase equals `current`. */
struct lb_stretch {
    const _Atomic uint32_t *phase;
    uint32_t current;
    _Atomic uint64_t *operations;
};

struct lb_workload {
    uint32_t version; /* LB_WORKLOAD_VERSION */
    uint32_t size;    /* sizeof(struct lb_workload) */
    const char *name;
    const char *summary;
    const char *operation;         /* what one counted operation is: "critical section" */
    const struct lb_param *params; /* optional */
    int64_t default_think_ns;
    /* Optional. A second, fixed primitive, which runs with its defaults and is not measured. */
    const char *outer_primitive;
    /* One worker's step needs another's, as in a pipeline, so --rate has no meaning here. */
    bool interdependent;

    /* Optional. Why this combination cannot run, or NULL if it can. Asked before any trial. */
    const char *(*refuse)(const struct lb_trial *trial);
    /* Optional. Extra workers, such as readers, which do not think and are counted apart. */
    uint32_t (*helpers)(const struct lb_trial *trial);
    size_t (*shared_size)(const struct lb_trial *trial);
    size_t (*worker_state_size)(const struct lb_trial *trial);

    /* Returns 0 or an errno value, as does worker_start, which is optional. */
    int (*set_up)(const struct lb_trial *trial, struct lb_findings *findings);
    int (*worker_start)(struct lb_worker *worker);
    /*
     * Does at most one operation, returns whether it completed one, and leaves no lock held. It
     * may sleep, provided that another worker's worker_finish wakes it.
     */
    bool (*step)(struct lb_worker *worker);
    void (*worker_finish)(struct lb_worker *worker); /* optional */
    /* operations[i] is how many steps of worker or helper i returned true, warm-up included. */
    void (*check)(const struct lb_trial *trial, const uint64_t *operations,
                  struct lb_findings *findings);
    /* Optional, for a step of a few nanoseconds: calls lb_repeat_step, to spare it a dispatch. */
    bool (*repeat)(struct lb_worker *worker, struct lb_stretch stretch);
    /*
     * Optional. If every step is one increment of a counter under the lock at the start of the
     * shared memory, the counter's offset, and otherwise 0. The lock's own struct lb_loop can then
     * run it.
     */
    size_t (*sole_counter_offset)(const struct lb_trial *trial);
};

/* The first line of every descriptor. */
#define LB_WORKLOAD_HEADER .version = LB_WORKLOAD_VERSION, .size = sizeof(struct lb_workload)

static inline void *lb_state_of(const struct lb_trial *trial, uint32_t worker)
{
    return (char *)trial->states + (size_t)worker * trial->state_stride;
}

/* Makes a free lock of zeroed bytes. Returns 0 or an errno value. */
static inline int lb_init_lock(const struct lb_lock_type *type, void *lock)
{
    return type->primitive->init ? type->primitive->init(lock, type->init_context) : 0;
}

/* `depth` is how many locks the worker already holds through this locker: below LB_MAX_HELD. */
static inline void lb_acquire(const struct lb_locker *locker, void *lock, unsigned depth)
{
    lb_count(locker->acquisitions, 1);
    locker->acquire(lock, locker->context, &locker->nodes[depth]);
}

static inline void lb_release(const struct lb_locker *locker, void *lock, unsigned depth)
{
    locker->release(lock, locker->context, &locker->nodes[depth]);
}

/* Exclusive where the primitive has no shared mode. */
static inline void lb_acquire_shared(const struct lb_locker *locker, void *lock, unsigned depth)
{
    lb_count(locker->acquisitions, 1);
    locker->acquire_shared(lock, locker->context, &locker->nodes[depth]);
}

static inline void lb_release_shared(const struct lb_locker *locker, void *lock, unsigned depth)
{
    locker->release_shared(lock, locker->context, &locker->nodes[depth]);
}

/* Only for a primitive with LB_TRY. */
static inline bool lb_try_acquire(const struct lb_locker *locker, void *lock, unsigned depth)
{
    bool acquired = locker->try_acquire(lock, locker->context, &locker->nodes[depth]);
    lb_count(locker->acquisitions, acquired);
    return acquired;
}

/*
 * Call this once inside every critical section of the lock under test: --hold and the disturbances
 * happen here. Between a load and its store is the best place, since a missing lock then shows. A
 * design that takes no lock calls it where the lock would have been held.
 */
static inline void lb_hold(struct lb_worker *worker)
{
    if (__builtin_expect(worker->hold != NULL, 0))
        worker->hold(worker);
}

/*
 * The harness's loop, for inlining around a step. The step that ends the stretch is not counted,
 * and its result is returned. Relaxed accesses order nothing here: the harness reads the phase
 * again.
 */
static inline __attribute__((always_inline)) bool lb_repeat_step(struct lb_worker *worker,
                                                                 struct lb_stretch stretch,
                                                                 bool (*step)(struct lb_worker *))
{
    uint64_t operations = atomic_load_explicit(stretch.operations, memory_order_relaxed);
    for (;;) {
        bool completed = step(worker);
        if (atomic_load_explicit(stretch.phase, memory_order_relaxed) != stretch.current)
            return completed;
        operations += completed;
        atomic_store_explicit(stretch.operations, operations, memory_order_relaxed);
    }
}

/* For a step that loops or sleeps. The flag is set before any worker_finish runs. */
static inline bool lb_stopping(const struct lb_worker *worker)
{
    return atomic_load(worker->stopping) != 0;
}

/* What --plugin looks for. A plugin defines it once: LB_EXPORT_WORKLOADS(&one, &another); */
extern const struct lb_workload *const lb_plugin_workloads[] __attribute__((visibility("default")));
#define LB_EXPORT_WORKLOADS(...)                                                                   \
    const struct lb_workload *const lb_plugin_workloads[] = {__VA_ARGS__, NULL}

#endif
