/* Mellor-Crummey and Scott's queue lock, spinning (mcs) or spinning and then sleeping (mcs-park).
 */
#include "primitives/queue/mcs_queue.h"

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (join_queue(lock, context, (struct mcs_node *)node))
        return;
    while (!is_granted(node, 0))
        spin_one_turn(context);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!leave_queue(lock, (struct mcs_node *)node))
        grant(spin_for_successor((struct mcs_node *)node, context));
}

static void acquire_parking(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!join_queue(lock, context, (struct mcs_node *)node))
        spin_then_park((struct mcs_node *)node, context);
}

static __attribute__((noinline)) void hand_over(struct mcs_node *self,
                                                struct lb_lock_context *context)
{
    grant_and_wake(yield_for_successor(self, context), context);
}

static void release_waking(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!leave_queue(lock, (struct mcs_node *)node))
        hand_over((struct mcs_node *)node, context);
}

#define MCS_COMMON(more_capabilities)                                                              \
    LB_PRIMITIVE_HEADER,                                                                           \
        .capabilities = LB_TRY | LB_SAFE_TO_FREE | LB_FIFO | LB_COUNTS_ALL | (more_capabilities),  \
        .delay_instruction = ARCH_DELAY_NAME, .lock_size = sizeof(mcs_lock),                       \
        .lock_alignment = sizeof(mcs_lock), .try_acquire = try_join

const struct lb_primitive mcs_primitive = {
    MCS_COMMON(0),      .name = "mcs",      .summary = "each waiter spins on its own line",
    .acquire = acquire, .release = release,
};

const struct lb_primitive mcs_park_primitive = {
    MCS_COMMON(LB_SLEEPS),
    .name = "mcs-park",
    .summary = "mcs, but a waiter sleeps after a spin",
    .params = BRIEF_SPIN_PARAMS("1000"),
    .acquire = acquire_parking,
    .release = release_waking,
};

LB_INLINE_LOOP(mcs_primitive);
LB_INLINE_LOOP(mcs_park_primitive);
