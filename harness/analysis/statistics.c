#include "harness/analysis/statistics.h"

#include "harness/support/memory.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define POWER 0.8
/* Fewer values say too little of their own spread. */
enum { FEWEST_VALUES_TO_FORECAST = 4 };

struct estimate estimate_from_logs(const double *logs, size_t count)
{
    struct estimate estimate = {count, NAN, NAN, NAN, NAN, NAN};
    if (count == 0)
        return estimate;
    double mean = gsl_stats_mean(logs, 1, count);
    estimate.value = exp(mean);
    if (count == 1)
        return estimate;
    double freedom = (double)count - 1;
    estimate.log_deviation = gsl_stats_sd_m(logs, 1, count, mean);
    double standard_error = estimate.log_deviation / sqrt((double)count);
    double half_width = gsl_cdf_tdist_Qinv(SIGNIFICANCE / 2, freedom) * standard_error;
    estimate.low = exp(mean - half_width);
    estimate.high = exp(mean + half_width);
    estimate.p_value =
        standard_error > 0 ? 2 * gsl_cdf_tdist_Q(fabs(mean) / standard_error, freedom) : mean == 0;
    return estimate;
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
    double needed = fmin(values_to_clear(fabs(mean), estimate->log_deviation, significance),
                         values_to_clear(to_margin, estimate->log_deviation, SIGNIFICANCE));
    return fmax(needed, (double)estimate->count + 1);
}
