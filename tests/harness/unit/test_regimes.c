/* Regimes are found where the host has them, and nowhere else. */
#include "harness/support/memory.h"
#include "primitives/primitive.h"
#include "tests/harness/unit/simulation.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

enum { SERIES = 200, MOST_PROBES = 400 };

typedef double probe_model(uint64_t *random);

static double constant(uint64_t *random)
{
    (void)random;
    return 40;
}

static double steady(uint64_t *random)
{
    return 40 * exp(0.05 * draw_normal(random));
}

static double noisy(uint64_t *random)
{
    return 80 * exp(0.5 * draw_normal(random));
}

static double spread_evenly(uint64_t *random)
{
    return 30 + 150 * lb_random_fraction(random);
}

static double with_rare_spikes(uint64_t *random)
{
    return steady(random) * (lb_random_fraction(random) < 0.005 ? 20 : 1);
}

static double two_close_levels(uint64_t *random)
{
    return steady(random) * (lb_random(random) % 2 ? 1.25 : 1);
}

static double two_levels(uint64_t *random)
{
    return steady(random) * (lb_random_fraction(random) < 0.3 ? 5 : 1);
}

static double three_levels(uint64_t *random)
{
    return steady(random) * pow(3, (double)(lb_random(random) % 3));
}

/* In how many of the seeded series just that many regimes are found. */
static size_t series_with(size_t regimes, probe_model *model, size_t probes)
{
    uint64_t random = probes;
    size_t matches = 0;
    for (int series = 0; series < SERIES; series++) {
        double transfer_ns[MOST_PROBES];
        for (size_t i = 0; i < probes; i++)
            transfer_ns[i] = model(&random);
        matches += regimes_among(transfer_ns, probes).count == regimes;
    }
    return matches;
}

static void a_steady_host_has_one_regime(void)
{
    static const size_t lengths[] = {1, 2, 8, 12, 40, MOST_PROBES};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        CU_ASSERT_EQUAL(series_with(1, constant, lengths[i]), SERIES);
        CU_ASSERT_EQUAL(series_with(1, steady, lengths[i]), SERIES);
        CU_ASSERT_EQUAL(series_with(1, with_rare_spikes, lengths[i]), SERIES);
        CU_ASSERT_EQUAL(series_with(1, two_close_levels, lengths[i]), SERIES);
    }
}

/* A dozen scattered probes can fall into two tight heaps by chance, so short runs get slack. */
static void a_merely_noisy_host_has_one_regime(void)
{
    static const size_t least[][2] = {{12, SERIES * 95 / 100}, {40, SERIES - 2}, {200, SERIES}};
    for (size_t i = 0; i < COUNT_OF(least); i++) {
        CU_ASSERT(series_with(1, noisy, least[i][0]) >= least[i][1]);
        CU_ASSERT(series_with(1, spread_evenly, least[i][0]) >= least[i][1]);
    }
}

static void distinct_levels_are_found(void)
{
    CU_ASSERT_EQUAL(series_with(2, two_levels, 60), SERIES);
    CU_ASSERT_EQUAL(series_with(2, two_levels, MOST_PROBES), SERIES);
    CU_ASSERT_EQUAL(series_with(3, three_levels, MOST_PROBES), SERIES);
}

static void each_regime_gets_its_own_verdict(void)
{
    const struct analysis *analysis = simulate(&(struct simulation){.seed = 1,
                                                                    .settings = 1,
                                                                    .rounds = 200,
                                                                    .noise = 0.02,
                                                                    .flip_share = 0.05,
                                                                    .far_loss = 0.5});
    CU_ASSERT_EQUAL_FATAL(analysis->comparison_count, 3);
    const struct comparison *all = analysis->comparisons[0];
    const struct comparison *near = analysis->comparisons[1];
    const struct comparison *far = analysis->comparisons[2];
    CU_ASSERT_STRING_EQUAL(placement_name(all), "all");
    CU_ASSERT_EQUAL(all->ratio.count, 200);
    CU_ASSERT_STRING_EQUAL(placement_name(near), "near");
    CU_ASSERT_EQUAL(near->verdict, VERDICT_EQUIVALENT);
    CU_ASSERT_STRING_EQUAL(placement_name(far), "far");
    CU_ASSERT_EQUAL(far->verdict, VERDICT_SLOWER);
    CU_ASSERT_DOUBLE_EQUAL(far->ratio.value, exp(-0.5), 0.01);
    /* A round whose arms ran in different regimes belongs to neither. */
    CU_ASSERT(near->ratio.count + far->ratio.count < 200);
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(a_steady_host_has_one_regime),
        TEST_CASE(a_merely_noisy_host_has_one_regime),
        TEST_CASE(distinct_levels_are_found),
        TEST_CASE(each_regime_gets_its_own_verdict),
    };
    return RUN_SUITE("regimes", cases);
}
