/*
 * An example workload, to copy: workers deposit random amounts in accounts, each with its own lock.
 *
 * Its invariant is that the balances add up to what the workers say that they deposited. Choose one
 * that a missing lock breaks, and see that it does with --primitive=none. workloads/workload.h
 * describes the rest of the interface.
 */
#include <workloads/workload.h>

#include <inttypes.h>

enum { PARAM_ACCOUNTS };

static const struct lb_param params[] = {
    [PARAM_ACCOUNTS] = {.name = "accounts",
                        .summary = "accounts; each deposit picks one at random",
                        .type = LB_PARAM_INTEGER,
                        .default_text = "2",
                        .minimum = 1,
                        .maximum = 100000},
    {.name = NULL},
};

/* One for each worker, in shared memory, so that check can read it afterwards. */
struct depositor {
    uint64_t deposited;
};

static size_t account_count(const struct lb_trial *trial)
{
    return (size_t)trial->params[PARAM_ACCOUNTS].integer;
}

/* An account is a lock and then a balance. The lock's size is known only at run time. */
static size_t balance_offset(const struct lb_trial *trial)
{
    return lb_round_up(trial->lock->primitive->lock_size, sizeof(uint64_t));
}

/* The spacing keeps accounts off one another's cache lines, and suits any lock's alignment. */
static size_t account_bytes(const struct lb_trial *trial)
{
    return lb_round_up(balance_offset(trial) + sizeof(uint64_t), LB_SLOT_SPACING);
}

static void *lock_of(const struct lb_trial *trial, size_t account)
{
    return (char *)trial->shared + account * account_bytes(trial);
}

static uint64_t *balance_of(const struct lb_trial *trial, size_t account)
{
    return (uint64_t *)((char *)lock_of(trial, account) + balance_offset(trial));
}

static size_t shared_size(const struct lb_trial *trial)
{
    return account_count(trial) * account_bytes(trial);
}

static size_t worker_state_size(const struct lb_trial *trial)
{
    (void)trial;
    return sizeof(struct depositor);
}

/* Runs once for each trial, on zeroed memory, before there are any workers. */
static int set_up(const struct lb_trial *trial, struct lb_findings *findings)
{
    (void)findings;
    int cause = 0;
    for (size_t account = 0; account < account_count(trial) && cause == 0; account++)
        cause = lb_init_lock(trial->lock, lock_of(trial, account));
    return cause;
}

/* One operation. The harness owns the loop around it, the clock and the think time. */
static bool step(struct lb_worker *worker)
{
    size_t account = lb_random(&worker->random) % account_count(worker->trial);
    uint64_t amount = 1 + lb_random(&worker->random) % 100;
    void *lock = lock_of(worker->trial, account);
    volatile uint64_t *balance = balance_of(worker->trial, account);

    lb_acquire(&worker->lock, lock, 0); /* 0: this worker holds no other lock */
    uint64_t before = *balance;
    lb_hold(worker); /* --hold and the disturbances happen here */
    *balance = before + amount;
    lb_release(&worker->lock, lock, 0);

    struct depositor *self = worker->state;
    self->deposited += amount;
    return true;
}

/* Runs after the workers have ended. A violation fails the trial, and the run exits with 3. */
static void check(const struct lb_trial *trial, const uint64_t *operations,
                  struct lb_findings *findings)
{
    uint64_t deposits = 0;
    uint64_t deposited = 0;
    uint64_t total = 0;
    for (uint32_t worker = 0; worker < trial->workers; worker++) {
        const struct depositor *depositor = lb_state_of(trial, worker);
        deposited += depositor->deposited;
        deposits += operations[worker];
    }
    for (size_t account = 0; account < account_count(trial); account++)
        total += *balance_of(trial, account);
    if (total != deposited)
        findings->violation(findings, "%" PRIu64 " was deposited, but the accounts hold %" PRIu64,
                            deposited, total);
    /* Any other figure can be saved with the trial, and appears in reports. */
    if (deposits > 0)
        findings->measure(findings, "units_per_deposit", (double)deposited / (double)deposits);
}

static const struct lb_workload example_workload = {
    LB_WORKLOAD_HEADER,
    .name = "example-bank",
    .summary = "deposits in accounts that each have a lock",
    .operation = "deposit",
    .params = params,
    .shared_size = shared_size,
    .worker_state_size = worker_state_size,
    .set_up = set_up,
    .step = step,
    .check = check,
};

LB_EXPORT_WORKLOADS(&example_workload);
