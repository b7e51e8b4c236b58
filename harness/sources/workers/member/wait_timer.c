#include "harness/sources/workers/member/wait_timer.h"

#include "harness/host/clock.h"

static void time_wait(struct member *member, lb_lock_operation *acquire, void *lock,
                      struct lb_node *node)
{
    struct wait_log *log = member->wait_log;
    wait_log_flush(log);
    int64_t start_ns = lb_now_ns();
    log->open_since_ns = start_ns;
    acquire(lock, &member->lock_context.context, node);
    log->pending_ns = (uint64_t)elapsed_ns(start_ns);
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

static void do_nothing(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)lock, (void)context, (void)node;
}

static bool succeed(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)lock, (void)context, (void)node;
    return true;
}

/* The lock's word adds up the time for which it was held. */
const struct lb_primitive unshared_lock = {
    LB_PRIMITIVE_HEADER,
    .name = "unshared",
    .capabilities = LB_SHARED_MODE | LB_TRY,
    .lock_size = sizeof(int64_t),
    .lock_alignment = sizeof(int64_t),
    .acquire = do_nothing,
    .release = do_nothing,
    .try_acquire = succeed,
    .acquire_shared = do_nothing,
    .release_shared = do_nothing,
};

LB_INLINE_LOOP(unshared_lock);

/* The start is put later by one and a half readings of the clock, so that a hold is never
 * overstated. */
static void begin_hold(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)lock, (void)context;
    int64_t first_ns = lb_now_ns();
    int64_t second_ns = lb_now_ns();
    *(int64_t *)node->bytes = second_ns + 3 * (second_ns - first_ns) / 2;
}

static void end_hold(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    int64_t *start_ns = (int64_t *)node->bytes;
    int64_t held_ns = *start_ns ? lb_now_ns() - *start_ns : 0;
    struct member *member = member_of(context);
    *start_ns = 0;
    if (member->phase != PHASE_WAITS)
        return;
    int64_t total_ns = *(int64_t *)lock += held_ns;
    if (total_ns > member->wait_log->busiest_hold_ns)
        member->wait_log->busiest_hold_ns = total_ns;
}

bool time_step(struct member *member, bool (*step)(struct lb_worker *worker))
{
    struct wait_log *log = member->wait_log;
    int64_t start_ns = lb_now_ns();
    log->operation_since_ns = start_ns;
    bool completed = step(&member->worker);
    int64_t taken_ns = elapsed_ns(start_ns);
    log->operation_since_ns = 0;
    /* Orders nothing, as above. */
    if (completed &&
        atomic_load_explicit(&member->arena->control->phase, memory_order_relaxed) >= PHASE_WAITS)
        histogram_add(&log->operations, (uint64_t)taken_ns);
    return completed;
}

void wait_timer_start(struct member *member)
{
    member->timing = true;
    if (member->arena->spec->unshared) {
        member->worker.lock.acquire = begin_hold;
        member->worker.lock.release = end_hold;
        return;
    }
    member->worker.lock.acquire = timed_acquire;
    member->worker.lock.acquire_shared = timed_acquire_shared;
}

void wait_timer_stop(struct member *member)
{
    member->timing = false;
    member->worker.lock = member->untimed_lock;
}
