/*
 * update=local: a worker records into pending entries of its own, and from time to time merges
 * them into the table under the entries' locks, by the rules of PostgreSQL's cumulative statistics.
 */
#ifndef LOCKBENCH_WORKLOADS_PGSS_LOCAL_H
#define LOCKBENCH_WORKLOADS_PGSS_LOCAL_H

#include "workloads/pgss/pgss.h"

struct pgss_pending {
    struct pgss_key key;
    uint32_t bucket; /* the one that names it */
    struct pgss_counters counters;
};

/* In a worker's state, behind its recorder. Nobody else touches it during the trial. */
struct pgss_local {
    uint32_t room;
    uint32_t count;
    uint32_t bucket_mask;
    uint32_t statements_until_clock;
    uint32_t statements_per_clock;
    int64_t interval_ns;
    int64_t clock_ns;      /* the last reading */
    int64_t flushed_ns;    /* the last timed flush */
    int64_t held_since_ns; /* the first of the flushes that have left something behind, or 0 */
    uint64_t flushes;
    uint32_t *buckets; /* open addressing; each has an index into pending plus one, or zero */
    struct pgss_pending pending[];
};

/* Flushes are too rare to meet by chance, so two workers meet on purpose as they finish. */
struct pgss_lock_test {
    _Atomic uint32_t finishers;
    uint32_t passes; /* guarded by the first slot's lock */
};

size_t pgss_local_bytes(uint32_t room);
struct pgss_local *pgss_local_build(void *zeroed_memory, uint32_t room, int64_t interval_ns);

/* The worker's pending counters for this key. If there is no room, it first forces a flush. */
struct pgss_counters *pgss_pending_counters(struct lb_worker *worker, const struct pgss_key *key);

/* Call it after each statement. */
void pgss_flush_if_due(struct lb_worker *worker);

void pgss_local_finish(struct lb_worker *worker);

/* For every design, so that all have the same measures. */
void pgss_check_flushes(const struct lb_trial *trial, struct lb_findings *findings);

#endif
