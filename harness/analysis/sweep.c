#include "harness/analysis/sweep.h"

#include "harness/analysis/parts.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_TRIALS_IN_REGIME = 2 };

static void enter(struct standing *standing, const struct comparison *comparison,
                  enum metric metric)
{
    standing->settings++;
    standing->verdicts[comparison->verdict]++;
    double gain = advantage(comparison->ratio.value, metric);
    if (comparison->verdict == VERDICT_FASTER &&
        (!standing->best_gain || gain > advantage(standing->best_gain->ratio.value, metric)))
        standing->best_gain = comparison;
    if (comparison->verdict == VERDICT_SLOWER &&
        (!standing->worst_loss || gain < advantage(standing->worst_loss->ratio.value, metric)))
        standing->worst_loss = comparison;
}

struct standings standings_of(const struct analysis *analysis, const char *part)
{
    struct standings standings = {0};
    json_t *positions = keep_json(json_object());
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *comparison = analysis->comparisons[i];
        const char *own_part = comparison->contender->record->part;
        if (comparison->regime || comparison->ratio.count == 0 ||
            (part ? strcmp(part, own_part) != 0 : confirmed_part(analysis->run, own_part) != NULL))
            continue;
        struct standing fresh = {.baseline = comparison->baseline->arm_label,
                                 .contender = comparison->contender->arm_label};
        const char *key = keep_format("%s\n%s", fresh.baseline, fresh.contender);
        if (!json_object_get(positions, key)) {
            put_number(positions, key, (double)standings.count);
            *APPEND(standings.items, standings.count) = fresh;
        }
        enter(&standings.items[(size_t)get_number(positions, key)], comparison,
              analysis->run->metric);
    }
    return standings;
}

static double figure_in_regime(const struct analysis *analysis, const struct cell_summary *cell,
                               const char *regime)
{
    if (!regime || !cell->ranked)
        return cell->judged.value;
    double log_sum = 0;
    double count = 0;
    for (size_t i = 0; i < cell->record->trial_count; i++) {
        const struct trial_record *trial = cell->record->trials[i];
        double figure = trial_metric(trial, analysis->run->metric);
        if (!isnan(figure) && regime_of_trial(&analysis->regimes, trial) == regime) {
            log_sum += log(figure);
            count++;
        }
    }
    return count >= FEWEST_TRIALS_IN_REGIME ? exp(log_sum / count) : NAN;
}

/* The best is picked from the same rounds that test it, so every possible pair is paid for. */
struct podium podium_in_regime(const struct analysis *analysis, const struct group *group,
                               const char *regime)
{
    enum metric metric = analysis->run->metric;
    struct podium podium = {0};
    double best_score = 0;
    for (size_t i = 0; i < group->cell_count; i++) {
        double score = advantage(figure_in_regime(analysis, group->cells[i], regime), metric);
        if (regime && group->cells[i]->ranked && isnan(score))
            return (struct podium){0};
        if (score > best_score) {
            best_score = score;
            podium.best = group->cells[i];
        }
    }
    double pairs = (double)group->cell_count * ((double)group->cell_count - 1) / 2;
    for (size_t i = 0; podium.best && i < group->cell_count; i++) {
        const struct cell_summary *other = group->cells[i];
        if (other == podium.best || !other->ranked)
            continue;
        struct estimate lead =
            paired_ratio(&(struct pairing){other, podium.best, metric, &analysis->regimes, regime});
        if (!(lead.p_value < SIGNIFICANCE / pairs &&
              advantage(lead.value, metric) > 1 + analysis->run->margin))
            words_add(&podium.tied, other->arm_label);
    }
    return podium;
}

struct podium podium_of(const struct analysis *analysis, const struct group *group)
{
    return podium_in_regime(analysis, group, NULL);
}

/* Who won at one worker count of a series, which is one setting and one set of rivals. */
struct win {
    const char *series;
    struct podium podium;
    bool overall;
};

static int by_series_and_workers(const void *left, const void *right)
{
    const struct win *a = left;
    const struct win *b = right;
    return strcmp(a->series, b->series)
               ?: (int)a->podium.best->record->workers - (int)b->podium.best->record->workers;
}

struct wins {
    struct win *items;
    size_t count;
};

static void collect_wins(struct wins *wins, const struct analysis *analysis,
                         const struct group *group)
{
    const struct cell_summary *first = group->cells[0];
    const char *setting = keep_format("%s\n%s", first->record->part, first->setting_label);
    for (size_t i = 0; i < group->comparison_count; i++) {
        const struct comparison *row = &group->comparisons[i];
        if (!row->regime && row->verdict <= VERDICT_SLOWER)
            *APPEND(wins->items, wins->count) = (struct win){
                .series = keep_format("%s\n%s\n%s", setting, row->baseline->arm_label,
                                      row->contender->arm_label),
                .podium.best = row->verdict == VERDICT_FASTER ? row->contender : row->baseline,
            };
    }
    if (group->cell_count < 3)
        return;
    struct podium podium = podium_of(analysis, group);
    if (podium.best)
        *APPEND(wins->items, wins->count) = (struct win){setting, podium, true};
}

static bool beats(const struct podium *podium, const struct cell_summary *other)
{
    return strcmp(podium->best->arm_label, other->arm_label) != 0 &&
           !words_contain(&podium->tied, other->arm_label);
}

struct crossovers crossovers_of(const struct analysis *analysis)
{
    struct wins wins = {0};
    for (size_t i = 0; i < analysis->group_count; i++)
        collect_wins(&wins, analysis, &analysis->groups[i]);
    struct crossovers crossovers = {0};
    if (wins.count == 0)
        return crossovers;
    qsort(wins.items, wins.count, sizeof *wins.items, by_series_and_workers);
    for (size_t i = 1; i < wins.count; i++) {
        const struct win *later = &wins.items[i];
        /* Looks back past counts at which the new winner was not beaten either. */
        for (size_t j = i; j-- > 0 && strcmp(wins.items[j].series, later->series) == 0;) {
            const struct podium *earlier = &wins.items[j].podium;
            bool changed =
                beats(earlier, later->podium.best) && beats(&later->podium, earlier->best);
            if (changed)
                *APPEND(crossovers.items, crossovers.count) =
                    (struct crossover){earlier->best, later->podium.best, later->overall};
            if (changed || !words_contain(&earlier->tied, later->podium.best->arm_label))
                break;
        }
    }
    return crossovers;
}

static bool retells(const struct crossover *overall, const struct crossover *pair)
{
    return overall->overall && !pair->overall &&
           overall->before->record->workers < pair->after->record->workers &&
           pair->before->record->workers < overall->after->record->workers &&
           strcmp(overall->before->arm_label, pair->before->arm_label) == 0 &&
           strcmp(overall->after->arm_label, pair->after->arm_label) == 0 &&
           strcmp(overall->after->setting_label, pair->after->setting_label) == 0 &&
           strcmp(overall->after->record->part, pair->after->record->part) == 0;
}

struct crossovers distinct_crossovers_of(const struct analysis *analysis)
{
    struct crossovers all = crossovers_of(analysis);
    struct crossovers distinct = {0};
    for (size_t i = 0; i < all.count; i++) {
        bool told = false;
        for (size_t j = 0; j < all.count && !told; j++)
            told = retells(&all.items[j], &all.items[i]);
        if (!told)
            *APPEND(distinct.items, distinct.count) = all.items[i];
    }
    return distinct;
}
