/* The rates of real statements that a study's part "pgbench" measured, by server and mode. */
#ifndef LOCKBENCH_HARNESS_RESULTS_STATEMENT_RATES_H
#define LOCKBENCH_HARNESS_RESULTS_STATEMENT_RATES_H

#include "harness/results/records.h"

#define STATEMENTS_PART "pgbench"

/* Fills the study's `pgbench` from the run's trials, if they have any. */
void find_statement_rates(const struct run_record *run, struct study_record *study);

#endif
