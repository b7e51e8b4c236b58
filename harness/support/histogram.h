/*
 * A log-linear histogram of nanoseconds. It holds no pointers, so workers fill it in shared memory.
 * Values below 64 have a bucket each; above that, each doubling is cut into 32 equal buckets.
 */
#ifndef LOCKBENCH_HARNESS_SUPPORT_HISTOGRAM_H
#define LOCKBENCH_HARNESS_SUPPORT_HISTOGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HISTOGRAM_STEP_BITS = 5,
    /* 2^44 ns is nearly five hours. The last bucket counts everything beyond. */
    HISTOGRAM_RANGE_BITS = 44,
    HISTOGRAM_BUCKETS = (HISTOGRAM_RANGE_BITS - HISTOGRAM_STEP_BITS + 1) << HISTOGRAM_STEP_BITS,
};

struct histogram {
    uint64_t max_ns; /* exact */
    uint64_t counts[HISTOGRAM_BUCKETS];
};

void histogram_add(struct histogram *histogram, uint64_t ns);
/* Adds longest_ns, longest_ns - gap_ns, and so on down to zero. Returns how many that was. */
uint64_t histogram_add_series(struct histogram *histogram, uint64_t longest_ns, double gap_ns);
void histogram_merge(struct histogram *into, const struct histogram *from);

uint64_t histogram_count(const struct histogram *histogram);
/* Interpolated within its bucket, and never above the maximum. NAN if there are no values. */
double histogram_quantile(const struct histogram *histogram, double fraction);

/* A percentile is NAN unless there are values enough for one to lie beyond it. */
struct percentiles {
    double p50_ns;
    double p99_ns;
    double p999_ns;
    double max_ns;
};

struct percentiles percentiles_of(const struct histogram *histogram);

/* The counts in order, with "+N" for N empty buckets. The caller frees it. */
char *histogram_encode(const struct histogram *histogram);
/* Adds encoded counts, leaving max_ns alone. False if malformed. */
bool histogram_decode(struct histogram *into, const char *text);
/* NAN if malformed. */
double histogram_encoded_count(const char *text);

#endif
