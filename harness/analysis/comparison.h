/* One contender against one baseline, paired by round. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_COMPARISON_H
#define LOCKBENCH_HARNESS_ANALYSIS_COMPARISON_H

#include "harness/analysis/cell_summary.h"
#include "harness/analysis/regimes.h"

enum verdict {
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_EQUIVALENT,
    VERDICT_INCONCLUSIVE,
    VERDICT_COUNT,
};
extern const char *const verdict_names[VERDICT_COUNT];

struct comparison {
    const struct cell_summary *baseline;
    const struct cell_summary *contender;
    const char *regime; /* NULL for all rounds */
    struct estimate ratio;
    double adjusted_p;
    enum verdict verdict;
    double rounds_needed; /* NAN unless it is inconclusive, and infinite if no number would do */
    unsigned caveats;
};

/* The rounds that two cells both completed. `regimes` is read only if a regime is named. */
struct pairing {
    const struct cell_summary *baseline;
    const struct cell_summary *contender;
    const struct metric *metric;
    const struct regimes *regimes;
    const char *regime;
};

/* The logarithms of the contender's figure over the baseline's. */
struct log_ratios {
    uint32_t *rounds; /* ascending */
    double *values;
    size_t count;
};

struct log_ratios log_ratios_of(const struct pairing *pairing);
struct estimate paired_ratio(const struct pairing *pairing);

/* From logarithms by round that come from that cell's plan. */
struct estimate estimate_for(const struct cell_summary *cell, const double *logs, size_t count,
                             double measuring_error);
/* Above 1 when the contender is the better, whichever way the metric points. */
double advantage(double ratio, const struct metric *metric);

/* The same for a whole estimate. */
struct estimate advantage_of(struct estimate ratio, const struct metric *metric);
/* `significance` is what the correction would ask of its own p-value, for the forecast. */
void judge_comparison(struct comparison *comparison, double adjusted_p, double significance,
                      const struct metric *metric, double margin);
/* Gives all of a run's comparisons their verdicts, corrected for how many they are. */
void judge_comparisons(struct comparison *const *comparisons, size_t count,
                       const struct metric *metric, double margin);

const char *placement_name(const struct comparison *comparison);

#endif
