#include "harness/analysis/ranking.h"

#include "harness/analysis/parts.h"
#include "harness/support/memory.h"

#include <stdlib.h>

static double worst_share(const struct entrant *entrant, enum metric metric)
{
    return entrant->worst_loss.contender ? advantage(entrant->worst_loss.ratio.value, metric) : 1;
}

static void enter(struct entrant *entrant, const struct cell_summary *cell,
                  const struct podium *podium, enum metric metric)
{
    entrant->settings++;
    entrant->failures += !cell->ranked;
    entrant->wins += cell == podium->best;
    entrant->ties += words_contain(&podium->tied, cell->arm_label);
    if (!podium->best || cell == podium->best)
        return;
    struct estimate ratio = paired_ratio(
        &(struct pairing){.baseline = podium->best, .contender = cell, .metric = metric});
    if (advantage(ratio.value, metric) < worst_share(entrant, metric))
        entrant->worst_loss = (struct comparison){
            .baseline = podium->best,
            .contender = cell,
            .ratio = ratio,
            .caveats = (podium->best->caveats | cell->caveats) & INHERITED_CAVEATS,
        };
}

static int by_worst_loss(const void *left, const void *right, void *metric)
{
    const struct entrant *a = left;
    const struct entrant *b = right;
    double lead = worst_share(a, *(enum metric *)metric) - worst_share(b, *(enum metric *)metric);
    return (a->failures > 0) - (b->failures > 0) ?: (lead < 0) - (lead > 0);
}

struct ranking ranking_of(const struct analysis *analysis)
{
    enum metric metric = analysis->run->metric;
    struct words labels = arm_labels_of(analysis);
    struct ranking ranking = {KEEP(struct podium, analysis->group_count),
                              KEEP(struct entrant, labels.count), labels.count};
    for (size_t i = 0; i < labels.count; i++)
        ranking.entrants[i].label = labels.items[i];
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct group *group = &analysis->groups[i];
        ranking.podiums[i] = podium_of(analysis, group);
        for (size_t j = 0; j < group->cell_count; j++)
            enter(&ranking.entrants[words_find(&labels, group->cells[j]->arm_label)],
                  group->cells[j], &ranking.podiums[i], metric);
    }
    qsort_r(ranking.entrants, labels.count, sizeof *ranking.entrants, by_worst_loss, &metric);
    return ranking;
}
