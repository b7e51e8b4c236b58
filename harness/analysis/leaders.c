#include "harness/analysis/leaders.h"

#include "harness/support/memory.h"

#include <math.h>

enum { FEWEST_TRIALS_IN_REGIME = 2 };

bool can_lead(const struct cell_summary *cell)
{
    return cell->ranked && !isnan(cell->judged.value) &&
           10 * cell->collapses <= cell->record->trial_count &&
           !(cell->run->metric->needs_waits && missed_rate(cell) > 0);
}

/* Either arm may have been picked from these very rounds, so every possible pair is paid for. */
struct comparison compare_cells(const struct analysis *analysis, const struct group *group,
                                const struct cell_summary *baseline,
                                const struct cell_summary *contender, const char *regime)
{
    const struct run_record *run = analysis->run;
    struct comparison row = {
        .baseline = baseline,
        .contender = contender,
        .regime = regime,
        .ratio = paired_ratio(
            &(struct pairing){baseline, contender, run->metric, &analysis->regimes, regime}),
    };
    double pairs = (double)group->cell_count * ((double)group->cell_count - 1) / 2;
    judge_comparison(&row, row.ratio.p_value * pairs, SIGNIFICANCE / pairs, run->metric,
                     run->margin);
    for (size_t i = 0; i < group->comparison_count; i++) {
        const struct comparison *listed = &group->comparisons[i];
        bool same = listed->baseline == baseline && listed->contender == contender;
        if (listed->regime != regime ||
            !(same || (listed->baseline == contender && listed->contender == baseline)))
            continue;
        row.verdict = same || listed->verdict > VERDICT_SLOWER ? listed->verdict
                      : listed->verdict == VERDICT_FASTER      ? VERDICT_SLOWER
                                                               : VERDICT_FASTER;
        row.caveats = listed->caveats;
        row.rounds_needed = listed->rounds_needed;
    }
    return row;
}

static size_t trials_in_regime(const struct analysis *analysis, const struct cell_summary *cell,
                               const char *regime)
{
    size_t count = 0;
    for (size_t i = 0; i < cell->record->trial_count; i++)
        count += regime_of_trial(&analysis->regimes, cell->record->trials[i]) == regime;
    return count;
}

/* Arms may have stopped at different rounds, so each is scored against the one that ran longest. */
static double *scores_of(const struct analysis *analysis, const struct group *group,
                         const char *regime)
{
    const struct metric *metric = analysis->run->metric;
    const struct cell_summary *reference = group->cells[0];
    for (size_t i = 1; i < group->cell_count; i++)
        if (can_lead(group->cells[i]) &&
            (!can_lead(reference) || group->cells[i]->judged.count > reference->judged.count))
            reference = group->cells[i];
    double *scores = KEEP(double, group->cell_count);
    for (size_t i = 0; i < group->cell_count; i++) {
        const struct cell_summary *cell = group->cells[i];
        double ratio =
            paired_ratio(&(struct pairing){reference, cell, metric, &analysis->regimes, regime})
                .value;
        scores[i] = can_lead(cell) ? advantage(isnan(ratio) && !regime
                                                   ? cell->judged.value / reference->judged.value
                                                   : ratio,
                                               metric)
                                   : NAN;
    }
    return scores;
}

struct leaders leaders_in_regime(const struct analysis *analysis, const struct group *group,
                                 const char *regime)
{
    struct leaders leaders = {0};
    bool any_fair = false;
    for (size_t i = 0; i < group->cell_count; i++) {
        const struct cell_summary *cell = group->cells[i];
        if (regime && cell->ranked &&
            trials_in_regime(analysis, cell, regime) < FEWEST_TRIALS_IN_REGIME)
            return leaders;
        any_fair |= can_lead(cell) && !cell_starves(cell);
    }
    const double *scores = scores_of(analysis, group, regime);
    double best_score = 0;
    for (size_t i = 0; i < group->cell_count; i++) {
        if (scores[i] > best_score && !(any_fair && cell_starves(group->cells[i]))) {
            best_score = scores[i];
            leaders.best = group->cells[i];
        }
    }
    for (size_t i = 0; leaders.best && i < group->cell_count; i++) {
        const struct cell_summary *other = group->cells[i];
        if (other == leaders.best || !can_lead(other))
            continue;
        enum verdict verdict = compare_cells(analysis, group, leaders.best, other, regime).verdict;
        if (verdict != VERDICT_SLOWER)
            words_add(verdict == VERDICT_FASTER && cell_starves(other) ? &leaders.starving
                                                                       : &leaders.tied,
                      other->arm_label);
    }
    return leaders;
}

struct leaders leaders_of(const struct analysis *analysis, const struct group *group)
{
    return leaders_in_regime(analysis, group, NULL);
}
