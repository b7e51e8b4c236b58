/* The wait histogram, against sorted copies of what went into it. */
#include "harness/support/histogram.h"
#include "harness/support/memory.h"
#include "primitives/primitive.h"
#include "tests/support/suite.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

enum { MOST_VALUES = 3000 };

/* Spread evenly over the logarithm, from a nanosecond to a quarter of an hour. */
static uint64_t draw_wait_ns(uint64_t *random)
{
    return (uint64_t)exp2(40 * lb_random_fraction(random));
}

static void percentiles_are_ordered_and_within_a_bucket_of_the_truth(void)
{
    uint64_t random = 1;
    for (size_t count = 1; count <= MOST_VALUES; count += count / 4 + 1) {
        struct histogram histogram = {0};
        double values[MOST_VALUES];
        for (size_t i = 0; i < count; i++) {
            values[i] = (double)draw_wait_ns(&random);
            histogram_add(&histogram, (uint64_t)values[i]);
        }
        gsl_sort(values, 1, count);
        struct percentiles found = percentiles_of(&histogram);
        CU_ASSERT_EQUAL(isnan(found.p99_ns) != 0, count < 100);
        CU_ASSERT_EQUAL(isnan(found.p999_ns) != 0, count < 1000);
        found = (struct percentiles){histogram_quantile(&histogram, 0.5),
                                     histogram_quantile(&histogram, 0.99),
                                     histogram_quantile(&histogram, 0.999), found.max_ns};
        CU_ASSERT_DOUBLE_EQUAL(found.p50_ns / values[(count - 1) / 2], 1, 1.0 / 32);
        CU_ASSERT_DOUBLE_EQUAL(found.p99_ns / values[(count * 99 - 1) / 100], 1, 1.0 / 32);
        CU_ASSERT_DOUBLE_EQUAL(found.p999_ns / values[(count * 999 - 1) / 1000], 1, 1.0 / 32);
        CU_ASSERT_EQUAL(found.max_ns, values[count - 1]);
        CU_ASSERT(values[0] <= found.p50_ns && found.p50_ns <= found.p99_ns &&
                  found.p99_ns <= found.p999_ns && found.p999_ns <= found.max_ns);
    }
}

static void short_waits_are_exact(void)
{
    struct histogram histogram = {0};
    for (uint64_t ns = 0; ns < 64; ns++)
        histogram_add(&histogram, ns);
    for (int ns = 0; ns < 64; ns++)
        CU_ASSERT_EQUAL(histogram_quantile(&histogram, (ns + 1) / 64.0), ns);
}

static void no_waits_give_no_percentiles(void)
{
    struct percentiles found = percentiles_of(&(struct histogram){0});
    CU_ASSERT(isnan(found.p50_ns) && isnan(found.p99_ns) && isnan(found.max_ns));
}

static void nothing_wraps_or_falls_off_the_end(void)
{
    struct histogram histogram = {0};
    struct histogram merged = {0};
    histogram_add(&histogram, UINT64_MAX);
    CU_ASSERT(histogram_decode(&histogram, "+10 4294967295"));
    histogram_add(&histogram, 10);
    histogram_merge(&merged, &histogram);
    CU_ASSERT_EQUAL(histogram_count(&merged), (UINT64_C(1) << 32) + 1);
    CU_ASSERT_EQUAL(merged.max_ns, UINT64_MAX);
    CU_ASSERT_EQUAL(histogram_quantile(&merged, 0.999), 10);
}

static void merging_and_saving_lose_nothing(void)
{
    uint64_t random = 2;
    struct histogram halves[2] = {0};
    struct histogram whole = {0};
    for (int i = 0; i < MOST_VALUES; i++) {
        uint64_t ns = draw_wait_ns(&random);
        histogram_add(&halves[i % 2], ns);
        histogram_add(&whole, ns);
    }
    histogram_merge(&halves[0], &halves[1]);
    CU_ASSERT(memcmp(&halves[0], &whole, sizeof whole) == 0);
    struct histogram restored = {.max_ns = whole.max_ns};
    CU_ASSERT(histogram_decode(&restored, keep_block(histogram_encode(&whole))));
    CU_ASSERT(memcmp(&restored, &whole, sizeof whole) == 0);
}

static void a_backlog_counts_as_its_arrivals_one_by_one(void)
{
    struct histogram at_once = {0};
    struct histogram singly = {0};
    for (int64_t ns = 1000003; ns >= 0; ns -= 250)
        histogram_add(&singly, (uint64_t)ns);
    CU_ASSERT_EQUAL(histogram_add_series(&at_once, 1000003, 250), 4001);
    CU_ASSERT(memcmp(&at_once, &singly, sizeof singly) == 0);
}

static void malformed_counts_are_refused(void)
{
    static const char *const texts[] = {
        "x", "1  2", "+", "-1", "1,2", "+1280 1", "+99999999999 1", "99999999999999999999",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CU_ASSERT_FALSE(histogram_decode(&(struct histogram){0}, texts[i]));
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(percentiles_are_ordered_and_within_a_bucket_of_the_truth),
        TEST_CASE(short_waits_are_exact),
        TEST_CASE(no_waits_give_no_percentiles),
        TEST_CASE(nothing_wraps_or_falls_off_the_end),
        TEST_CASE(merging_and_saving_lose_nothing),
        TEST_CASE(a_backlog_counts_as_its_arrivals_one_by_one),
        TEST_CASE(malformed_counts_are_refused),
    };
    return RUN_SUITE("histogram", cases);
}
