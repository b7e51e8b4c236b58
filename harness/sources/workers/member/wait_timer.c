#include "harness/sources/workers/member/wait_timer.h"

static void time_wait(struct member *member, lb_lock_operation *acquire, void *lock,
                      struct lb_node *node)
{
    struct wait_log *log = member->wait_log;
    wait_log_flush(log);
    int64_t start_ns = lb_now_ns();
    log->open_since_ns = start_ns;
    acquire(lock, &member->lock_context.context, node);
    log->pending_ns = (uint64_t)(lb_now_ns() - start_ns);
    /* Orders nothing: a stale phase only moves the window's edge by one wait. */
    uint32_t phase = atomic_load_explicit(&member->arena->control->phase, memory_order_relaxed);
    log->has_pending = phase >= PHASE_WAITS;
    log->outlasted_window += phase > PHASE_WAITS;
    log->open_since_ns = 0;
}

static void timed_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct member *member = member_of(context);
    time_wait(member, member->untimed_lock.acquire, lock, node);
}

static void timed_acquire_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct member *member = member_of(context);
    time_wait(member, member->untimed_lock.acquire_shared, lock, node);
}

void wait_timer_start(struct member *member)
{
    member->worker.lock.acquire = timed_acquire;
    member->worker.lock.acquire_shared = timed_acquire_shared;
}

void wait_timer_stop(struct member *member)
{
    member->worker.lock = member->untimed_lock;
}
