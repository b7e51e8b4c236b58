/*
 * Dice, Marathe and Shavit's lock cohorting (PPoPP 2012), in its form C-TKT-TKT.
 *
 * A worker takes its NUMA node's ticket lock, and then a global one. If another waits on the same
 * node, the releaser passes on both by releasing only the first, up to a limit.
 */
#include "primitives/brief_spin.h"

/* Further nodes share these. */
enum { COHORTS = 8 };

/* Reads of `serving` that admit a worker pair with the store in serve_next. */
struct tickets {
    _Alignas(LB_CACHE_LINE) _Atomic uint32_t next;
    _Atomic uint32_t serving;
    uint32_t passes; /* of the global lock within this cohort; 0 if the cohort lacks it */
};

struct cohort_lock {
    struct tickets global;
    struct tickets cohorts[COHORTS];
};

static const struct lb_param params[] = {{.name = "local_handoffs",
                                          .summary = "the most hand-offs in a row within a node",
                                          .type = LB_PARAM_INTEGER,
                                          .default_text = "64",
                                          .minimum = 0,
                                          .maximum = 1e9},
                                         {.name = NULL}};

/* Returns whether it has had to wait, here or before. */
static inline bool take(struct tickets *tickets, struct lb_lock_context *context, bool waited)
{
    uint32_t ticket = atomic_fetch_add_explicit(&tickets->next, 1, memory_order_relaxed);
    for (; atomic_load_explicit(&tickets->serving, memory_order_acquire) != ticket; waited = true) {
        if (!waited)
            lb_count(&context->counters->contended, 1);
        spin_one_turn(context);
    }
    return waited;
}

static inline bool try_take(struct tickets *tickets)
{
    uint32_t ticket = atomic_load_explicit(&tickets->serving, memory_order_acquire);
    return atomic_compare_exchange_strong_explicit(&tickets->next, &ticket, ticket + 1,
                                                   memory_order_relaxed, memory_order_relaxed);
}

static inline uint32_t following(struct tickets *tickets)
{
    return atomic_load_explicit(&tickets->serving, memory_order_relaxed) + 1;
}

static inline void serve_next(struct tickets *tickets)
{
    atomic_store_explicit(&tickets->serving, following(tickets), memory_order_release);
}

/* The node remembers it, for a release that another thread makes. */
static inline struct tickets *choose_cohort(void *lock, struct lb_lock_context *context,
                                            struct lb_node *node)
{
    return *(struct tickets **)node =
               &((struct cohort_lock *)lock)->cohorts[context->numa_node % COHORTS];
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct tickets *cohort = choose_cohort(lock, context, node);
    bool waited = take(cohort, context, false);
    if (cohort->passes == 0)
        take(lock, context, waited);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct tickets *cohort = choose_cohort(lock, context, node);
    if (!try_take(cohort))
        return false;
    bool taken = try_take(lock);
    if (!taken)
        serve_next(cohort);
    return taken;
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct tickets *cohort = *(struct tickets **)node;
    bool awaited = atomic_load_explicit(&cohort->next, memory_order_relaxed) != following(cohort);
    cohort->passes =
        awaited && cohort->passes < context->params[0].integer ? cohort->passes + 1 : 0;
    if (cohort->passes == 0)
        serve_next(lock);
    serve_next(cohort);
}

const struct lb_primitive cohort_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "cohort",
    .summary = "a ticket lock for each node, and a global one",
    .capabilities = LB_TRY | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(struct cohort_lock),
    .lock_alignment = _Alignof(struct cohort_lock),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .params = params,
};

LB_INLINE_LOOP(cohort_primitive);
