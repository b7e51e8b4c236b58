/*
 * The lock interface: one of the two headers that a plugin is written against.
 *
 * A primitive is a descriptor and the static functions that it names. Its locks, nodes and
 * per-worker state live in memory that every worker maps at the same address, so they may point at
 * one another, but never at code, the heap or a global.
 *
 *   Call                       Made by             May run together with
 *   unavailable                the coordinator     nothing
 *   init                       anyone              operations on other locks
 *   worker_start               each worker, once   other workers' worker_start
 *   acquire, release, try ...  workers             one another, on any lock
 *   worker_finish              each worker, once   other workers' operations
 *
 * Structures here only ever grow at the end, and struct lb_param never changes.
 */
#ifndef LOCKBENCH_PRIMITIVES_PRIMITIVE_H
#define LOCKBENCH_PRIMITIVES_PRIMITIVE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define LB_PRIMITIVE_VERSION 1

#define LB_CACHE_LINE 64
/* Prefetchers pull in neighbouring lines: data of different workers stays this far apart. */
#define LB_SLOT_SPACING 256
#define LB_MAX_LOCK_ALIGNMENT 128
#define LB_NODE_BYTES 128
#define LB_MAX_PARAMS 32

enum lb_param_type {
    LB_PARAM_INTEGER, /* value.integer */
    LB_PARAM_REAL,    /* value.real */
    LB_PARAM_TIME,    /* value.integer, in nanoseconds; typed with a unit */
    LB_PARAM_CHOICE,  /* value.integer, an index into choices */
};

union lb_value {
    int64_t integer;
    double real;
};

/* One setting for --set. A list of them ends with a NULL name; values arrive in list order. */
struct lb_param {
    const char *name;
    const char *summary;
    enum lb_param_type type;
    const char *default_text; /* as a user would type it */
    double minimum;           /* inclusive; unused for a choice */
    double maximum;
    const char *const *choices; /* ends with NULL */
};

/* Choices for a switch, in an order that makes the value its truth. */
#define LB_OFF_ON ((const char *const[]){"off", "on", NULL})

enum lb_capability {
    LB_SHARED_MODE = 1 << 0,
    LB_TRY = 1 << 1,
    LB_FIFO = 1 << 2,   /* waiters enter in the order in which they arrived */
    LB_SLEEPS = 1 << 3, /* a waiter may give up its CPU */
    /* Which counters the lock keeps. The others are reported as unknown, not as zero. */
    LB_COUNTS_CONTENDED = 1 << 4,
    LB_COUNTS_SPINS = 1 << 5,
    LB_COUNTS_SLEEPS = 1 << 6,
    LB_COUNTS_WAKEUPS = 1 << 7,
    LB_COUNTS_ALL = LB_COUNTS_CONTENDED | LB_COUNTS_SPINS | LB_COUNTS_SLEEPS | LB_COUNTS_WAKEUPS,
    /* A control that does not lock. `--primitive=all` leaves it out. */
    LB_NO_EXCLUSION = 1 << 8,
    /* Its last user may free it at once: no release touches it after letting another worker in. */
    LB_SAFE_TO_FREE = 1 << 9,
    /* It works only among the threads of one process, and so may use globals and the heap. */
    LB_THREADS_ONLY = 1 << 10,
};

/* Written by one worker through lb_count, off the uncontended path; read by the coordinator. */
struct lb_lock_counters {
    _Atomic uint64_t contended; /* acquisitions whose first attempt failed */
    _Atomic uint64_t spins;     /* turns of a waiting loop */
    _Atomic uint64_t sleeps;    /* calls that may block */
    _Atomic uint64_t wakeups;   /* calls made to wake another worker */
};

/*
 * Shared scratch space for one acquisition. The same node goes to acquire and to its release, and
 * locks held together have different nodes. It is zeroed once, and keeps what the last use left.
 */
struct lb_node {
    _Alignas(LB_NODE_BYTES) unsigned char bytes[LB_NODE_BYTES];
};

/* One worker's private view of one primitive. Workers may be threads, so locks use no globals. */
struct lb_lock_context {
    uint32_t worker; /* from 0 */
    uint32_t workers;
    const union lb_value *params;
    void *state;  /* this worker's worker_state_size bytes: shared, zeroed, 256-byte aligned */
    void *states; /* everyone's; see lb_lock_state_of */
    size_t state_stride;
    struct lb_lock_counters *counters;
    /*
     * An adaptive spin budget, common to all the primitives that this worker uses, as in a
     * PostgreSQL backend. Its average is carried from one trial of a cell to the next.
     */
    int32_t *spin_budget;
    uint64_t random; /* for lb_random */
    /* Ends the trial as crashed, with this message. Does not return. */
    void (*fail)(struct lb_lock_context *context, const char *message);
    uint32_t numa_node; /* where the worker runs, from 0; set by its first operation */
};

typedef void lb_lock_operation(void *lock, struct lb_lock_context *context, struct lb_node *node);
typedef bool lb_lock_attempt(void *lock, struct lb_lock_context *context, struct lb_node *node);

/* The loop of the workload `short`. It lasts while *phase equals `current`. */
struct lb_loop {
    void *lock;
    volatile uint64_t *counter;
    struct lb_lock_context *context;
    struct lb_node *node;
    const _Atomic uint32_t *phase;
    uint32_t current;
    _Atomic uint64_t *operations;
    /* Both are optional, and get `worker`. */
    void (*hold)(void *worker);
    void (*think)(void *worker);
    void *worker;
};

struct lb_primitive {
    uint32_t version; /* LB_PRIMITIVE_VERSION */
    uint32_t size;    /* sizeof(struct lb_primitive) */
    const char *name;
    const char *summary;
    uint32_t capabilities; /* enum lb_capability */
    /* What a waiter runs between attempts on this machine: "pause", "none"; NULL if unknown. */
    const char *delay_instruction;
    size_t lock_size;
    size_t lock_alignment; /* a power of two, up to LB_MAX_LOCK_ALIGNMENT */
    size_t worker_state_size;
    const struct lb_param *params; /* optional */

    /* Optional. Why the lock cannot run on this machine, or NULL if it can. */
    const char *(*unavailable)(void);
    /*
     * Optional. Turns zeroed bytes into a free lock, and returns 0 or an errno value. It may use
     * only the context's workers, params, states and state_stride.
     */
    int (*init)(void *lock, const struct lb_lock_context *context);
    /* Optional. Returns 0 or an errno value. All workers have started before any takes a lock. */
    int (*worker_start)(struct lb_lock_context *context);
    void (*worker_finish)(struct lb_lock_context *context); /* optional */

    /* A signal may interrupt any system call that these make. */
    lb_lock_operation *acquire;
    lb_lock_operation *release;
    lb_lock_attempt *try_acquire;      /* with LB_TRY: exclusive, and never waits for a holder */
    lb_lock_operation *acquire_shared; /* with LB_SHARED_MODE */
    lb_lock_operation *release_shared;
    void (*inlined_loop)(const struct lb_loop *loop); /* leave it out; see LB_INLINE_LOOP */
};

/* The first line of every descriptor. */
#define LB_PRIMITIVE_HEADER .version = LB_PRIMITIVE_VERSION, .size = sizeof(struct lb_primitive)

static inline void *lb_lock_state_of(const struct lb_lock_context *context, uint32_t worker)
{
    return (char *)context->states + (size_t)worker * context->state_stride;
}

/* A counter has one writer and orders nothing, so it needs no locked instruction. */
static inline void lb_count(_Atomic uint64_t *counter, uint64_t amount)
{
    uint64_t before = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, before + amount, memory_order_relaxed);
}

/* Steele, Lea and Flood's SplitMix64: any state is a good seed. */
static inline uint64_t lb_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* Uniform in [0, 1). */
static inline double lb_random_fraction(uint64_t *state)
{
    return (double)(lb_random(state) >> 11) * 0x1p-53;
}

static inline int64_t lb_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline size_t lb_round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

/* The step that ends the loop is not counted. Relaxed accesses order nothing here. */
static inline __attribute__((always_inline)) void lb_run_loop(struct lb_loop loop, bool has_hooks,
                                                              lb_lock_operation *acquire,
                                                              lb_lock_operation *release)
{
    uint64_t before = atomic_load_explicit(loop.operations, memory_order_relaxed);
    for (uint64_t done = 0;;) {
        acquire(loop.lock, loop.context, loop.node);
        uint64_t incremented = *loop.counter + 1;
        if (has_hooks && loop.hold)
            loop.hold(loop.worker);
        *loop.counter = incremented;
        release(loop.lock, loop.context, loop.node);
        if (atomic_load_explicit(loop.phase, memory_order_relaxed) != loop.current) {
            atomic_store_explicit(loop.operations, before + done, memory_order_relaxed);
            return;
        }
        /* The next atomic would wait for this store. One who looks meanwhile errs by under 0.1%. */
        if (++done % 64 == 0 || done < 65536 || has_hooks)
            atomic_store_explicit(loop.operations, before + done, memory_order_relaxed);
        if (has_hooks && loop.think)
            loop.think(loop.worker);
    }
}

struct lb_inlined {
    const struct lb_primitive *primitive;
    void (*loop)(const struct lb_loop *loop);
};

/* The linker gathers them. */
extern const struct lb_inlined __start_lb_inlined[] __attribute__((weak, visibility("hidden")));
extern const struct lb_inlined __stop_lb_inlined[] __attribute__((weak, visibility("hidden")));

/*
 * Optional, after a descriptor: LB_INLINE_LOOP(my_lock); compiles the loop with the lock's
 * operations inlined, as a program would have them, apart from functions that are marked noinline.
 */
#define LB_INLINE_LOOP(descriptor)                                                                 \
    static __attribute__((flatten)) void descriptor##_loop(const struct lb_loop *loop)             \
    {                                                                                              \
        if (loop->hold || loop->think)                                                             \
            lb_run_loop(*loop, true, (descriptor).acquire, (descriptor).release);                  \
        else                                                                                       \
            lb_run_loop(*loop, false, (descriptor).acquire, (descriptor).release);                 \
    }                                                                                              \
    static const struct lb_inlined descriptor##_inlined                                            \
        __attribute__((used, section("lb_inlined"))) = {&(descriptor), descriptor##_loop}

/* What --plugin looks for. A plugin defines it once: LB_EXPORT_PRIMITIVES(&one, &another); */
extern const struct lb_primitive *const lb_plugin_primitives[]
    __attribute__((visibility("default")));
extern const struct lb_inlined *const lb_plugin_inlined[2] __attribute__((visibility("default")));
#define LB_EXPORT_PRIMITIVES(...)                                                                  \
    const struct lb_inlined *const lb_plugin_inlined[2] = {__start_lb_inlined, __stop_lb_inlined}; \
    const struct lb_primitive *const lb_plugin_primitives[] = {__VA_ARGS__, NULL}

#endif
