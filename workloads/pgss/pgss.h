/* What the files of the pgss workload share: its memory, and the jobs that its descriptor names. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_PGSS_H
#define LOCKBENCH_WORKLOADS_PGSS_PGSS_H

#include "workloads/pgss/hash_table.h"
#include "workloads/pgss/popularity.h"
#include "workloads/pgss/sample.h"

/* At the start of shared memory, on lines of its own. Only set_up writes it. */
struct pgss_shared {
    struct pgss_table table;
    struct popularity_column *popularity;
    void *outer_lock; /* NULL when it is switched off */
    bool track_planning;
};

/*
 * Sums over the recordings of one phase. Each term is multiplied by an odd number peculiar to its
 * entry, modulo 2^64. That stands in for a tally of each entry in each worker, which would not fit
 * in memory: an error in one entry always shows, and errors in several cancel only by accident.
 */
struct pgss_tally {
    uint64_t weighted_calls;
    uint64_t weighted_ticks;
    uint64_t weighted_squares;
    double min_ms;
    double max_ms;
};

struct pgss_recorder {
    struct pgss_sample samples[PGSS_PHASES];
    struct pgss_tally tallies[PGSS_PHASES];
    bool reported;
};

struct pgss_reader {
    uint64_t entries_read;
    uint64_t torn_reads;
};

#define PGSS_EMPTY_TALLY ((struct pgss_tally){.min_ms = __builtin_inf()})

static inline uint64_t pgss_weight_of(const struct pgss_key *key)
{
    return key->query | 1;
}

static inline void pgss_tally_extremes(struct pgss_tally *tally, double min_ms, double max_ms)
{
    if (min_ms < tally->min_ms)
        tally->min_ms = min_ms;
    if (max_ms > tally->max_ms)
        tally->max_ms = max_ms;
}

static inline void pgss_enter_table(struct lb_worker *worker, const struct pgss_shared *shared)
{
    if (shared->outer_lock)
        lb_acquire_shared(&worker->outer, shared->outer_lock, 0);
}

static inline void pgss_leave_table(struct lb_worker *worker, const struct pgss_shared *shared)
{
    if (shared->outer_lock)
        lb_release_shared(&worker->outer, shared->outer_lock, 0);
}

void pgss_start_recorder(struct pgss_recorder *recorder);

/* The step of a worker, whose state is a pgss_recorder. */
bool pgss_run_statement(struct lb_worker *worker);

/* The step of a helper, whose state is a pgss_reader. False if the stop cut the scan short. */
bool pgss_scan_view(struct lb_worker *worker);

void pgss_check(const struct lb_trial *trial, const uint64_t *operations,
                struct lb_findings *findings);

#endif
