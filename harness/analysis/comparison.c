#include "harness/analysis/comparison.h"

#include "harness/support/memory.h"

#include <math.h>
#include <sys/param.h>

const char *const verdict_names[VERDICT_COUNT] = {"faster", "slower", "equivalent", "inconclusive"};

static void add_pair(const struct pairing *pairing, const struct trial_record *baseline,
                     const struct trial_record *contender, struct log_ratios *logs)
{
    if (pairing->regime && (regime_of_trial(pairing->regimes, baseline) != pairing->regime ||
                            regime_of_trial(pairing->regimes, contender) != pairing->regime))
        return;
    double log_ratio =
        log(trial_metric(contender, pairing->metric) / trial_metric(baseline, pairing->metric));
    if (isnan(log_ratio))
        return;
    logs->rounds[logs->count] = baseline->round;
    logs->values[logs->count++] = log_ratio;
}

struct log_ratios log_ratios_of(const struct pairing *pairing)
{
    if (!pairing->baseline->ranked || !pairing->contender->ranked)
        return (struct log_ratios){0};
    const struct cell_record *baseline = pairing->baseline->record;
    const struct cell_record *contender = pairing->contender->record;
    struct log_ratios logs = {KEEP(uint32_t, baseline->trial_count),
                              KEEP(double, baseline->trial_count), 0};
    size_t j = 0;
    for (size_t i = 0; i < baseline->trial_count; i++) {
        while (j < contender->trial_count &&
               contender->trials[j]->round < baseline->trials[i]->round)
            j++;
        if (j < contender->trial_count && contender->trials[j]->round == baseline->trials[i]->round)
            add_pair(pairing, baseline->trials[i], contender->trials[j], &logs);
    }
    return logs;
}

struct estimate estimate_for(const struct cell_summary *cell, const double *logs, size_t count,
                             double measuring_error)
{
    const struct plan_record *plan = &cell->run->plans[cell->record->plan_order];
    return estimate_over_rounds(logs, count, (struct design){plan->sequential, plan->extensions},
                                measuring_error);
}

struct estimate paired_ratio(const struct pairing *pairing)
{
    struct scope scope = scope_begin();
    struct log_ratios logs = log_ratios_of(pairing);
    const struct cell_summary *first = pairing->baseline;
    const struct cell_summary *second = pairing->contender;
    double error = first->counting_error + first->clock_error + second->counting_error +
                   second->clock_error + fabs(first->loading_error - second->loading_error);
    struct estimate ratio = estimate_for(first, logs.values, logs.count,
                                         pairing->metric == first->run->metric ? error : 0);
    scope_end(scope);
    return ratio;
}

double advantage(double ratio, const struct metric *metric)
{
    return metric->higher_is_better ? ratio : 1 / ratio;
}

struct estimate advantage_of(struct estimate ratio, const struct metric *metric)
{
    struct estimate turned = ratio;
    turned.value = advantage(ratio.value, metric);
    turned.low = advantage(metric->higher_is_better ? ratio.low : ratio.high, metric);
    turned.high = advantage(metric->higher_is_better ? ratio.high : ratio.low, metric);
    return turned;
}

static enum verdict verdict_of(const struct comparison *comparison, const struct metric *metric,
                               double margin)
{
    const struct estimate *ratio = &comparison->ratio;
    if (ratio->low >= 1 - margin && ratio->high <= 1 + margin)
        return VERDICT_EQUIVALENT;
    if (comparison->adjusted_p < SIGNIFICANCE)
        return advantage(ratio->value, metric) > 1 ? VERDICT_FASTER : VERDICT_SLOWER;
    return VERDICT_INCONCLUSIVE;
}

/* Only some rounds give a regime's row a pair, so it needs more rounds than pairs. */
static double rounds_needed(const struct comparison *comparison, double margin, double significance)
{
    size_t rounds =
        MIN(comparison->baseline->record->trial_count, comparison->contender->record->trial_count);
    return ceil(values_needed(&comparison->ratio, margin, significance) * (double)rounds /
                (double)comparison->ratio.count);
}

void judge_comparison(struct comparison *comparison, double adjusted_p, double significance,
                      const struct metric *metric, double margin)
{
    comparison->adjusted_p = adjusted_p;
    comparison->verdict = verdict_of(comparison, metric, margin);
    comparison->caveats = caveats_of_comparison(comparison);
    comparison->rounds_needed = comparison->verdict == VERDICT_INCONCLUSIVE
                                    ? rounds_needed(comparison, margin, significance)
                                    : NAN;
    if (verdict_is_withheld(comparison)) {
        comparison->verdict = VERDICT_INCONCLUSIVE;
        comparison->caveats = caveats_of_comparison(comparison);
        comparison->rounds_needed = INFINITY;
    }
}

void judge_comparisons(struct comparison *const *comparisons, size_t count,
                       const struct metric *metric, double margin)
{
    double *p_values = KEEP(double, count);
    for (size_t i = 0; i < count; i++)
        p_values[i] = comparisons[i]->ratio.p_value;
    adjust_for_false_discoveries(p_values, count);
    double tests = 0;
    double discoveries = 0;
    for (size_t i = 0; i < count; i++) {
        tests += !isnan(p_values[i]);
        discoveries += p_values[i] < SIGNIFICANCE;
    }
    /* What the correction would ask of one more discovery. */
    double significance = SIGNIFICANCE * fmin(1, (discoveries + 1) / tests);
    for (size_t i = 0; i < count; i++)
        judge_comparison(comparisons[i], p_values[i], significance, metric, margin);
}

const char *placement_name(const struct comparison *comparison)
{
    return comparison->regime ? comparison->regime : "all";
}
