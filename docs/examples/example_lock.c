/*
 * An example lock, to copy: test and test-and-set, giving up the CPU after a number of spins.
 *
 * It shows the two operations that a lock must have, and three things that it may have: a try
 * operation, a parameter and counters. primitives/primitive.h describes the rest.
 */
#include <primitives/primitive.h>

#include <sched.h>

/*
 * The harness puts locks in shared memory, zeroed. Zero is a free lock here, so no init is needed.
 * Keep no state in globals: workers are separate processes, each with its own copy of them.
 */
struct example_lock {
    atomic_bool held;
};

/* `--set=yield_after=10,1000` arrives as context->params[PARAM_YIELD_AFTER], already checked. */
enum { PARAM_YIELD_AFTER };

static const struct lb_param params[] = {
    [PARAM_YIELD_AFTER] = {.name = "yield_after",
                           .summary = "spins between calls of sched_yield",
                           .type = LB_PARAM_INTEGER,
                           .default_text = "100",
                           .minimum = 1,
                           .maximum = 1e9},
    {.name = NULL},
};

/* The node is shared scratch space for one acquisition, which a queue lock would use. */
static bool try_acquire(void *memory, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    struct example_lock *lock = memory;
    /* Pairs with the store in release. */
    return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static void acquire(void *memory, struct lb_lock_context *context, struct lb_node *node)
{
    if (try_acquire(memory, context, node))
        return;

    /* Counting starts only here, so that it costs an uncontended acquisition nothing. */
    lb_count(&context->counters->contended, 1);
    struct example_lock *lock = memory;
    int64_t spins_before_yield = context->params[PARAM_YIELD_AFTER].integer;
    do {
        lb_count(&context->counters->spins, 1);
        if (--spins_before_yield == 0) {
            sched_yield();
            spins_before_yield = context->params[PARAM_YIELD_AFTER].integer;
        }
        /* The load is only a hint, and orders nothing: the exchange decides. */
    } while (atomic_load_explicit(&lock->held, memory_order_relaxed) ||
             !try_acquire(memory, context, node));
}

static void release(void *memory, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    struct example_lock *lock = memory;
    /* Pairs with the exchange in try_acquire. */
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

static const struct lb_primitive example_lock = {
    LB_PRIMITIVE_HEADER,
    .name = "example-lock",
    .summary = "test and test-and-set that yields now and then",
    /* `harness check` holds the lock to these claims. Other counters are shown as unknown. */
    .capabilities = LB_TRY | LB_SLEEPS | LB_COUNTS_CONTENDED | LB_COUNTS_SPINS,
    .delay_instruction = "none",
    .lock_size = sizeof(struct example_lock),
    .lock_alignment = _Alignof(struct example_lock),
    .params = params,
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};

/* Optional: the lock gets a loop of its own, without indirect calls, as the built-in ones have. */
LB_INLINE_LOOP(example_lock);
LB_EXPORT_PRIMITIVES(&example_lock);
