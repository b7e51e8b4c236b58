/* What the coordinator sees of one trial, and the record that it makes of that. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_OBSERVATIONS_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_OBSERVATIONS_H

#include "harness/results/records.h"
#include "harness/sources/workers/member/arena.h"

/* Running totals, read member by member while the load goes on. */
struct sample {
    double operations;
    double cpu_ns;
    double competitor_cpu_ns;
    double acquisitions;
    double contended;
    double spins;
    double sleeps;
    double wakeups;
};

struct observations {
    struct lb_findings findings; /* first, so that its callbacks can cast their argument */
    enum trial_status status;
    struct error message;
    json_t *measures;
    int64_t opened_ns; /* the measured window; closed_ns is 0 if it never closed */
    int64_t closed_ns;
    int64_t ended_ns; /* until when a member that never finished is known to have waited */
    struct sample at_opening;
    struct sample at_closing;
    double transfer_before_ns;
    double transfer_after_ns;
    double steal_ns;
    double throttled_ns;
    double host_busy_ns; /* over the whole trial, as is the next */
    double own_busy_ns;
};

void observations_begin(struct observations *seen);
/* A worse status replaces a better one; among equals the first message stays. */
void observations_note(struct observations *seen, enum trial_status status, const char *message);
struct sample sample_members(const struct arena *arena);

/* Once the members are gone: runs the workload's check, and adds the trial's keys to a record. */
void observations_check(struct observations *seen, const struct arena *arena);
void observations_record(const struct observations *seen, const struct arena *arena,
                         json_t *record);
void observations_end(struct observations *seen);

#endif
