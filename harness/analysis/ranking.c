#include "harness/analysis/ranking.h"

#include "harness/analysis/parts.h"
#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>

double loss_share(const struct comparison *loss)
{
    return loss->contender ? advantage(loss->ratio.value, loss->contender->run->metric) : 1;
}

static void enter(struct ranked_arm *arm, const struct analysis *analysis,
                  const struct group *group, const struct cell_summary *cell,
                  const struct leaders *leaders)
{
    arm->settings++;
    arm->failures += !can_lead(cell);
    arm->wins += cell == leaders->best;
    arm->ties += words_contain(&leaders->tied, cell->arm_label);
    arm->starving += words_contain(&leaders->starving, cell->arm_label);
    if (!leaders->best || cell == leaders->best)
        return;
    struct comparison loss = compare_cells(analysis, group, leaders->best, cell, NULL);
    arm->mean_log_share += fmin(log(loss_share(&loss)), 0) / (double)analysis->group_count;
    if (loss_share(&loss) < loss_share(&arm->worst_loss))
        arm->worst_loss = loss;
    if (loss.verdict == VERDICT_SLOWER && loss_share(&loss) < loss_share(&arm->worst_shown_loss))
        arm->worst_shown_loss = loss;
}

static int higher_first(double a, double b)
{
    return (a < b) - (a > b);
}

/* The safest is the sound and fair one whose worst proven loss is the smallest. */
static int by_safety(const void *left, const void *right)
{
    const struct ranked_arm *a = left;
    const struct ranked_arm *b = right;
    return higher_first(-(double)a->failures, -(double)b->failures)
        ?: (2 * a->starving >= a->settings) - (2 * b->starving >= b->settings)
        ?: higher_first(loss_share(&a->worst_shown_loss), loss_share(&b->worst_shown_loss))
        ?: higher_first(a->mean_log_share, b->mean_log_share);
}

struct ranking ranking_of(const struct analysis *analysis)
{

    struct words labels = arm_labels_of(analysis);
    struct ranking ranking = {KEEP(struct leaders, analysis->group_count),
                              KEEP(struct ranked_arm, labels.count), labels.count};
    for (size_t i = 0; i < labels.count; i++)
        ranking.arms[i].label = labels.items[i];
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct group *group = &analysis->groups[i];
        ranking.leaders[i] = leaders_of(analysis, group);
        for (size_t j = 0; j < group->cell_count; j++)
            enter(&ranking.arms[words_find(&labels, group->cells[j]->arm_label)], analysis, group,
                  group->cells[j], &ranking.leaders[i]);
    }
    qsort(ranking.arms, labels.count, sizeof *ranking.arms, by_safety);
    return ranking;
}
