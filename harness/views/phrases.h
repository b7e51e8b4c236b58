/* Wording that several sections and views share. */
#ifndef LOCKBENCH_HARNESS_VIEWS_PHRASES_H
#define LOCKBENCH_HARNESS_VIEWS_PHRASES_H

#include "harness/analysis/sweep.h"

/* "throughput", "p99 wait" */
const char *metric_phrase(enum metric metric);
/* "12.3 M", "1.50 us" */
const char *metric_figure(enum metric metric, double value);
/* "0.981-1.012" */
const char *interval_phrase(const struct estimate *estimate);
/* "1.23 times (pgss, 2 workers)", with a warning if the row is unverified or unfair. */
const char *ratio_and_place(const struct comparison *comparison);
/* "faster in 2 of 6 settings and slower in 4" */
const char *standing_phrase(const struct standing *standing);
/* "pause (tas-isb, ttas-isb); none (futex)" */
const char *delay_instructions_phrase(const struct run_record *run);
/* A sentence, or NULL for a complete run. */
const char *incompleteness(const struct run_record *run);

#endif
