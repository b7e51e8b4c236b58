#include "harness/results/metrics.h"

#include "harness/results/records.h"

/* Unlike fmax, this keeps a NAN. */
static double at_least_one(double value)
{
    return value < 1 ? 1 : value;
}

static double throughput(const struct trial_record *trial)
{
    return at_least_one(trial->tallies[TALLY_OPERATIONS]) / trial->tallies[TALLY_SECONDS];
}

static double p99_wait(const struct trial_record *trial)
{
    return at_least_one(trial->wait_p99_ns);
}

static double cpu_per_operation(const struct trial_record *trial)
{
    return at_least_one(trial->tallies[TALLY_CPU_NS]) /
           at_least_one(trial->tallies[TALLY_SAMPLED_OPERATIONS]);
}

const struct metric metrics[] = {
    {"throughput", .higher_is_better = true, .of_trial = throughput, .phrase = "throughput",
     .subject = "Throughput", .heading = "ops/s", .axis_label = "operations/s",
     .ratio_label = "throughput"},
    {"p99", .is_time = true, .needs_waits = true, .of_trial = p99_wait, .phrase = "p99 wait",
     .subject = "The p99 wait", .heading = "p99", .axis_label = "p99 wait",
     .ratio_label = "p99 wait"},
    {"cpu", .is_time = true, .needs_closed_loop = true, .of_trial = cpu_per_operation,
     .phrase = "CPU time per operation", .subject = "CPU time per operation", .heading = "CPU/op",
     .axis_label = "CPU time/operation", .ratio_label = "CPU time"},
    {0},
};

const struct metric *metric_find(const char *name, struct error *error)
{
    struct words names = {0};
    for (const struct metric *metric = metrics; metric->name; metric++)
        words_add(&names, metric->name);
    size_t position = 0;
    return words_choose(&names, "metric", name, &position, error) ? &metrics[position] : NULL;
}
