#include "harness/analysis/statistics.h"

#include "harness/support/memory.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define POWER 0.8
/* Fewer values say too little of their own spread. */
enum { FEWEST_VALUES_TO_FORECAST = 4, FEWEST_BLOCKS = 4 };

/* Each look of a sequential run is tested at this level, which shrinks after the seventh. */
#define LOOK_SIGNIFICANCE 0.02
enum { FIRST_LOOK = 8, LOOKS_AT_FULL_LEVEL = 7 };
/* Looking after every single round would cost no more than this factor. */
#define MOST_EXTENSION_COST 4.0

/*
 * The host has states that outlast a run, and they change the size of an effect. The part of it
 * that is certain may be halved or doubled, but by no more than one round's deviation.
 */
#define SLOW_SHRINKING 0.5
#define SLOW_GROWTH 1.0

/* Fewer rounds see too few of the host's states to give a size. */
enum { FEWEST_ROUNDS_FOR_SIZE = 32 };
#define WANTED_PRECISION 0.25

uint32_t next_look(uint32_t rounds)
{
    uint32_t look = FIRST_LOOK;
    while (look <= rounds)
        look *= 2;
    return look;
}

/* The nominal level that keeps the design's error rate at SIGNIFICANCE. */
static double nominal_level(struct design design, double count)
{
    if (!design.sequential)
        return SIGNIFICANCE;
    double looks = fmax(1 + log2(count / FIRST_LOOK), LOOKS_AT_FULL_LEVEL);
    return LOOK_SIGNIFICANCE * pow(LOOKS_AT_FULL_LEVEL / looks, 4) /
           fmin(sqrt(1.0 + design.extensions), MOST_EXTENSION_COST);
}

static struct estimate estimate_with(const double *logs, size_t count, double deviation,
                                     struct design design)
{
    struct estimate estimate = {count, NAN, NAN, NAN, NAN, deviation, NAN, 0, design};
    double mean = count > 0 ? gsl_stats_mean(logs, 1, count) : NAN;
    estimate.value = exp(mean);
    if (count < 2)
        return estimate;
    double freedom = (double)count - 1;
    double level = nominal_level(design, (double)count);
    double standard_error = deviation / sqrt((double)count);
    estimate.sampling_error = gsl_cdf_tdist_Qinv(level / 2, freedom) * standard_error;
    estimate.low = exp(mean - estimate.sampling_error);
    estimate.high = exp(mean + estimate.sampling_error);
    double nominal_p =
        standard_error > 0 ? 2 * gsl_cdf_tdist_Q(fabs(mean) / standard_error, freedom) : mean == 0;
    estimate.p_value = fmin(1, nominal_p * SIGNIFICANCE / level);
    return estimate;
}

struct estimate estimate_from_logs(const double *logs, size_t count)
{
    return estimate_with(logs, count, count > 1 ? gsl_stats_sd(logs, 1, count) : NAN,
                         (struct design){0});
}

/*
 * The means of blocks of rounds vary more than independent rounds would let them, if the ratio
 * drifts. Each block size has its say, less the two standard errors that chance would give it.
 */
static double blocked_deviation(const double *logs, size_t count)
{
    double mean = gsl_stats_mean(logs, 1, count);
    double variance = gsl_stats_variance_m(logs, 1, count, mean);
    for (size_t size = 2; count / size >= FEWEST_BLOCKS; size *= 2) {
        size_t blocks = count / size;
        double squares = 0;
        for (size_t block = 0; block < blocks; block++)
            squares += pow(gsl_stats_mean(logs + block * size, 1, size) - mean, 2);
        double freedom = (double)blocks - 1;
        variance = fmax(variance, (double)size * squares / freedom / (1 + 2 * sqrt(2 / freedom)));
    }
    return sqrt(variance);
}

struct estimate estimate_over_rounds(const double *logs, size_t count, struct design design,
                                     double measuring_error)
{
    struct estimate estimate =
        estimate_with(logs, count, count > 1 ? blocked_deviation(logs, count) : NAN, design);
    estimate.measuring_error = measuring_error;
    if (count < 2)
        return estimate;
    double mean = log(estimate.value);
    double error = fmax(estimate.sampling_error, measuring_error);
    /* It never reaches 1 from the side, so it changes no winner. */
    double certain = fmax(fabs(mean) - error, 0);
    double most = gsl_stats_sd(logs, 1, count);
    double inwards = hypot(error, fmin(SLOW_SHRINKING * certain, most));
    double outwards = hypot(error, fmin(SLOW_GROWTH * certain, most));
    estimate.low = exp(mean - (mean > 0 ? inwards : outwards));
    estimate.high = exp(mean + (mean > 0 ? outwards : inwards));
    if (fabs(mean) <= measuring_error)
        estimate.p_value = 1;
    return estimate;
}

bool estimate_is_precise(const struct estimate *ratio, double margin)
{
    double wanted =
        fmax(fmax(margin, ratio->measuring_error), WANTED_PRECISION * fabs(log(ratio->value)));
    return ratio->count >= FEWEST_ROUNDS_FOR_SIZE && ratio->sampling_error <= wanted;
}

void adjust_for_false_discoveries(double *p_values, size_t count)
{
    double *tested = KEEP(double, count);
    size_t *positions = KEEP(size_t, count);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(p_values[i])) {
            tested[tests] = p_values[i];
            positions[tests++] = i;
        }
    }
    size_t *ascending = KEEP(size_t, tests);
    gsl_sort_index(ascending, tested, 1, tests);
    double smallest = 1;
    for (size_t rank = tests; rank > 0; rank--) {
        size_t test = ascending[rank - 1];
        smallest = fmin(smallest, tested[test] * (double)tests / (double)rank);
        p_values[positions[test]] = smallest;
    }
}

/* The normal approximation, with Guenther's allowance for an unknown variance. */
static double values_to_clear(double distance, double deviation, double significance)
{
    double critical = gsl_cdf_ugaussian_Qinv(significance / 2);
    double root = (critical + gsl_cdf_ugaussian_Pinv(POWER)) * deviation / distance;
    return distance > 0 ? ceil(root * root + critical * critical / 2) : INFINITY;
}

double values_needed(const struct estimate *estimate, double margin, double significance)
{
    if (estimate->count < FEWEST_VALUES_TO_FORECAST)
        return NAN;
    double mean = log(estimate->value);
    double to_margin = fmin(log1p(margin) - mean, mean - log1p(-margin));
    double level = nominal_level(estimate->design, (double)estimate->count);
    double least = estimate->measuring_error;
    double needed =
        fmin(values_to_clear(fabs(mean) > least ? fabs(mean) : 0, estimate->deviation,
                             level * significance / SIGNIFICANCE),
             values_to_clear(to_margin > least ? to_margin : 0, estimate->deviation, level));
    return fmax(needed, (double)estimate->count + 1);
}
