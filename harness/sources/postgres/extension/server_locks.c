/*
 * The server's own locks as primitives, and the SQL function through which a backend gets its job.
 *
 * The harness carries this file as text and compiles it for each installation, because the
 * spinlock's fast path is inline code from that installation's headers.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "storage/lwlock.h"
#include "storage/s_lock.h"
#include "storage/spin.h"

#include "harness/sources/postgres/extension/serve.h"
#include "primitives/postgres.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

PG_MODULE_MAGIC;

/* The server's spin budget is carried from trial to trial, just as the models' is. */
static int adopt_spin_budget(struct lb_lock_context *context)
{
    set_spins_per_delay(*context->spin_budget);
    return 0;
}

/*
 * The server shows its budget only blended with an estimate, as (15 * estimate + budget) / 16. Over
 * the estimates 0 to 15 every remainder occurs once, so the blends add up to the budget plus 105.
 */
static void report_spin_budget(struct lb_lock_context *context)
{
    int32_t sum = 0;
    for (int estimate = 0; estimate < 16; estimate++)
        sum += update_spins_per_delay(estimate);
    *context->spin_budget = sum - 105;
}

static int spinlock_init(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    SpinLockInit((slock_t *)lock);
    return 0;
}

static void spinlock_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    SpinLockAcquire((slock_t *)lock);
}

static void spinlock_release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    SpinLockRelease((slock_t *)lock);
}

/* A tranche only names the wait, and the way to get a new one differs between versions. */
static int lwlock_init(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    LWLockInitialize(lock, LWTRANCHE_BUFFER_MAPPING);
    return 0;
}

static void lwlock_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    LWLockAcquire(lock, LW_EXCLUSIVE);
}

static void lwlock_acquire_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    LWLockAcquire(lock, LW_SHARED);
}

static bool lwlock_try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return LWLockConditionalAcquire(lock, LW_EXCLUSIVE);
}

static void lwlock_release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    LWLockRelease(lock);
}

#define SERVER_LOCK(type)                                                                          \
    .lock_size = sizeof(type), .lock_alignment = _Alignof(type),                                   \
    .worker_start = adopt_spin_budget, .worker_finish = report_spin_budget

static const struct lb_primitive server_spinlock = {
    POSTGRES_SPINLOCK,           SERVER_LOCK(slock_t),        .init = spinlock_init,
    .acquire = spinlock_acquire, .release = spinlock_release,
};

static const struct lb_primitive server_lwlock = {
    POSTGRES_LWLOCK,
    SERVER_LOCK(LWLock),
    .init = lwlock_init,
    .acquire = lwlock_acquire,
    .release = lwlock_release,
    .try_acquire = lwlock_try_acquire,
    .acquire_shared = lwlock_acquire_shared,
    .release_shared = lwlock_release,
};

PG_FUNCTION_INFO_V1(lockbench_job);

Datum lockbench_job(PG_FUNCTION_ARGS)
{
    static const struct lb_primitive *const locks[] = {&server_spinlock, &server_lwlock, NULL};
    /* A member never reaches the places where a backend would notice that its server has died. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != PostmasterPid)
        elog(FATAL, "the server has died");
    const char *failure = lockbench_serve(PG_GETARG_INT32(0), locks);
    if (failure)
        elog(ERROR, "%s", failure);
    PG_RETURN_VOID();
}
