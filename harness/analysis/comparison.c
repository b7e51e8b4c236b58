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
    /* Nothing over nothing would pass for a ratio of 1. */
    if (trial_collapsed(baseline) && trial_collapsed(contender))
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

struct estimate paired_ratio(const struct pairing *pairing)
{
    struct scope scope = scope_begin();
    struct log_ratios logs = log_ratios_of(pairing);
    struct estimate ratio = estimate_from_logs(logs.values, logs.count);
    scope_end(scope);
    return ratio;
}

double advantage(double ratio, const struct metric *metric)
{
    return metric->higher_is_better ? ratio : 1 / ratio;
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
    for (size_t i = 0; i < count; i++) {
        struct comparison *comparison = comparisons[i];
        comparison->adjusted_p = p_values[i];
        comparison->verdict = verdict_of(comparison, metric, margin);
        comparison->caveats = caveats_of_comparison(comparison);
        comparison->rounds_needed = comparison->verdict == VERDICT_INCONCLUSIVE
                                        ? rounds_needed(comparison, margin, significance)
                                        : NAN;
    }
}

const char *placement_name(const struct comparison *comparison)
{
    return comparison->regime ? comparison->regime : "all";
}
