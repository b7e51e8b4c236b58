/* No lock at all. One worker shows the harness's floor; more show that the checks can fail. */
#include "primitives/primitive.h"

static void do_nothing(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)lock, (void)context, (void)node;
}

const struct lb_primitive none_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "none",
    .summary = "no lock: the floor with one worker, and a violation with more",
    .capabilities = LB_NO_EXCLUSION,
    .delay_instruction = "none",
    .lock_size = 1,
    .lock_alignment = 1,
    .acquire = do_nothing,
    .release = do_nothing,
};

LB_INLINE_LOOP(none_primitive);
