/*
 * Dice and Kogan's compact NUMA-aware lock (EuroSys 2019): MCS, with a choice of successor.
 *
 * A releaser looks for a waiter on its own node, and moves those that it passes to a second queue,
 * which travels with the lock. That queue goes back in front when no such waiter is found, and now
 * and then by chance, so that nobody starves.
 */
#include "primitives/queue/mcs_queue.h"

struct waiter {
    struct mcs_node link;
    uint32_t numa_node;
    /* The second queue. Whoever grants the lock writes these. */
    struct mcs_node *first_passed;
    struct mcs_node *last_passed;
};

static const struct lb_param params[] = {{.name = "local_handoffs",
                                          .summary = "the mean run of hand-offs within a node",
                                          .type = LB_PARAM_INTEGER,
                                          .default_text = "65536",
                                          .minimum = 1,
                                          .maximum = 1e9},
                                         {.name = NULL}};

static inline struct waiter *waiter_at(void *link)
{
    return link;
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    waiter_at(node)->first_passed = NULL;
    return try_join(lock, context, node);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    waiter_at(node)->first_passed = NULL;
    waiter_at(node)->numa_node = context->numa_node;
    if (join_queue(lock, context, &waiter_at(node)->link))
        return;
    while (!is_granted(node, 0))
        spin_one_turn(context);
}

static bool grant_locally(struct waiter *self, struct mcs_node *next, uint32_t numa_node)
{
    struct mcs_node *before = NULL;
    struct mcs_node *local = next;
    for (; local && waiter_at(local)->numa_node != numa_node; local = successor_of(local))
        before = local;
    if (!local)
        return false;
    if (before) {
        relink(before, NULL);
        if (self->first_passed)
            relink(self->last_passed, next);
    }
    waiter_at(local)->first_passed = self->first_passed ?: before ? next : NULL;
    waiter_at(local)->last_passed = before ?: self->last_passed;
    grant(local);
    return true;
}

/* The compare-and-swap publishes the new tail's cleared link. */
static __attribute__((noinline)) void hand_over(mcs_lock *lock, struct lb_lock_context *context,
                                                struct waiter *self)
{
    if (self->first_passed && !successor_of(&self->link) &&
        atomic_compare_exchange_strong_explicit(lock, &(struct mcs_node *){&self->link},
                                                self->last_passed, memory_order_release,
                                                memory_order_relaxed)) {
        grant(self->first_passed);
        return;
    }
    struct mcs_node *next = spin_for_successor(&self->link, context);
    if (lb_random(&context->random) % (uint64_t)context->params[0].integer != 0 &&
        grant_locally(self, next, context->numa_node))
        return;
    if (self->first_passed)
        relink(self->last_passed, next);
    grant(self->first_passed ?: next);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (waiter_at(node)->first_passed || !leave_queue(lock, &waiter_at(node)->link))
        hand_over(lock, context, waiter_at(node));
}

const struct lb_primitive cna_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "cna",
    .summary = "mcs that prefers a waiter on the holder's node",
    .capabilities = LB_TRY | LB_SAFE_TO_FREE | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(mcs_lock),
    .lock_alignment = _Alignof(mcs_lock),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .params = params,
};

LB_INLINE_LOOP(cna_primitive);
