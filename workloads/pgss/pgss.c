/* pg_stat_statements' recording path: the parameters, the set-up and the descriptor. */
#include "workloads/pgss/pgss.h"

/* The width of a lock in PostgreSQL's main LWLock array. */
#define OUTER_LOCK_PADDING_BYTES 128

enum { PARAM_ENTRIES, PARAM_SKEW, PARAM_TRACK_PLANNING, PARAM_OUTER_LOCK, PARAM_READERS };

static const struct lb_param params[] = {
    [PARAM_ENTRIES] = {.name = "entries",
                       .summary = "distinct statements, each with its own entry and lock",
                       .type = LB_PARAM_INTEGER,
                       .default_text = "1",
                       .minimum = 1,
                       .maximum = 1000000},
    [PARAM_SKEW] = {.name = "skew",
                    .summary = "Zipf exponent of the statements' popularity; 0 is uniform",
                    .type = LB_PARAM_REAL,
                    .default_text = "1",
                    .minimum = 0,
                    .maximum = 10},
    [PARAM_TRACK_PLANNING] = {.name = "track_planning",
                              .summary = "also look the statement up and record its planning",
                              .type = LB_PARAM_CHOICE,
                              .default_text = "off",
                              .choices = LB_OFF_ON},
    [PARAM_OUTER_LOCK] = {.name = "outer_lock",
                          .summary = "take the table's LWLock, shared, around every look-up",
                          .type = LB_PARAM_CHOICE,
                          .default_text = "on",
                          .choices = LB_OFF_ON},
    [PARAM_READERS] = {.name = "readers",
                       .summary = "extra workers that scan the view without pause",
                       .type = LB_PARAM_INTEGER,
                       .default_text = "0",
                       .minimum = 0,
                       .maximum = 1024},
    {.name = NULL},
};

struct shared_layout {
    size_t outer_lock_offset;
    size_t popularity_offset;
    size_t table_offset;
    size_t total_bytes;
};

static uint32_t entry_count(const struct lb_trial *trial)
{
    return (uint32_t)trial->params[PARAM_ENTRIES].integer;
}

static struct shared_layout lay_out(const struct lb_trial *trial)
{
    uint32_t entries = entry_count(trial);
    size_t outer_bytes = lb_round_up(trial->outer->primitive->lock_size, OUTER_LOCK_PADDING_BYTES);
    struct shared_layout layout = {0};
    size_t *total = &layout.total_bytes;

    reserve_region(total, sizeof(struct pgss_shared));
    layout.outer_lock_offset = reserve_region(total, outer_bytes);
    layout.popularity_offset = reserve_region(total, entries * sizeof(struct popularity_column));
    layout.table_offset = reserve_region(total, pgss_table_bytes(entries, trial->lock->primitive));
    return layout;
}

static uint32_t helpers(const struct lb_trial *trial)
{
    return (uint32_t)trial->params[PARAM_READERS].integer;
}

static size_t shared_size(const struct lb_trial *trial)
{
    return lay_out(trial).total_bytes;
}

static size_t worker_state_size(const struct lb_trial *trial)
{
    _Static_assert(sizeof(struct pgss_recorder) >= sizeof(struct pgss_reader), "either must fit");
    (void)trial;
    return sizeof(struct pgss_recorder);
}

static int set_up(const struct lb_trial *trial, struct lb_findings *findings)
{
    struct shared_layout layout = lay_out(trial);
    struct pgss_shared *shared = trial->shared;
    shared->track_planning = trial->params[PARAM_TRACK_PLANNING].integer;
    shared->popularity = at_offset(shared, layout.popularity_offset);

    int error = pgss_table_build(&shared->table, at_offset(shared, layout.table_offset),
                                 entry_count(trial), trial->lock);
    if (error)
        return error;
    findings->measure(findings, "entry_stride_bytes", (double)shared->table.entry_stride_bytes);

    if (trial->params[PARAM_OUTER_LOCK].integer) {
        shared->outer_lock = at_offset(shared, layout.outer_lock_offset);
        error = lb_init_lock(trial->outer, shared->outer_lock);
        if (error)
            return error;
    }
    return popularity_build(shared->popularity, entry_count(trial), trial->params[PARAM_SKEW].real);
}

static bool is_reader(const struct lb_worker *worker)
{
    return worker->index >= worker->trial->workers;
}

static int worker_start(struct lb_worker *worker)
{
    if (!is_reader(worker))
        pgss_start_recorder(worker->state);
    return 0;
}

static bool step(struct lb_worker *worker)
{
    return is_reader(worker) ? pgss_scan_view(worker) : pgss_run_statement(worker);
}

const struct lb_workload pgss_workload = {
    LB_WORKLOAD_HEADER,
    .name = "pgss",
    .summary = "record statements as PostgreSQL 18's pg_stat_statements does",
    .operation = "statement",
    .params = params,
    .default_think_ns = 200,
    .outer_primitive = "lwlock",
    .helpers = helpers,
    .shared_size = shared_size,
    .worker_state_size = worker_state_size,
    .set_up = set_up,
    .worker_start = worker_start,
    .step = step,
    .check = pgss_check,
};
