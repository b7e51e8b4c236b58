/* The figures by which a run can be judged. Every view takes their wording from here. */
#ifndef LOCKBENCH_HARNESS_RESULTS_METRICS_H
#define LOCKBENCH_HARNESS_RESULTS_METRICS_H

#include "harness/support/error.h"

struct trial_record;

struct metric {
    const char *name;
    bool higher_is_better;
    bool is_time;     /* in nanoseconds; otherwise a rate */
    bool needs_waits; /* it is taken from timed waits */
    bool needs_score;
    bool shown_as_time;     /* a rate whose figures are written as the time of one */
    bool needs_closed_loop; /* it means nothing with --rate */
    double (*of_trial)(const struct trial_record *trial); /* NAN if the trial does not give it */
    bool counts_operations; /* so it is off by those that straddle the edges of the window */
    double (*timed_ns)(
        const struct trial_record *trial); /* the span that the clock had to resolve */
    const char *phrase;                    /* "twice the ..." */
    const char *subject;                   /* the same, to begin a sentence */
    const char *heading;                   /* of a column */
    const char *axis_label;                /* of a plot */
    const char *ratio_label;
};

/* Ends with a NULL name. */
extern const struct metric metrics[];
/* Every cell is given these, whatever the run is judged by. */
#define THROUGHPUT (&metrics[0])
#define WAIT_P99 (&metrics[1])
#define CPU_PER_OPERATION (&metrics[2])
#define OPERATION_P99 (&metrics[3])
/* These two are a command's. */
#define HIGHER_SCORE (&metrics[4])
#define LOWER_SCORE (&metrics[5])

/* A run may have its own wording of a metric, so their addresses do not tell. */
static inline bool is_throughput(const struct metric *metric)
{
    return metric->of_trial == THROUGHPUT->of_trial;
}

/* NULL, with a message, for an unknown name. */
const struct metric *metric_find(const char *name, struct error *error);

#endif
