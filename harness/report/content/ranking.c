/* A tournament, in words and as tables. */
#include "harness/analysis/ranking.h"
#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PAIRS_IN_TABLE = 9, MOST_NAMED = 5 };

bool is_tournament(const struct part *part)
{
    return part->ranking || standings_of(&part->analysis, NULL).count > MOST_PAIRS_IN_TABLE;
}

static int by_wins(const void *left, const void *right)
{
    const struct ranked_arm *a = left;
    const struct ranked_arm *b = right;
    return (int)b->wins - (int)a->wins ?: strcmp(a->label, b->label);
}

static void add_winners(struct document *document, const struct analysis *analysis)
{
    struct ranking ranking = ranking_of(analysis);
    qsort(ranking.arms, ranking.arm_count, sizeof *ranking.arms, by_wins);
    struct words winners = {0};
    struct words unbeaten = {0};
    for (size_t i = 0; i < ranking.arm_count; i++) {
        const struct ranked_arm *arm = &ranking.arms[i];
        if (arm->wins > 0)
            words_add(&winners, keep_format("%s (in %zu)", arm->label, arm->wins));
        if (arm->wins + arm->ties == analysis->group_count)
            words_add(&unbeaten, arm->label);
    }
    size_t clear = 0;
    for (size_t i = 0; i < analysis->group_count; i++)
        clear += ranking.leaders[i].best && ranking.leaders[i].tied.count == 0;
    const char *certainty = "The leader is clear of every rival in each.";
    if (clear < analysis->group_count)
        certainty = keep_format("The leader is clear of every rival in %zu of them, and first "
                                "place is inconclusive in %zu.",
                                clear, analysis->group_count - clear);
    const char *everywhere = "Each is shown to trail the best somewhere.";
    if (unbeaten.count > MOST_NAMED)
        everywhere = keep_format("The rounds are too few to rule out %zu of the %zu as the best "
                                 "everywhere.",
                                 unbeaten.count, ranking.arm_count);
    else if (unbeaten.count > 0)
        everywhere =
            keep_format("Never shown to trail the best: %s.", words_in_prose(&unbeaten, "and"));
    document_add(document, BLOCK_BULLET, "Of %s, the best %s was measured with %s. %s %s",
                 counted(analysis->group_count, "setting"), analysis->run->metric->phrase,
                 some_in_prose(winners, MOST_NAMED), certainty, everywhere);
}

static const char *loss_phrase(const struct ranked_arm *arm, const struct metric *metric)
{
    const struct comparison *loss = &arm->worst_loss;
    if (!loss->contender)
        return keep_format("%s, which never trailed", arm->label);
    return keep_format("%s, with %s", arm->label,
                       effect_phrase(loss, metric,
                                     keep_format("against %s on %s", loss->baseline->arm_label,
                                                 group_label(loss->contender))));
}

void add_ranking_answer(struct document *document, const struct analysis *analysis)
{
    add_winners(document, analysis);
    struct ranking ranking = ranking_of(analysis);
    const struct metric *metric = analysis->run->metric;
    const struct ranked_arm *least = ranking.arms;
    const struct ranked_arm *most = ranking.arms;
    size_t sound = 0;
    for (; sound < ranking.arm_count && ranking.arms[sound].failures == 0; sound++) {
        double share = loss_share(&ranking.arms[sound].worst_loss);
        least = share > loss_share(&least->worst_loss) ? &ranking.arms[sound] : least;
        most = share <= loss_share(&most->worst_loss) ? &ranking.arms[sound] : most;
    }
    if (sound > 1)
        document_add(
            document, BLOCK_BULLET,
            "As measured, the smallest worst loss against the best of a setting belongs to %s. The "
            "largest belongs to %s.",
            loss_phrase(least, metric), loss_phrase(most, metric));
}

void add_losses_table(struct document *document, const struct analysis *analysis)
{
    struct ranking ranking = ranking_of(analysis);
    struct table *table =
        document_add_table(document, "lrrl", WORDS("", "best", "unsure", "worst loss", "where"));
    unsigned caveats = 0;
    for (size_t i = 0; i < ranking.arm_count; i++) {
        const struct ranked_arm *arm = &ranking.arms[i];
        const struct comparison *loss = &arm->worst_loss;
        const char *size = loss->contender ? short_estimate(&loss->ratio) : "none";
        const char *place = loss->contender ? group_label(loss->contender) : "";
        if (loss->caveats)
            size = keep_format("%s %s", size, caveat_letters(loss->caveats));
        if (arm->failures > 0) {
            size = "not ranked";
            place = keep_format("failed in %s", counted(arm->failures, "setting"));
        }
        caveats |= arm->failures > 0 ? 0 : loss->caveats;
        table_add_row(table, WORDS(arm->label, keep_format("%zu", arm->wins),
                                   keep_format("%zu", arm->ties), size, place));
    }
    document_add(document, BLOCK_PARAGRAPH,
                 "Of %s, \"best\" counts those in which it had the best figure, and \"unsure\" "
                 "those in which the rounds cannot tell it from the best, allowing for every "
                 "possible pair. The worst loss is its %s over the best's, with a 95%% interval. "
                 "It is an extreme picked from noisy figures, so it tends to overstate.",
                 counted(analysis->group_count, "setting"), analysis->run->metric->phrase);
    add_caveat_legend(document, caveats);
}

static void add_winner(struct table *table, const char *label, const char *figure,
                       struct leaders leaders)
{
    table_add_row(table,
                  WORDS(label, leaders.best->arm_label, figure,
                        leaders.tied.count ? some_in_prose(leaders.tied, MOST_NAMED) : "none"));
}

void add_winners_table(struct document *document, const struct analysis *analysis)
{
    const struct metric *metric = analysis->run->metric;
    document_add(document, BLOCK_SUBHEADING, "The best in each setting");
    struct table *table = document_add_table(
        document, "llrl", WORDS("", "best", metric->heading, "cannot be told from it"));
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct group *group = &analysis->groups[i];
        struct leaders leaders = leaders_of(analysis, group);
        if (!leaders.best) {
            table_add_row(table, WORDS(group_label(group->cells[0]), "not ranked"));
            continue;
        }
        bool unfair = leaders.best->fairness < POOR_FAIRNESS;
        add_winner(table, group_label(leaders.best),
                   keep_format("%s%s", unfair ? "(unfair) " : "",
                               metric_figure(metric, leaders.best->judged.value)),
                   leaders);
        for (const char *const *regime = regime_names; *regime; regime++) {
            leaders = leaders_in_regime(analysis, group, *regime);
            if (leaders.best)
                add_winner(table, keep_format("  when %s", *regime), "", leaders);
        }
    }
    document_add(document, BLOCK_PARAGRAPH, "An unfair winner has a Jain's index below %g.%s",
                 POOR_FAIRNESS,
                 analysis->regimes.count == 0 ? ""
                                              : " A placement regime has a row only where every "
                                                "ranked arm ran in it at least twice.");
}
