/* A plugin with two yardsticks for the harness: a second build of ttas-isb, and a loop inlined by
 * hand. */
#include "primitives/spinlock/spinlock.h"
#include "workloads/workload.h"

#include <string.h>

SPINLOCK_VARIANT(twin, SPINLOCK_TTAS, arch_delay, .name = "ttas-isb-twin",
                 .summary = "ttas-isb, built a second time", .delay_instruction = ARCH_DELAY_NAME);

/* The layout of `short`. */
struct cell {
    spinlock lock;
    volatile uint64_t counter;
};

static inline void increment(struct cell *cell, struct lb_lock_context *context)
{
    if (__builtin_expect(!spinlock_exchange(&cell->lock), 0))
        twin_wait(&cell->lock, context);
    cell->counter = cell->counter + 1;
    spinlock_unlock(&cell->lock);
}

static bool step(struct lb_worker *worker)
{
    increment(worker->shared, worker->lock.context);
    return true;
}

/* It keeps its count in a register, as a loop written without a harness would. */
static bool repeat(struct lb_worker *worker, struct lb_stretch stretch)
{
    struct cell *cell = worker->shared;
    struct lb_lock_context *context = worker->lock.context;
    uint64_t operations = 0;
    /* Only a signal to stop, which orders nothing. */
    for (; atomic_load_explicit(stretch.phase, memory_order_relaxed) == stretch.current;
         operations++)
        increment(cell, context);
    lb_count(stretch.operations, operations);
    return false;
}

static const char *refuse(const struct lb_trial *trial)
{
    return strcmp(trial->lock->primitive->name, "ttas-isb") == 0 ? NULL : "its lock is ttas-isb";
}

static size_t cell_size(const struct lb_trial *trial)
{
    (void)trial;
    return sizeof(struct cell);
}

static int set_up(const struct lb_trial *trial, struct lb_findings *findings)
{
    (void)trial, (void)findings;
    return 0;
}

static void check(const struct lb_trial *trial, const uint64_t *operations,
                  struct lb_findings *findings)
{
    uint64_t missing = ((const struct cell *)trial->shared)->counter;
    for (uint32_t worker = 0; worker < trial->workers; worker++)
        missing -= operations[worker];
    if (missing != 0)
        findings->violation(findings, "the counter does not match the operations");
}

static const struct lb_workload inlined_workload = {
    LB_WORKLOAD_HEADER,
    .name = "inlined",
    .summary = "short and ttas-isb as one loop, with no calls",
    .operation = "critical section",
    .refuse = refuse,
    .shared_size = cell_size,
    .worker_state_size = cell_size,
    .set_up = set_up,
    .step = step,
    .check = check,
    .repeat = repeat,
};

LB_EXPORT_PRIMITIVES(&twin_primitive);
LB_EXPORT_WORKLOADS(&inlined_workload);
