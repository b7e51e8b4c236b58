/* The `wait_ns` object of trials and cells. */
#ifndef LOCKBENCH_HARNESS_RESULTS_WAIT_PERCENTILES_H
#define LOCKBENCH_HARNESS_RESULTS_WAIT_PERCENTILES_H

#include "harness/support/histogram.h"

#include <jansson.h>

/* All NAN if nothing was timed. */
struct wait_percentiles {
    double p50_ns;
    double p99_ns;
    double p999_ns;
    double max_ns;
};

struct wait_percentiles wait_percentiles_of(const struct histogram *waits);
json_t *wait_percentiles_to_json(struct wait_percentiles waits);

#endif
