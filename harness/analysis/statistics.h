/* The arithmetic behind a verdict. docs/method.md gives the reasons. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_STATISTICS_H
#define LOCKBENCH_HARNESS_ANALYSIS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIGNIFICANCE 0.05

/* How the number of rounds came about. Zeroed, it was fixed beforehand. */
struct design {
    bool sequential;     /* the results decided it, at the looks that next_look gives */
    uint32_t extensions; /* how often the run was resumed, each time after one more look */
};

/* A geometric mean with its 95% interval. What so few values cannot give is NAN. */
struct estimate {
    size_t count;
    double value;
    double low;
    double high;
    double p_value; /* two-sided, against a value of 1, and allowing for the looks */
    /* These three are of the logarithms. */
    double deviation;       /* of one round, enlarged as far as neighbouring rounds are alike */
    double sampling_error;  /* the half-width that more rounds would narrow */
    double measuring_error; /* and the one that they would not */
    struct design design;
};

/* Student's interval, for independent values. */
struct estimate estimate_from_logs(const double *logs, size_t count);
/* For the logarithms of paired ratios, in the order of their rounds. */
struct estimate estimate_over_rounds(const double *logs, size_t count, struct design design,
                                     double measuring_error);
/* The first number of rounds above this one at which a sequential run may stop. */
uint32_t next_look(uint32_t rounds);

/* Once a comparison is settled, finding its size may take up to this many times as long. */
enum { MOST_TIME_FOR_PRECISION = 4 };
/* Whether the size of a difference is known well enough to stop. */
bool estimate_is_precise(const struct estimate *ratio, double margin);

/* Benjamini and Hochberg's adjustment, in place. A NAN is no test, and stays as it is. */
void adjust_for_false_discoveries(double *p_values, size_t count);

/*
 * How many values would, four times in five, show either a difference at the given significance or
 * equivalence within the margin, if the estimate's value and spread are the true ones.
 */
double values_needed(const struct estimate *estimate, double margin, double significance);

#endif
