#include "harness/analysis/ranking.h"

#include "harness/analysis/parts.h"
#include "harness/support/memory.h"

#include <stdlib.h>

static double worst_share(const struct ranked_arm *arm, const struct metric *metric)
{
    return arm->worst_loss.contender ? advantage(arm->worst_loss.ratio.value, metric) : 1;
}

static void enter(struct ranked_arm *arm, const struct cell_summary *cell,
                  const struct leaders *leaders, const struct metric *metric)
{
    arm->settings++;
    arm->failures += !cell->ranked;
    arm->wins += cell == leaders->best;
    arm->ties += words_contain(&leaders->tied, cell->arm_label);
    if (!leaders->best || cell == leaders->best)
        return;
    struct estimate ratio = paired_ratio(
        &(struct pairing){.baseline = leaders->best, .contender = cell, .metric = metric});
    if (advantage(ratio.value, metric) < worst_share(arm, metric))
        arm->worst_loss = (struct comparison){
            .baseline = leaders->best,
            .contender = cell,
            .ratio = ratio,
            .caveats = inherited_caveats(leaders->best->caveats | cell->caveats),
        };
}

static int by_worst_loss(const void *left, const void *right, void *metric)
{
    const struct ranked_arm *a = left;
    const struct ranked_arm *b = right;
    double lead = worst_share(a, metric) - worst_share(b, metric);
    return (a->failures > 0) - (b->failures > 0) ?: (lead < 0) - (lead > 0);
}

struct ranking ranking_of(const struct analysis *analysis)
{
    const struct metric *metric = analysis->run->metric;
    struct words labels = arm_labels_of(analysis);
    struct ranking ranking = {KEEP(struct leaders, analysis->group_count),
                              KEEP(struct ranked_arm, labels.count), labels.count};
    for (size_t i = 0; i < labels.count; i++)
        ranking.arms[i].label = labels.items[i];
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct group *group = &analysis->groups[i];
        ranking.leaders[i] = leaders_of(analysis, group);
        for (size_t j = 0; j < group->cell_count; j++)
            enter(&ranking.arms[words_find(&labels, group->cells[j]->arm_label)], group->cells[j],
                  &ranking.leaders[i], metric);
    }
    qsort_r(ranking.arms, labels.count, sizeof *ranking.arms, by_worst_loss, (void *)metric);
    return ranking;
}
