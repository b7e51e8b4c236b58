/* pg_stat_statements' recording path: the parameters, the set-up and the descriptor. */
#include "workloads/pgss/local.h"
#include "workloads/pgss/view.h"

#include <urcu/urcu-memb.h>

/* The width of a lock in PostgreSQL's main LWLock array. */
#define OUTER_LOCK_PADDING_BYTES 128

enum {
    PARAM_ENTRIES,
    PARAM_SKEW,
    PARAM_TRACK_PLANNING,
    PARAM_OUTER_LOCK,
    PARAM_READERS,
    PARAM_UPDATE,
    PARAM_FLUSH_INTERVAL,
    PARAM_PENDING,
    PARAM_VERSION,
    PARAM_CAPACITY,
    PARAM_LITERALS,

};

static const struct lb_param params[] = {
    [PARAM_ENTRIES] = {.name = "entries",
                       .summary =
                           "distinct statements; those in the table have an entry and a lock each",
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
                              .summary = "also record the statement's planning",
                              .type = LB_PARAM_CHOICE,
                              .default_text = "off",
                              .choices = LB_OFF_ON},
    [PARAM_OUTER_LOCK] =
        {.name = "outer_lock",
         .summary = "around every look-up: nothing, the table's LWLock, or RCU (threads only)",
         .type = LB_PARAM_CHOICE,
         .default_text = "on",
         .choices = (const char *const[]){"off", "on", "rcu", NULL}},
    [PARAM_READERS] = {.name = "readers",
                       .summary = "extra workers that scan the view without pause",
                       .type = LB_PARAM_INTEGER,
                       .default_text = "0",
                       .minimum = 0,
                       .maximum = 1024},
    [PARAM_UPDATE] = {.name = "update",
                      .summary = "record under the entry's lock, by atomics, locally with flushes, "
                                 "or under the lock with sequence-checked readers",
                      .type = LB_PARAM_CHOICE,
                      .default_text = "lock",
                      .choices =
                          (const char *const[]){"lock", "atomics", "local", "seqlock", NULL}},
    [PARAM_FLUSH_INTERVAL] = {.name = "flush_interval",
                              .summary =
                                  "with update=local, the time between flushes; PostgreSQL's is 1s",
                              .type = LB_PARAM_TIME,
                              .default_text = "1ms",
                              .minimum = 1e3,
                              .maximum = 60e9},
    [PARAM_PENDING] = {.name = "pending",
                       .summary =
                           "with update=local, the unflushed entries that a worker has room for",
                       .type = LB_PARAM_INTEGER,
                       .default_text = "1024",
                       .minimum = 1,
                       .maximum = 1000000},
    [PARAM_VERSION] = {.name = "version",
                       .summary = "the PostgreSQL version whose fields an entry has",
                       .type = LB_PARAM_CHOICE,
                       .default_text = "18",
                       .choices = (const char *const[]){"15", "17", "18", "19", NULL}},
    [PARAM_CAPACITY] = {.name = "capacity",
                        .summary =
                            "entries that the table holds; with more statements, misses evict",
                        .type = LB_PARAM_INTEGER,
                        .default_text = "5000",
                        .minimum = 100,
                        .maximum = 1000000},
    [PARAM_LITERALS] = {.name = "literals",
                        .summary = "the statement has literals, so parsing it also looks it up",
                        .type = LB_PARAM_CHOICE,
                        .default_text = "off",
                        .choices = LB_OFF_ON},
    {.name = NULL},
};

struct shared_layout {
    size_t outer_lock_offset;
    size_t popularity_offset;
    size_t table_offset;
    size_t turnover_offset;
    size_t lock_test_offset;
    size_t total_bytes;
};

static uint32_t setting(const struct lb_trial *trial, size_t param)
{
    return (uint32_t)trial->params[param].integer;
}

static uint32_t at_most_entries(const struct lb_trial *trial, size_t param)
{
    uint32_t entries = setting(trial, PARAM_ENTRIES);
    return entries < setting(trial, param) ? entries : setting(trial, param);
}

static bool evicts(const struct lb_trial *trial)
{
    return setting(trial, PARAM_ENTRIES) > setting(trial, PARAM_CAPACITY);
}

static struct shared_layout lay_out(const struct lb_trial *trial)
{
    uint32_t slots = at_most_entries(trial, PARAM_CAPACITY);
    struct pgss_shape shape = pgss_shape_of(setting(trial, PARAM_VERSION));
    size_t outer_bytes = lb_round_up(trial->outer->primitive->lock_size, OUTER_LOCK_PADDING_BYTES);
    size_t popularity_bytes = setting(trial, PARAM_ENTRIES) * sizeof(struct popularity_column);
    size_t ranking_bytes = evicts(trial) ? slots * sizeof(struct pgss_rank) : 0;
    struct shared_layout layout = {0};
    size_t *total = &layout.total_bytes;

    reserve_region(total, sizeof(struct pgss_shared));
    layout.outer_lock_offset = reserve_region(total, outer_bytes);
    layout.popularity_offset = reserve_region(total, popularity_bytes);
    layout.table_offset =
        reserve_region(total, pgss_table_bytes(slots, shape, trial->lock->primitive));
    layout.turnover_offset = reserve_region(total, sizeof(struct pgss_turnover) + ranking_bytes);
    layout.lock_test_offset = reserve_region(total, sizeof(struct pgss_lock_test));
    return layout;
}

static const char *refuse(const struct lb_trial *trial)
{
    enum pgss_outer outer = setting(trial, PARAM_OUTER_LOCK);
    if (outer == PGSS_OUTER_RCU && !trial->threads)
        return "RCU does not work across processes: liburcu lists its readers in each process's "
               "own memory, so a grace period would not wait for the others; use "
               "--isolation=thread";
    if (outer == PGSS_OUTER_OFF && evicts(trial))
        return "with more entries than capacity, outer_lock=off would let an entry be evicted "
               "while it is in use; raise capacity or use outer_lock=on";
    return NULL;
}

static uint32_t helpers(const struct lb_trial *trial)
{
    return setting(trial, PARAM_READERS);
}

static size_t shared_size(const struct lb_trial *trial)
{
    return lay_out(trial).total_bytes;
}

static size_t worker_state_size(const struct lb_trial *trial)
{
    _Static_assert(sizeof(struct pgss_recorder) >= sizeof(struct pgss_reader), "either must fit");
    bool local = setting(trial, PARAM_UPDATE) == PGSS_UPDATE_LOCAL;
    return sizeof(struct pgss_recorder) +
           (local ? pgss_local_bytes(at_most_entries(trial, PARAM_PENDING)) : 0);
}

static void set_up_recorder(const struct lb_trial *trial, struct pgss_recorder *recorder)
{
    for (enum pgss_phase phase = PGSS_PLAN; phase < PGSS_PHASES; phase++) {
        recorder->samples[phase] = pgss_constant_sample;
        recorder->tallies[phase] = PGSS_EMPTY_TALLY;
    }
    if (setting(trial, PARAM_UPDATE) == PGSS_UPDATE_LOCAL)
        recorder->local = pgss_local_build(recorder + 1, at_most_entries(trial, PARAM_PENDING),
                                           trial->params[PARAM_FLUSH_INTERVAL].integer);
}

static int set_up(const struct lb_trial *trial, struct lb_findings *findings)
{
    struct shared_layout layout = lay_out(trial);
    struct pgss_shared *shared = trial->shared;
    *shared = (struct pgss_shared){
        .statement_count = setting(trial, PARAM_ENTRIES),
        .update = setting(trial, PARAM_UPDATE),
        .version = setting(trial, PARAM_VERSION),
        .outer = setting(trial, PARAM_OUTER_LOCK),
        .literals = setting(trial, PARAM_LITERALS),
        .track_planning = setting(trial, PARAM_TRACK_PLANNING),
        .evicts = evicts(trial),
        .has_readers = trial->helpers > 0,
        .outer_lock = at_offset(shared, layout.outer_lock_offset),
        .popularity = at_offset(shared, layout.popularity_offset),
        .turnover = at_offset(shared, layout.turnover_offset),
        .lock_test = at_offset(shared, layout.lock_test_offset),
    };
    shared->stock = shared->update == PGSS_UPDATE_LOCK && shared->version == PGSS_18 &&
                    !shared->track_planning && !shared->literals;
    shared->turnover->evicted =
        (struct pgss_ledger){.tallies = {PGSS_EMPTY_TALLY, PGSS_EMPTY_TALLY}};
    for (uint32_t worker = 0; worker < trial->workers; worker++)
        set_up_recorder(trial, lb_state_of(trial, worker));

    int error = pgss_table_build(&shared->table, at_offset(shared, layout.table_offset),
                                 at_most_entries(trial, PARAM_CAPACITY),
                                 pgss_shape_of(shared->version), trial->lock);
    if (error)
        return error;
    findings->measure(findings, "entry_stride_bytes", (double)shared->table.entry_stride_bytes);

    error = lb_init_lock(trial->outer, shared->outer_lock);
    if (error)
        return error;
    return popularity_build(shared->popularity, shared->statement_count,
                            trial->params[PARAM_SKEW].real);
}

static bool is_reader(const struct lb_worker *worker)
{
    return worker->index >= worker->trial->workers;
}

static int worker_start(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    if (shared->outer == PGSS_OUTER_RCU)
        urcu_memb_register_thread();
    return 0;
}

static bool step(struct lb_worker *worker)
{
    return is_reader(worker) ? pgss_scan_view(worker) : pgss_run_statement(worker);
}

static void worker_finish(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    if (shared->update == PGSS_UPDATE_LOCAL && !is_reader(worker))
        pgss_local_finish(worker);
    if (shared->outer == PGSS_OUTER_RCU)
        urcu_memb_unregister_thread();
}

const struct lb_workload pgss_workload = {
    LB_WORKLOAD_HEADER,
    .name = "pgss",
    .summary = "record statements as PostgreSQL's pg_stat_statements does",
    .operation = "statement",
    .params = params,
    .default_think_ns = 200,
    .outer_primitive = "lwlock",
    .refuse = refuse,
    .helpers = helpers,
    .shared_size = shared_size,
    .worker_state_size = worker_state_size,
    .set_up = set_up,
    .worker_start = worker_start,
    .step = step,
    .worker_finish = worker_finish,
    .check = pgss_check,
};
