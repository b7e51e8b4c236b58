#include "harness/results/metrics.h"

#include "harness/results/records.h"
#include "harness/support/names.h"

#include <math.h>

enum { FEWEST_WAITS_FOR_P99 = 100 };

/* A ratio cannot be taken with nothing, so zero is no figure. */
static double positive(double value)
{
    return value > 0 ? value : NAN;
}

static double throughput(const struct trial_record *trial)
{
    return positive(trial->tallies[TALLY_OPERATIONS]) / trial->tallies[TALLY_SECONDS];
}

static double window_ns(const struct trial_record *trial)
{
    return trial->tallies[TALLY_SECONDS] * 1e9;
}

static double p99_wait(const struct trial_record *trial)
{
    return trial->timed_waits < FEWEST_WAITS_FOR_P99 ? NAN : trial->wait_p99_ns;
}

static double cpu_per_operation(const struct trial_record *trial)
{
    return trial->tallies[TALLY_CPU_NS] / positive(trial->tallies[TALLY_SAMPLED_OPERATIONS] *
                                                   (trial->tallies[TALLY_OPERATIONS] > 0));
}

static double cpu_ns(const struct trial_record *trial)
{
    return trial->tallies[TALLY_CPU_NS];
}

static double p99_operation(const struct trial_record *trial)
{
    return trial->operation_p99_ns;
}

static double score(const struct trial_record *trial)
{
    return positive(trial->score);
}

#define SCORE                                                                                      \
    .needs_score = true, .of_trial = score, .timed_ns = window_ns, .phrase = "score",              \
    .subject = "The score", .heading = "score", .axis_label = "score", .ratio_label = "score"

const struct metric metrics[] = {
    {"throughput", .higher_is_better = true, .of_trial = throughput, .counts_operations = true,
     .timed_ns = window_ns, .phrase = "throughput", .subject = "Throughput", .heading = "ops/s",
     .axis_label = "operations/s", .ratio_label = "throughput"},
    {"p99", .is_time = true, .needs_waits = true, .of_trial = p99_wait, .timed_ns = p99_wait,
     .phrase = "p99 wait", .subject = "The p99 wait", .heading = "p99", .axis_label = "p99 wait",
     .ratio_label = "p99 wait"},
    {"cpu", .is_time = true, .needs_closed_loop = true, .of_trial = cpu_per_operation,
     .counts_operations = true, .timed_ns = cpu_ns, .phrase = "CPU time per operation",
     .subject = "CPU time per operation", .heading = "CPU/op", .axis_label = "CPU time/operation",
     .ratio_label = "CPU time"},
    {"op-p99", .is_time = true, .needs_waits = true, .of_trial = p99_operation,
     .timed_ns = p99_operation, .phrase = "p99 operation time", .subject = "The p99 operation time",
     .heading = "op p99", .axis_label = "p99 operation time", .ratio_label = "p99 operation"},
    {"score", .higher_is_better = true, SCORE},
    {"lower-score", SCORE},
    {0},
};

const struct metric *metric_find(const char *name, struct error *error)
{
    struct words names = {0};
    for (const struct metric *metric = metrics; metric->name; metric++)
        words_add(&names, metric->name);
    size_t position = 0;
    return name_choose(&names, "metric", name, &position, error) ? &metrics[position] : NULL;
}
