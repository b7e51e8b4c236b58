/* Wording that several sections and views share. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_PHRASES_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_PHRASES_H

#include "harness/analysis/sweep.h"

/* For a clause that may have been written as a sentence. */
const char *without_full_stop(const char *text);
/* "12.3 M", "1.50 us" */
const char *metric_figure(const struct metric *metric, double value);
/* The cell's figure by the metric; a throughput of 0 if every trial collapsed. */
const char *cell_figure(const struct cell_summary *cell, const struct metric *metric);
/* By how much the better of two is ahead: "38%", "2.4 times". */
const char *lead_phrase(double advantage, const struct metric *metric);
/* "0.981-1.012" */
const char *interval_phrase(const struct estimate *estimate);
/* "1.23 times (pgss, 2 workers)", with a warning if the row is unverified or unfair. */
const char *ratio_and_place(const struct comparison *comparison);
/* "faster in 2 of 6 settings and slower in 4" */
const char *standing_phrase_by(const struct standing *standing, const struct metric *metric);
/* "faster" and "slower" are "better" and "worse" when the metric is not throughput. */
const char *verdict_word(enum verdict verdict, const struct metric *metric);
/* "1.23 times the throughput (95% interval 1.10-1.37; pgss, 2 workers)". No place with NULL. */
const char *effect_phrase(const struct comparison *comparison, const struct metric *metric,
                          const char *place);
/* "1.23 (1.10-1.37)" */
const char *short_estimate(const struct estimate *estimate);
/* "1.23", "12.3", "0.012" */
const char *short_ratio(double ratio);
/* "1.23 (1.10-1.37) +", with the letters of its caveats. */
const char *marked_ratio(const struct comparison *comparison);
/* A sentence that explains marked_ratio. */
const char *marks_legend(const struct run_record *run);
/* "pgss: between 2 and 8 workers, futex overtakes lwlock" */
const char *crossover_phrase(const struct crossover *change);
/* "a, b and 3 more" */
const char *some_in_prose(struct words names, size_t most);
/* "pause (tas-isb, ttas-isb); none (futex)" */
const char *delay_instructions_phrase(const struct run_record *run);
/* A sentence, or NULL for a complete run. */
const char *incompleteness(const struct run_record *run);

#endif
