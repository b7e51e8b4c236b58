/*
 * Craig, Landin and Hagersten's queue lock: each waiter spins on its predecessor's cell.
 *
 * In the published form a worker goes on to own that cell, and the first cell belongs to the lock.
 * A workload may wipe an idle lock, so here a cell goes back to its owner, who has two to use in
 * turn. The price is a compare-and-swap in an uncontended release, as in mcs.
 */
#include "primitives/brief_spin.h"

enum { SPARE, LOCKED, RELEASED };

struct cell {
    _Alignas(LB_CACHE_LINE) _Atomic uint32_t state;
    uint32_t in_use; /* in the first of a pair: which of the two */
};

_Static_assert(2 * sizeof(struct cell) <= sizeof(struct lb_node), "a pair fits its scratch space");

typedef struct cell *_Atomic clh_lock; /* NULL when free */

static inline struct cell *own_cell(struct lb_node *node)
{
    return (struct cell *)node + ((struct cell *)node)->in_use;
}

/* Stores to one word keep their order, so handing a cell back needs no more. */
static inline bool lock_a_cell(struct lb_node *node)
{
    for (int tries = 0; tries < 2; tries++, ((struct cell *)node)->in_use ^= 1) {
        if (atomic_load_explicit(&own_cell(node)->state, memory_order_relaxed) == SPARE) {
            atomic_store_explicit(&own_cell(node)->state, LOCKED, memory_order_relaxed);
            return true;
        }
    }
    return false;
}

static inline void hand_back(struct cell *cell)
{
    atomic_store_explicit(&cell->state, SPARE, memory_order_relaxed);
}

/* The exchange publishes LOCKED, and on a free lock pairs with the compare-and-swap in release. */
static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    while (!lock_a_cell(node))
        spin_one_turn(context);
    struct cell *predecessor =
        atomic_exchange_explicit((clh_lock *)lock, own_cell(node), memory_order_acq_rel);
    if (__builtin_expect(!predecessor, 1))
        return;
    lb_count(&context->counters->contended, 1);
    while (atomic_load_explicit(&predecessor->state, memory_order_acquire) != RELEASED)
        spin_one_turn(context);
    hand_back(predecessor);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context;
    if (!lock_a_cell(node))
        return false;
    bool taken = atomic_compare_exchange_strong_explicit((clh_lock *)lock, &(struct cell *){NULL},
                                                         own_cell(node), memory_order_acq_rel,
                                                         memory_order_relaxed);
    if (!taken)
        hand_back(own_cell(node));
    return taken;
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context;
    struct cell *cell = own_cell(node);
    if (atomic_compare_exchange_strong_explicit((clh_lock *)lock, &(struct cell *){cell}, NULL,
                                                memory_order_release, memory_order_relaxed))
        hand_back(cell);
    else
        atomic_store_explicit(&cell->state, RELEASED, memory_order_release);
}

const struct lb_primitive clh_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "clh",
    .summary = "each waiter spins on its predecessor's line",
    .capabilities = LB_TRY | LB_FIFO | LB_SAFE_TO_FREE | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(clh_lock),
    .lock_alignment = _Alignof(clh_lock),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};

LB_INLINE_LOOP(clh_primitive);
