#include "primitives/lwlock/wait_list.h"

#include "primitives/spinlock/spin_delay.h"

#include <errno.h>
#include <string.h>

int lw_init(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    struct lwlock *lwlock = lock;
    atomic_init(&lwlock->state, LW_RELEASE_OK);
    lwlock->waiters = LW_EMPTY_LIST;
    return 0;
}

int lw_worker_start(struct lb_lock_context *context)
{
    struct lw_waiter *self = context->state;
    return sem_init(&self->semaphore, 1, 0) == 0 ? 0 : errno;
}

void lw_lock_list(struct lwlock *lock, struct lb_lock_context *context)
{
    while (atomic_fetch_or(&lock->state, LW_LIST_LOCKED) & LW_LIST_LOCKED) {
        struct spin_delay delay = {0};
        do {
            arch_delay();
            spin_delay_spend(&delay, context);
            /* Only a filter: the atomic OR does the ordering. */
        } while (atomic_load_explicit(&lock->state, memory_order_relaxed) & LW_LIST_LOCKED);
        spin_delay_finish(&delay, context);
    }
}

void lw_unlock_list(struct lwlock *lock)
{
    atomic_fetch_and(&lock->state, ~LW_LIST_LOCKED);
}

static void append(struct lw_list *list, const struct lb_lock_context *context, uint32_t worker)
{
    struct lw_waiter *waiter = lw_waiter_of(context, worker);
    waiter->previous = list->tail;
    waiter->next = LW_NOBODY;
    *(list->tail == LW_NOBODY ? &list->head : &lw_waiter_of(context, list->tail)->next) = worker;
    list->tail = worker;
}

void lw_enqueue(struct lwlock *lock, struct lb_lock_context *context, uint32_t mode)
{
    struct lw_waiter *self = context->state;
    self->mode = mode;
    atomic_store_explicit(&self->status, LW_QUEUED, memory_order_relaxed);
    append(&lock->waiters, context, context->worker);
}

void lw_dequeue(struct lwlock *lock, const struct lb_lock_context *context, uint32_t worker)
{
    struct lw_list *list = &lock->waiters;
    struct lw_waiter *waiter = lw_waiter_of(context, worker);
    uint32_t previous = waiter->previous;
    uint32_t next = waiter->next;
    *(previous == LW_NOBODY ? &list->head : &lw_waiter_of(context, previous)->next) = next;
    *(next == LW_NOBODY ? &list->tail : &lw_waiter_of(context, next)->previous) = previous;
    atomic_store_explicit(&waiter->status, LW_IDLE, memory_order_relaxed);
}

void lw_choose(struct lwlock *lock, const struct lb_lock_context *context, uint32_t worker,
               struct lw_list *chosen)
{
    lw_dequeue(lock, context, worker);
    append(chosen, context, worker);
    atomic_store_explicit(&lw_waiter_of(context, worker)->status, LW_CHOSEN, memory_order_relaxed);
}

void lw_wake(struct lw_list chosen, struct lb_lock_context *context)
{
    for (uint32_t worker = chosen.head; worker != LW_NOBODY;) {
        struct lw_waiter *waiter = lw_waiter_of(context, worker);
        worker = waiter->next; /* after the post, the waiter may reuse its links */
        lb_count(&context->counters->wakeups, 1);
        atomic_store_explicit(&waiter->status, LW_IDLE, memory_order_release);
        sem_post(&waiter->semaphore);
    }
}

void lw_sleep(struct lb_lock_context *context)
{
    struct lw_waiter *self = context->state;
    lb_count(&context->counters->sleeps, 1);
    while (sem_wait(&self->semaphore) != 0)
        if (errno != EINTR)
            context->fail(context, strerror(errno));
    if (atomic_load_explicit(&self->status, memory_order_acquire) != LW_IDLE)
        context->fail(context, "an LWLock waiter was woken without being chosen");
}
