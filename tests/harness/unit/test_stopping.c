/*
 * Ways of deciding when to stop, over thousands of simulated runs whose true ratio is known.
 *
 * recorded-noise.txt holds the logarithms of 480 consecutive paired ratios, less their mean, from
 * `harness --primitive=ttas-isb,futex --workload=pgss --workers=2 --runs=480` on two virtual CPUs.
 */
#include "harness/analysis/statistics.h"
#include "harness/support/memory.h"
#include "primitives/primitive.h"
#include "tests/harness/unit/simulation.h"
#include "tests/support/suite.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { RUNS = 2000, BUDGET_ROUNDS = 400, MOST_ROUNDS = 1600, RECORDED = 480 };
#define MARGIN 0.02

static double recorded[RECORDED];

enum noise { NOISE_RECORDED, NOISE_HEAVY_TAILS, NOISE_REGIMES, NOISE_DRIFT, NOISE_COUNT };

/* The host's speed enters a pair only through the order of its arms, which is shuffled. */
static void draw_rounds(double *logs, enum noise noise, double effect, uint64_t *random)
{
    size_t start = lb_random(random) % RECORDED;
    double phase = 2 * M_PI * lb_random_fraction(random);
    bool far = lb_random(random) & 1;
    for (size_t i = 0; i < MOST_ROUNDS; i++) {
        double order = lb_random(random) & 1 ? 1 : -1;
        double error = order * recorded[(start + i) % RECORDED];
        double size = 1;
        if (noise == NOISE_HEAVY_TAILS)
            error *= fmin(20, 1 / sqrt(1 - lb_random_fraction(random)) - 0.5);
        if (noise == NOISE_REGIMES) {
            bool flips = lb_random_fraction(random) < 0.1;
            far ^= flips;
            error += flips ? order * 0.9 : 0;
            size = far ? 1.5 : 0.5;
        }
        if (noise == NOISE_DRIFT) {
            error += order * 0.03 * cos(phase + (double)i / 40);
            size = 1 + 0.3 * sin(phase + (double)i / 40);
        }
        logs[i] = effect * size + error;
    }
}

static bool has_winner(const struct estimate *ratio)
{
    return ratio->p_value < SIGNIFICANCE;
}

static bool is_settled(const struct estimate *ratio)
{
    return has_winner(ratio) || (ratio->low >= 1 - MARGIN && ratio->high <= 1 + MARGIN);
}

typedef struct estimate method(const double *logs);

/* As harness/run/budget.c goes about it, with rounds for time. */
static struct estimate at_looks(const double *logs, uint32_t from, uint32_t budget,
                                uint32_t extensions)
{
    uint32_t end = budget;
    for (uint32_t look = next_look(from);; look = next_look(look)) {
        struct estimate ratio =
            estimate_over_rounds(logs, MIN(look, budget), (struct design){true, extensions}, 0);
        end = is_settled(&ratio) ? MIN(end, MOST_TIME_FOR_PRECISION * look) : budget;
        if (look >= end ||
            (is_settled(&ratio) && (!has_winner(&ratio) || estimate_is_precise(&ratio, MARGIN))))
            return ratio;
    }
}

static struct estimate group_sequential(const double *logs)
{
    return at_looks(logs, 0, BUDGET_ROUNDS, 0);
}

/* A user who adds a quarter to the budget, again and again, for as long as there is no verdict. */
static struct estimate extended_again_and_again(const double *logs)
{
    struct estimate ratio = at_looks(logs, 0, 32, 0);
    for (uint32_t extensions = 1; !is_settled(&ratio) && ratio.count < MOST_ROUNDS; extensions++)
        ratio = at_looks(logs, (uint32_t)ratio.count,
                         MIN((uint32_t)ratio.count * 5 / 4, MOST_ROUNDS), extensions);
    return ratio;
}

static struct estimate plain_test_at_each_look(const double *logs)
{
    for (uint32_t look = next_look(0);; look = next_look(look)) {
        struct estimate ratio = estimate_from_logs(logs, MIN(look, BUDGET_ROUNDS));
        if (look >= BUDGET_ROUNDS || is_settled(&ratio))
            return ratio;
    }
}

/* Sixteen rounds choose the number of the others, and are then set aside. */
static struct estimate pilot(const double *logs)
{
    enum { PILOT_ROUNDS = 16 };
    struct estimate first = estimate_from_logs(logs, PILOT_ROUNDS);
    double rounds = fmin(values_needed(&first, MARGIN, SIGNIFICANCE), BUDGET_ROUNDS - PILOT_ROUNDS);
    struct estimate ratio =
        estimate_over_rounds(logs + PILOT_ROUNDS, (size_t)rounds, (struct design){0}, 0);
    ratio.count += PILOT_ROUNDS;
    return ratio;
}

/* Lai's t mixture, tuned to effects of half a deviation, and judged at every eighth round. */
static struct estimate confidence_sequence(const double *logs)
{
    for (size_t count = 8;; count += 8) {
        double n = (double)count;
        double prior = 4 / (n + 4);
        double level = pow(SIGNIFICANCE * SIGNIFICANCE * prior, 1 / n);
        double mean = gsl_stats_mean(logs, 1, count);
        double half_width = gsl_stats_sd_m(logs, 1, count, mean) *
                            sqrt((n - 1) / n * (1 - level) / fmax(level - prior, 0));
        struct estimate ratio = {count, exp(mean), exp(mean - half_width), exp(mean + half_width),
                                 .p_value = fabs(mean) <= half_width};
        if (count >= BUDGET_ROUNDS || is_settled(&ratio))
            return ratio;
    }
}

struct outcome {
    double false_winners; /* the worst share of any noise, as is the next */
    double coverage;
    double found; /* of a 3% difference, over all noises, as is the next */
    double rounds;
};

static struct outcome outcome_of(const char *name, method *judge)
{
    static const double effects[] = {0, 0.03, 0.2};
    struct outcome outcome = {.coverage = 1};
    double logs[MOST_ROUNDS];
    uint64_t random = 1;
    for (enum noise noise = 0; noise < NOISE_COUNT; noise++) {
        for (size_t i = 0; i < COUNT_OF(effects); i++) {
            double winners = 0;
            double covering = 0;
            for (int run = 0; run < RUNS; run++) {
                draw_rounds(logs, noise, effects[i], &random);
                struct estimate ratio = judge(logs);
                winners += has_winner(&ratio);
                covering += log(ratio.low) <= effects[i] && effects[i] <= log(ratio.high);
                size_t effect_count = COUNT_OF(effects);
                outcome.rounds += (double)ratio.count / (RUNS * NOISE_COUNT * (double)effect_count);
            }
            outcome.false_winners = fmax(outcome.false_winners, i == 0 ? winners / RUNS : 0);
            outcome.coverage = fmin(outcome.coverage, covering / RUNS);
            outcome.found += i == 1 ? winners / RUNS / NOISE_COUNT : 0;
        }
    }
    printf("\n    %s: %.1f%% false winners, %.1f%% coverage, finds %.0f%% of 3%%, in %.0f rounds ",
           name, 100 * outcome.false_winners, 100 * outcome.coverage, 100 * outcome.found,
           outcome.rounds);
    return outcome;
}

static void the_method_survives_its_own_looks(void)
{
    struct outcome ours = outcome_of("group-sequential", group_sequential);
    CU_ASSERT(ours.false_winners <= 0.05 && ours.coverage >= 0.93);
    CU_ASSERT(ours.found > outcome_of("pilot", pilot).found);
    CU_ASSERT(ours.found > outcome_of("confidence sequence", confidence_sequence).found);
}

static void it_survives_added_budgets(void)
{
    struct outcome extended = outcome_of("extended", extended_again_and_again);
    CU_ASSERT(extended.false_winners <= 0.05 && extended.coverage >= 0.93);
}

static void a_plain_test_would_not(void)
{
    CU_ASSERT(outcome_of("plain", plain_test_at_each_look).false_winners > 0.1);
}

int main(void)
{
    FILE *file = allocated(fopen(SOURCE_FOLDER "/tests/harness/fixtures/recorded-noise.txt", "re"));
    char line[32];
    for (size_t i = 0; i < RECORDED; i++)
        recorded[i] = strtod(allocated(fgets(line, sizeof line, file)), NULL);
    fclose(file);
    static const struct test_case cases[] = {
        TEST_CASE(the_method_survives_its_own_looks),
        TEST_CASE(it_survives_added_budgets),
        TEST_CASE(a_plain_test_would_not),
    };
    return RUN_SUITE("stopping", cases);
}
