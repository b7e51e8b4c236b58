/* The arithmetic, against values that were not computed by this code. */
#include "harness/analysis/statistics.h"
#include "harness/support/memory.h"
#include "tests/support/suite.h"

#include <math.h>

/* Extra hours of sleep in the ten patients of Student's 1908 paper. */
static void students_own_example_is_reproduced(void)
{
    static const double gains[] = {1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4};
    struct estimate estimate = estimate_from_logs(gains, COUNT_OF(gains));
    CU_ASSERT_DOUBLE_EQUAL(log(estimate.value), 1.58, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(log(estimate.low), 0.7001, 1e-4);
    CU_ASSERT_DOUBLE_EQUAL(log(estimate.high), 2.4599, 1e-4);
    CU_ASSERT_DOUBLE_EQUAL(estimate.p_value, 0.002833, 1e-6);
}

/* One value of 1 among zeros has a standard error equal to its mean, 1 / count. */
static void intervals_use_the_tabulated_quantiles(void)
{
    static const struct {
        size_t freedom;
        double quantile;
    } table[] = {{1, 12.706}, {2, 4.303}, {5, 2.571}, {10, 2.228}, {30, 2.042}, {120, 1.980}};
    static const double logs[121] = {1};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        size_t count = table[i].freedom + 1;
        struct estimate estimate = estimate_from_logs(logs, count);
        CU_ASSERT_DOUBLE_EQUAL(log(estimate.high) * (double)count - 1, table[i].quantile, 5e-4);
        CU_ASSERT_DOUBLE_EQUAL(1 - log(estimate.low) * (double)count, table[i].quantile, 5e-4);
    }
}

static void a_doubling_and_a_halving_cancel(void)
{
    struct estimate estimate = estimate_from_logs((const double[]){log(2), log(0.5)}, 2);
    CU_ASSERT_DOUBLE_EQUAL(estimate.value, 1, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(estimate.p_value, 1, 1e-12);
}

static void too_few_values_claim_nothing(void)
{
    CU_ASSERT(isnan(estimate_from_logs(NULL, 0).value));
    struct estimate one = estimate_from_logs((const double[]){log(3)}, 1);
    CU_ASSERT_DOUBLE_EQUAL(one.value, 3, 1e-12);
    CU_ASSERT(isnan(one.low) && isnan(one.high) && isnan(one.p_value));
    CU_ASSERT(isnan(values_needed(&one, 0.02, 0.05)));
}

/*
 * The fifteen p-values of Benjamini and Hochberg's 1995 example, out of order and with a missing
 * test among them. Four are discoveries, where Bonferroni finds three and no correction nine.
 */
static void the_published_false_discovery_example_is_reproduced(void)
{
    double p[] = {0.0298, 0.0001, 1.0,    0.0095, 0.3240, 0.0004, 0.0459, 0.7590,
                  0.0019, 0.0278, 0.5719, 0.0201, 0.6528, 0.0344, 0.4262, NAN};
    static const double adjusted[] = {0.06386, 0.0015,  1.0,     0.03563, 0.486,
                                      0.003,   0.0765,  0.81321, 0.0095,  0.06386,
                                      0.71488, 0.06030, 0.75323, 0.0645,  0.58118};
    adjust_for_false_discoveries(p, COUNT_OF(p));
    size_t discoveries = 0;
    for (size_t i = 0; i < COUNT_OF(adjusted); i++) {
        CU_ASSERT_DOUBLE_EQUAL(p[i], adjusted[i], 1e-5);
        discoveries += p[i] < SIGNIFICANCE;
    }
    CU_ASSERT_EQUAL(discoveries, 4);
    CU_ASSERT(isnan(p[COUNT_OF(adjusted)]));
}

/* Pairs for a power of 80% in a paired t-test, at small, medium and large effects. */
static void rounds_needed_match_the_power_tables(void)
{
    static const double table[][2] = {{0.2, 199}, {0.5, 34}, {0.8, 15}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        struct estimate estimate = {.count = 5, .value = exp(table[i][0]), .deviation = 1};
        CU_ASSERT_EQUAL(values_needed(&estimate, 0.02, 0.05), table[i][1]);
    }
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(students_own_example_is_reproduced),
        TEST_CASE(intervals_use_the_tabulated_quantiles),
        TEST_CASE(a_doubling_and_a_halving_cancel),
        TEST_CASE(too_few_values_claim_nothing),
        TEST_CASE(the_published_false_discovery_example_is_reproduced),
        TEST_CASE(rounds_needed_match_the_power_tables),
    };
    return RUN_SUITE("statistics", cases);
}
