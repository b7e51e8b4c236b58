#include "tests/primitives/unfair_locks.h"

#include <unistd.h>

/* Waiters poll, so that a release never hands its CPU to one of them. */
enum { POLL_US = 1000 };

struct unfair_lock {
    _Atomic bool held;
    _Atomic uint32_t waiting; /* ranked: one bit for each worker */
    _Atomic uint32_t tickets; /* barging */
    _Atomic uint32_t serving;
};

static void acquire_by_rank(void *address, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    struct unfair_lock *lock = address;
    atomic_fetch_or(&lock->waiting, 1U << context->worker);
    while (atomic_load(&lock->waiting) >> context->worker != 1 ||
           atomic_exchange(&lock->held, true))
        usleep(POLL_US);
    atomic_fetch_and(&lock->waiting, ~(1U << context->worker));
}

static void acquire_barging(void *address, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    struct unfair_lock *lock = address;
    if (!atomic_exchange(&lock->held, true))
        return;
    uint32_t ticket = atomic_fetch_add(&lock->tickets, 1);
    while (atomic_load(&lock->serving) != ticket || atomic_exchange(&lock->held, true))
        usleep(POLL_US);
    atomic_store(&lock->serving, ticket + 1);
}

static void release(void *address, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    struct unfair_lock *lock = address;
    atomic_store(&lock->held, false);
}

#define UNFAIR_LOCK(lock_name, acquire_function)                                                   \
    {                                                                                              \
        LB_PRIMITIVE_HEADER,                                                                       \
            .name = (lock_name), .summary = "claims an order that it lacks",                       \
            .capabilities = LB_FIFO | LB_SLEEPS, .lock_size = sizeof(struct unfair_lock),          \
            .lock_alignment = _Alignof(struct unfair_lock), .acquire = (acquire_function),         \
            .release = release,                                                                    \
    }

const struct lb_primitive ranked_primitive = UNFAIR_LOCK("ranked", acquire_by_rank);
const struct lb_primitive barging_primitive = UNFAIR_LOCK("barging", acquire_barging);
