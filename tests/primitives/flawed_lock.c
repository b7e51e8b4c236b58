/* Waiters sleep on the lock word, and every release wakes them all. */
#include "tests/primitives/flawed_lock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What a holder adds to the word. */
enum { READER = 1, WRITER = 1 << 16, ANY_READER = WRITER - 1, ANY_HOLDER = INT_MAX };

struct worker_state {
    _Atomic uint32_t *latest_lock;
};

static bool has(const struct lb_lock_context *context, enum flaw flaw)
{
    return context->params[0].integer == flaw;
}

static long futex(_Atomic uint32_t *word, const struct lb_lock_context *context, int operation,
                  uint32_t value)
{
    int scope = has(context, FLAW_PRIVATE_FUTEX) ? FUTEX_PRIVATE_FLAG : 0;
    return syscall(SYS_futex, word, operation | scope, value, NULL, NULL, 0);
}

static uint32_t obstacles(const struct lb_lock_context *context, uint32_t mode)
{
    if (has(context, FLAW_NO_EXCLUSION))
        return 0;
    if (mode == WRITER)
        return has(context, FLAW_WRITER_IGNORES_READERS) ? ANY_HOLDER - ANY_READER : ANY_HOLDER;
    if (has(context, FLAW_READERS_IGNORE_WRITER))
        return 0;
    return has(context, FLAW_READERS_EXCLUDE_READERS) ? ANY_HOLDER : ANY_HOLDER - ANY_READER;
}

static bool attempt(_Atomic uint32_t *word, struct lb_lock_context *context, uint32_t mode,
                    uint32_t *seen)
{
    ((struct worker_state *)context->state)->latest_lock = word;
    for (*seen = atomic_load(word); !(*seen & obstacles(context, mode));) {
        if (has(context, FLAW_RACY_ENTRY)) {
            sched_yield();
            atomic_fetch_add(word, mode);
            return true;
        }
        if (atomic_compare_exchange_strong(word, seen, *seen + mode))
            return true;
    }
    return false;
}

/* False if a signal cut the sleep short. */
static bool wait_for_change(_Atomic uint32_t *word, struct lb_lock_context *context, uint32_t seen)
{
    if (has(context, FLAW_CRASHES))
        abort();
    if (has(context, FLAW_GIVES_UP))
        context->fail(context, "out of patience");
    if (has(context, FLAW_SPINS_UNCOUNTED))
        return true;
    lb_count(&context->counters->sleeps, !has(context, FLAW_SLEEPS_UNCOUNTED));
    return futex(word, context, FUTEX_WAIT, seen) == 0 || errno != EINTR;
}

static void enter(_Atomic uint32_t *word, struct lb_lock_context *context, uint32_t mode)
{
    uint32_t seen = 0;
    if (attempt(word, context, mode, &seen)) {
        lb_count(&context->counters->contended, has(context, FLAW_CONTENDED_ALWAYS_COUNTED));
        return;
    }
    lb_count(&context->counters->contended, !has(context, FLAW_CONTENDED_UNCOUNTED));
    do {
        bool interrupted = !wait_for_change(word, context, seen);
        if (interrupted && has(context, FLAW_SIGNAL_ADMITS)) {
            atomic_fetch_add(word, mode);
            return;
        }
        if (interrupted && has(context, FLAW_SIGNAL_LOSES_WAITER))
            for (;;)
                pause();
    } while (!attempt(word, context, mode, &seen));
}

static void leave(_Atomic uint32_t *word, struct lb_lock_context *context, uint32_t mode)
{
    if (has(context, FLAW_RELEASES_LATEST_LOCK))
        word = ((struct worker_state *)context->state)->latest_lock;
    atomic_fetch_sub(word, mode);
    if (has(context, FLAW_WAKES_NOBODY))
        return;
    lb_count(&context->counters->wakeups, !has(context, FLAW_WAKEUPS_UNCOUNTED));
    futex(word, context, FUTEX_WAKE, INT_MAX);
}

static int init(void *lock, const struct lb_lock_context *context)
{
    (void)lock;
    return has(context, FLAW_INIT_FAILS) ? ENOTSUP : 0;
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    enter(lock, context, WRITER);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    leave(lock, context, WRITER);
}

static void acquire_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    enter(lock, context, READER);
}

static void release_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    leave(lock, context, READER);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (has(context, FLAW_TRY_WAITS)) {
        acquire(lock, context, node);
        return true;
    }
    if (has(context, FLAW_TRY_ALWAYS_FAILS))
        return false;
    if (has(context, FLAW_TRY_TAKES_NOTHING))
        return true;
    uint32_t seen = 0;
    return attempt(lock, context, WRITER, &seen) || has(context, FLAW_TRY_ALWAYS_SUCCEEDS);
}

const struct lb_primitive flawed_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "flawed",
    .summary = "a reader-writer lock with a chosen flaw",
    .capabilities = LB_SHARED_MODE | LB_TRY | LB_SLEEPS | LB_COUNTS_ALL,
    .lock_size = sizeof(uint32_t),
    .lock_alignment = sizeof(uint32_t),
    .worker_state_size = sizeof(struct worker_state),
    .params =
        (const struct lb_param[]){
            {"flaw", "an enum flaw", LB_PARAM_INTEGER, "0", FLAW_NONE, FLAW_COUNT - 1, NULL},
            {0},
        },
    .init = init,
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .acquire_shared = acquire_shared,
    .release_shared = release_shared,
};
