/* What a source makes of one trial. What it cannot measure stays as trial_result_empty has it. */
#ifndef LOCKBENCH_HARNESS_RESULTS_TRIAL_RESULT_H
#define LOCKBENCH_HARNESS_RESULTS_TRIAL_RESULT_H

#include "harness/results/records.h"
#include "harness/support/histogram.h"

struct trial_result {
    enum trial_status status;
    const char *message; /* unless it is ok */
    double tallies[TALLY_COUNT];
    const uint64_t *worker_operations; /* for each of the cell's workers, or NULL */
    const struct histogram *waits;
    const struct histogram *operation_times;
    const char *cpus;
    double transfer_before_ns;
    double transfer_after_ns;
    double score;       /* a program's own figure */
    double spin_budget; /* passed on to the cell's next trial */
    const char *delay_instruction;
    struct named_values measures;     /* shown, as means, for the cell */
    struct named_values wait_samples; /* counts: "all", and by "TYPE:EVENT" */
    struct named_values details;      /* only saved, as further keys of the trial */
};

struct trial_result trial_result_empty(void);
/* A worse status replaces a better one; among equals the first message stays. */
void trial_result_note(struct trial_result *result, enum trial_status status, const char *message);

#endif
