#include "harness/analysis/sweep.h"

#include "harness/analysis/parts.h"
#include "harness/support/memory.h"
#include "harness/support/numbering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void enter(struct standing *standing, const struct comparison *comparison,
                  const struct metric *metric)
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
    struct numbering pairs = {0};
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *comparison = analysis->comparisons[i];
        const char *own_part = comparison->contender->record->identity.part;
        if (comparison->regime || comparison->ratio.count == 0 ||
            (part ? strcmp(part, own_part) != 0 : confirmed_part(analysis->run, own_part) != NULL))
            continue;
        struct standing fresh = {.baseline = comparison->baseline->arm_label,
                                 .contender = comparison->contender->arm_label};
        size_t position = number_of(&pairs, keep_format("%s\n%s", fresh.baseline, fresh.contender));
        if (position >= standings.count)
            *APPEND(standings.items, standings.count) = fresh;
        enter(&standings.items[position], comparison, analysis->run->metric);
    }
    return standings;
}

/* Who won at one worker count of a series, which is one setting and one set of rivals. */
struct win {
    const char *series;
    struct leaders leaders;
    bool overall;
};

static int by_series_and_workers(const void *left, const void *right)
{
    const struct win *a = left;
    const struct win *b = right;
    return strcmp(a->series, b->series)
               ?: (int)a->leaders.best->record->identity.workers -
                      (int)b->leaders.best->record->identity.workers;
}

struct wins {
    struct win *items;
    size_t count;
};

static void collect_wins(struct wins *wins, const struct analysis *analysis,
                         const struct group *group)
{
    const struct cell_summary *first = group->cells[0];
    const char *setting = keep_format("%s\n%s", first->record->identity.part, first->setting_label);
    for (size_t i = 0; i < group->comparison_count; i++) {
        const struct comparison *row = &group->comparisons[i];
        if (!row->regime && row->verdict <= VERDICT_SLOWER)
            *APPEND(wins->items, wins->count) = (struct win){
                .series = keep_format("%s\n%s\n%s", setting, row->baseline->arm_label,
                                      row->contender->arm_label),
                .leaders.best = row->verdict == VERDICT_FASTER ? row->contender : row->baseline,
            };
    }
    if (group->cell_count < 3)
        return;
    struct leaders leaders = leaders_of(analysis, group);
    if (leaders.best)
        *APPEND(wins->items, wins->count) = (struct win){setting, leaders, true};
}

static bool beats(const struct leaders *leaders, const struct cell_summary *other)
{
    return strcmp(leaders->best->arm_label, other->arm_label) != 0 &&
           !words_contain(&leaders->tied, other->arm_label);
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
            const struct leaders *earlier = &wins.items[j].leaders;
            bool changed =
                beats(earlier, later->leaders.best) && beats(&later->leaders, earlier->best);
            if (changed)
                *APPEND(crossovers.items, crossovers.count) =
                    (struct crossover){earlier->best, later->leaders.best, later->overall};
            if (changed || !words_contain(&earlier->tied, later->leaders.best->arm_label))
                break;
        }
    }
    return crossovers;
}

static bool retells(const struct crossover *overall, const struct crossover *pair)
{
    return overall->overall && !pair->overall &&
           overall->before->record->identity.workers < pair->after->record->identity.workers &&
           pair->before->record->identity.workers < overall->after->record->identity.workers &&
           strcmp(overall->before->arm_label, pair->before->arm_label) == 0 &&
           strcmp(overall->after->arm_label, pair->after->arm_label) == 0 &&
           strcmp(overall->after->setting_label, pair->after->setting_label) == 0 &&
           strcmp(overall->after->record->identity.part, pair->after->record->identity.part) == 0;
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

struct reversals reversals_of(const struct analysis *analysis)
{
    struct reversals reversals = {0};
    const struct comparison *decided[2] = {NULL, NULL};
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        if (!row->regime)
            decided[VERDICT_FASTER] = decided[VERDICT_SLOWER] = NULL;
        if (!row->regime || row->verdict > VERDICT_SLOWER || decided[row->verdict])
            continue;
        decided[row->verdict] = row;
        if (decided[VERDICT_FASTER] && decided[VERDICT_SLOWER] && reversals.count++ == 0)
            memcpy(reversals.first, decided, sizeof decided);
    }
    return reversals;
}
