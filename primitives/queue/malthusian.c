/*
 * Dice's Malthusian lock (EuroSys 2017), in its form MCSCR with spinning and then parking.
 *
 * A releaser that has two or more waiters behind it moves the first to a passive list, where it
 * soon sleeps, so that only as many circulate as keep the lock busy. The latest passive waiter
 * comes back when the queue runs empty, and the eldest now and then by chance, so that nobody
 * starves.
 */
#include "primitives/queue/mcs_queue.h"

struct waiter {
    struct mcs_node link;
    struct waiter *later; /* in the passive list */
    struct waiter *earlier;
};

/* The list is the holder's. */
struct malthusian {
    mcs_lock tail;
    struct waiter *latest;
    struct waiter *eldest;
};

enum { PARAM_SPINS, PARAM_FAIRNESS };

static const struct lb_param params[] = {
    {.name = "spins",
     .summary = "turns of spinning before a waiter sleeps",
     .type = LB_PARAM_INTEGER,
     .default_text = "1000",
     .minimum = 0,
     .maximum = 1e9},
    {.name = "fairness_period",
     .summary = "the mean number of releases between turns for the eldest",
     .type = LB_PARAM_INTEGER,
     .default_text = "1000",
     .minimum = 1,
     .maximum = 1e9},
    {.name = NULL}};

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    return try_join(lock, context, node);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!join_queue(lock, context, (struct mcs_node *)node))
        spin_then_park((struct mcs_node *)node, context);
}

static void make_passive(struct malthusian *lock, struct waiter *waiter)
{
    waiter->later = NULL;
    waiter->earlier = lock->latest;
    *(lock->latest ? &lock->latest->later : &lock->eldest) = waiter;
    lock->latest = waiter;
}

/* It takes the holder's place in the queue. The compare-and-swap publishes its cleared link. */
static void make_active(struct malthusian *lock, struct lb_lock_context *context,
                        struct mcs_node *self, struct waiter *waiter)
{
    *(waiter->later ? &waiter->later->earlier : &lock->latest) = waiter->earlier;
    *(waiter->earlier ? &waiter->earlier->later : &lock->eldest) = waiter->later;
    relink(&waiter->link, NULL);
    if (successor_of(self) || !atomic_compare_exchange_strong_explicit(
                                  &lock->tail, &(struct mcs_node *){self}, &waiter->link,
                                  memory_order_release, memory_order_relaxed))
        relink(&waiter->link, yield_for_successor(self, context));
    grant_and_wake(&waiter->link, context);
}

static __attribute__((noinline)) void
hand_over(struct malthusian *lock, struct lb_lock_context *context, struct mcs_node *self)
{
    bool eldests_turn =
        lb_random(&context->random) % (uint64_t)context->params[PARAM_FAIRNESS].integer == 0;
    if (lock->latest && (eldests_turn || !successor_of(self))) {
        make_active(lock, context, self, eldests_turn ? lock->eldest : lock->latest);
        return;
    }
    struct mcs_node *next = yield_for_successor(self, context);
    struct mcs_node *after = successor_of(next);
    if (after)
        make_passive(lock, (struct waiter *)next);
    grant_and_wake(after ?: next, context);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (((struct malthusian *)lock)->latest || !leave_queue(lock, (struct mcs_node *)node))
        hand_over(lock, context, (struct mcs_node *)node);
}

const struct lb_primitive malthusian_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "malthusian",
    .summary = "mcs-park that sets surplus waiters aside",
    .capabilities = LB_TRY | LB_SLEEPS | LB_SAFE_TO_FREE | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(struct malthusian),
    .lock_alignment = _Alignof(struct malthusian),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .params = params,
};

LB_INLINE_LOOP(malthusian_primitive);
