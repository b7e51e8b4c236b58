/* The lines of a result file, without their ends. docs/results.md describes them. */
#ifndef LOCKBENCH_HARNESS_RESULTS_WRITER_H
#define LOCKBENCH_HARNESS_RESULTS_WRITER_H

#include "harness/results/trial_result.h"

/* Where a trial stands in its run. */
struct trial_place {
    const struct cell_identity *identity;
    size_t cell;
    uint32_t round;
    double started_s;
};

/* From a run's context, compare, metric, margin and study, and its first plan. */
const char *header_line(const struct run_record *run, const struct plan_record *plan);
const char *plan_line(const struct plan_record *plan);
const char *trial_line(struct trial_place place, const struct trial_result *result);

#endif
