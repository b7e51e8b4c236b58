/* What the files of the pgss workload share: its memory, and the jobs that its descriptor names. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_PGSS_H
#define LOCKBENCH_WORKLOADS_PGSS_PGSS_H

#include "workloads/pgss/hash_table.h"
#include "workloads/pgss/popularity.h"
#include "workloads/pgss/sample.h"

/* In the order of their parameters' choices. */
enum pgss_update { PGSS_UPDATE_LOCK, PGSS_UPDATE_ATOMICS, PGSS_UPDATE_LOCAL, PGSS_UPDATE_SEQLOCK };
enum pgss_outer { PGSS_OUTER_OFF, PGSS_OUTER_LOCK, PGSS_OUTER_RCU };

/* The most popular statement, on which readers measure staleness. */
#define PGSS_WATCHED_STATEMENT 0

/* At the start of shared memory, on lines of its own. Only set_up writes it. */
struct pgss_shared {
    uint32_t statement_count;
    enum pgss_update update;
    enum pgss_version version;
    enum pgss_outer outer;
    bool literals;
    bool track_planning;
    bool evicts;
    bool has_readers;
    bool stock;       /* update=lock, version=18 and track_planning=off */
    void *outer_lock; /* under RCU, only those who insert take it */
    struct popularity_column *popularity;
    struct pgss_table table;
    struct pgss_turnover *turnover;
    struct pgss_lock_test *lock_test;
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

/* What a set of entries has recorded, in a form that can be compared with the workers' tallies. */
struct pgss_ledger {
    uint64_t calls[PGSS_PHASES];
    struct pgss_tally tallies[PGSS_PHASES];
};

struct pgss_rank {
    double usage;
    uint32_t slot;
};

/* Written under the outer lock, held exclusively. */
struct pgss_turnover {
    uint64_t insertions;
    uint64_t evictions;
    struct pgss_ledger evicted;
    uint64_t evicted_watched_calls;
    uint32_t free_slots;        /* they are the first in the ranking */
    struct pgss_rank ranking[]; /* every slot, least used first, as of the last eviction */
};

struct pgss_recorder {
    struct pgss_sample samples[PGSS_PHASES];
    struct pgss_tally tallies[PGSS_PHASES];
    _Atomic uint64_t watched_calls; /* completed executions; counted only if there are readers */
    struct pgss_local *local;       /* only with update=local */
    bool reported;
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

/* For an entry that nobody is changing, as is the next. */
void pgss_add_to_ledger(struct pgss_ledger *ledger, const struct pgss_entry *entry);

/* As pgss_inconsistency, on the row that the view would show. */
const char *pgss_entry_inconsistency(const struct pgss_shared *shared,
                                     const struct pgss_entry *entry);

/* The same for a private copy of the counters, which it turns into that row. */
const char *pgss_copy_inconsistency(const struct pgss_shared *shared, struct pgss_counters *copy);

/* The step of a worker, whose state is a pgss_recorder. */
bool pgss_run_statement(struct lb_worker *worker);

void pgss_check(const struct lb_trial *trial, const uint64_t *operations,
                struct lb_findings *findings);

#endif
