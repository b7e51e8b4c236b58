/* Intervals, verdicts and crossovers on simulated runs, where the truth is known. */
#include "harness/analysis/sweep.h"
#include "tests/harness/unit/simulation.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

static double five_percent_up(uint32_t setting)
{
    (void)setting;
    return 1.05;
}

/* Of 600 intervals, 570 should hold the truth, with a standard deviation of 5.3. */
static void check_coverage(struct simulation host)
{
    host.settings = 600;
    host.rounds = 12;
    host.true_ratio = five_percent_up;
    const struct analysis *analysis = simulate(&host);
    size_t covering = 0;
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        covering += !row->regime && row->ratio.low <= 1.05 && 1.05 <= row->ratio.high;
    }
    printf("%zu of %u cover ... ", covering, host.settings);
    CU_ASSERT(covering >= 554);
    /* Large jumps make an interval cautious, as does an effect far above the noise; nothing else.
     */
    CU_ASSERT(covering <= (host.heavy_tails ? 594U : 586U) || host.flip_share > 0 ||
              host.drift > 0);
}

static void intervals_cover_under_plain_noise(void)
{
    check_coverage((struct simulation){.seed = 1, .noise = 0.03});
}

/* The drift outweighs the noise, so running the arms in a fixed order would fail this. */
static void intervals_cover_under_drift(void)
{
    check_coverage((struct simulation){.seed = 2, .noise = 0.001, .drift = 0.02});
}

static void intervals_cover_with_two_modes(void)
{
    check_coverage((struct simulation){.seed = 3, .noise = 0.03, .flip_share = 0.1});
}

static void intervals_cover_with_heavy_tails(void)
{
    check_coverage((struct simulation){.seed = 4, .noise = 0.03, .heavy_tails = true});
}

static void a_lock_never_beats_itself_in_a_large_sweep(void)
{
    const struct analysis *analysis =
        simulate(&(struct simulation){.seed = 5, .settings = 400, .rounds = 10, .noise = 0.05});
    size_t excluding_one = 0;
    CU_ASSERT_EQUAL(analysis->comparison_count, 400);
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        excluding_one += row->ratio.low > 1 || row->ratio.high < 1;
        CU_ASSERT(row->verdict == VERDICT_INCONCLUSIVE || row->verdict == VERDICT_EQUIVALENT);
        CU_ASSERT(row->verdict == VERDICT_EQUIVALENT || row->rounds_needed > 10);
    }
    CU_ASSERT(excluding_one >= 10); /* the correction had work to do */
}

static double up_in_every_fourth(uint32_t setting)
{
    return setting % 4 == 0 ? 1.05 : 1;
}

static void real_differences_are_found_in_a_large_sweep(void)
{
    const struct analysis *analysis = simulate(&(struct simulation){
        .seed = 6, .settings = 400, .rounds = 20, .noise = 0.03, .true_ratio = up_in_every_fourth});
    size_t found = 0;
    size_t invented = 0;
    for (uint32_t i = 0; i < analysis->comparison_count; i++) {
        enum verdict verdict = analysis->comparisons[i]->verdict;
        if (up_in_every_fourth(i) > 1) {
            found += verdict == VERDICT_FASTER;
            CU_ASSERT(verdict != VERDICT_SLOWER && verdict != VERDICT_EQUIVALENT);
        } else {
            invented += verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
        }
    }
    printf("%zu of 100 found, %zu invented ... ", found, invented);
    CU_ASSERT(found >= 90);
    CU_ASSERT(invented <= 10);
}

static double falling_with_workers(uint32_t setting)
{
    return (const double[]){1.2, 1.5, 1.01, 0.6, 0.8}[setting];
}

static const struct simulation sweep = {.seed = 7,
                                        .settings = 5,
                                        .rounds = 30,
                                        .noise = 0.003,
                                        .sweeps_workers = true,
                                        .true_ratio = falling_with_workers};

static void verdicts_follow_the_margin_and_the_metric(void)
{
    const struct analysis *by_throughput = simulate(&sweep);
    struct run_record run = *by_throughput->run;
    run.metric = CPU_PER_OPERATION;
    const struct analysis *by_cost = analyse(&run);
    static const enum verdict expected[] = {VERDICT_FASTER, VERDICT_FASTER, VERDICT_EQUIVALENT,
                                            VERDICT_SLOWER, VERDICT_SLOWER};
    for (uint32_t i = 0; i < sweep.settings; i++) {
        double truth = falling_with_workers(i);
        CU_ASSERT_DOUBLE_EQUAL(by_throughput->comparisons[i]->ratio.value, truth, 0.005);
        CU_ASSERT_DOUBLE_EQUAL(by_cost->comparisons[i]->ratio.value, 1 / truth, 0.005);
        CU_ASSERT_EQUAL(by_throughput->comparisons[i]->verdict, expected[i]);
        CU_ASSERT_EQUAL(by_cost->comparisons[i]->verdict, expected[i]);
    }
}

static void a_crossover_spans_the_tie_between_two_winners(void)
{
    const struct analysis *analysis = simulate(&sweep);
    struct crossovers crossovers = crossovers_of(analysis);
    CU_ASSERT_EQUAL_FATAL(crossovers.count, 1);
    CU_ASSERT_STRING_EQUAL(crossovers.items[0].before->record->identity.primitive, "new");
    CU_ASSERT_EQUAL(crossovers.items[0].before->record->identity.workers, 2);
    CU_ASSERT_STRING_EQUAL(crossovers.items[0].after->record->identity.primitive, "old");
    CU_ASSERT_EQUAL(crossovers.items[0].after->record->identity.workers, 4);
    struct standings standings = standings_of(analysis, NULL);
    CU_ASSERT_EQUAL_FATAL(standings.count, 1);
    CU_ASSERT_PTR_EQUAL(standings.items[0].best_gain, analysis->comparisons[1]);
    CU_ASSERT_PTR_EQUAL(standings.items[0].worst_loss, analysis->comparisons[3]);
}

static void noise_and_a_steady_winner_give_no_crossover(void)
{
    struct simulation host = {
        .seed = 8, .settings = 40, .rounds = 10, .noise = 0.05, .sweeps_workers = true};
    CU_ASSERT_EQUAL(crossovers_of(simulate(&host)).count, 0);
    host.true_ratio = five_percent_up;
    CU_ASSERT_EQUAL(crossovers_of(simulate(&host)).count, 0);
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(intervals_cover_under_plain_noise),
        TEST_CASE(intervals_cover_under_drift),
        TEST_CASE(intervals_cover_with_two_modes),
        TEST_CASE(intervals_cover_with_heavy_tails),
        TEST_CASE(a_lock_never_beats_itself_in_a_large_sweep),
        TEST_CASE(real_differences_are_found_in_a_large_sweep),
        TEST_CASE(verdicts_follow_the_margin_and_the_metric),
        TEST_CASE(a_crossover_spans_the_tie_between_two_winners),
        TEST_CASE(noise_and_a_steady_winner_give_no_crossover),
    };
    return RUN_SUITE("verdicts", cases);
}
