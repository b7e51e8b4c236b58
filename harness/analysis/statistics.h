/* The arithmetic behind a verdict. docs/method.md gives the reasons. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_STATISTICS_H
#define LOCKBENCH_HARNESS_ANALYSIS_STATISTICS_H

#include <stddef.h>

#define SIGNIFICANCE 0.05

/* A geometric mean with Student's 95% interval. What so few values cannot give is NAN. */
struct estimate {
    size_t count;
    double value;
    double low;
    double high;
    double log_deviation; /* the standard deviation of the logarithms */
    double p_value;       /* two-sided, against a value of 1 */
};

struct estimate estimate_from_logs(const double *logs, size_t count);

/* Benjamini and Hochberg's adjustment, in place. A NAN is no test, and stays as it is. */
void adjust_for_false_discoveries(double *p_values, size_t count);

/*
 * How many values would, four times in five, show either a difference at the given significance or
 * equivalence within the margin, if the estimate's value and spread are the true ones.
 */
double values_needed(const struct estimate *estimate, double margin, double significance);

#endif
