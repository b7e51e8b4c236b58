/* Readers of the pg_stat_statements view, and what each design costs them. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_VIEW_H
#define LOCKBENCH_WORKLOADS_PGSS_VIEW_H

#include "workloads/pgss/pgss.h"

struct pgss_staleness {
    uint64_t due_at_read; /* the entries_read at which to probe next */
    uint64_t probes;
    uint64_t missing_calls; /* summed over the probes */
    /* The watched statement's completed calls, and the time, at the first probe and the last. */
    uint64_t first_calls, last_calls;
    int64_t first_ns, last_ns;
};

struct pgss_reader {
    uint64_t entries_read;
    uint64_t torn_reads;
    uint64_t retries;
    struct pgss_staleness staleness;
};

/* Copies the counters as the design's readers do, adding to *retries. False if the stop came first.
 */
bool pgss_copy_entry(struct lb_worker *worker, struct pgss_entry *entry, struct pgss_counters *copy,
                     uint64_t *retries);

/* The step of a helper, whose state is a pgss_reader. False if the stop cut the scan short. */
bool pgss_scan_view(struct lb_worker *worker);

void pgss_check_readers(const struct lb_trial *trial, struct lb_findings *findings);

/* Call it from inside the table, before each read. */
void pgss_probe_staleness_if_due(struct lb_worker *worker);

void pgss_measure_staleness(const struct lb_trial *trial, struct lb_findings *findings);

#endif
