/* The findings of a study, part by part. */
#include "harness/analysis/confirmation.h"
#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>

enum { MOST_CROSSOVERS = 6 };

static void add_crossovers(struct document *document, const struct part *part)
{
    struct crossovers all = distinct_crossovers_of(&part->analysis);
    struct words changes = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].overall || !is_tournament(part))
            words_add(&changes, crossover_phrase(&all.items[i]));
    size_t most = MOST_CROSSOVERS;
    const char *rest = "";
    if (changes.count > most) {
        rest = keep_format(" The JSON view lists %zu more.", changes.count - most);
        changes.count = most;
    }
    if (changes.count > 0)
        document_add(document, BLOCK_BULLET, "The winner changes. On %s.%s",
                     words_join(&changes, ". On "), rest);
}

static const char *regime_effect(const struct comparison *row, const struct metric *metric)
{
    return keep_format("%s when the CPUs are \"%s\"", effect_phrase(row, metric, NULL),
                       row->regime);
}

static void add_reversals(struct document *document, const struct analysis *analysis)
{
    struct reversals all = reversals_of(analysis);
    const struct comparison *won = all.first[VERDICT_FASTER];
    if (all.count > 0)
        document_add(document, BLOCK_BULLET,
                     "In %s the winner depends on the placement of the CPUs%s against %s, %s has "
                     "%s, but %s.",
                     counted(all.count, "comparison"), all.count > 1 ? ". For one," : ":",
                     won->baseline->arm_label, cell_label(won->contender),
                     regime_effect(won, analysis->run->metric),
                     regime_effect(all.first[VERDICT_SLOWER], analysis->run->metric));
}

static double window_ns(const struct cell_record *cell)
{
    double shortest_s = NAN;
    for (size_t i = 0; i < cell->trial_count; i++)
        shortest_s = fmin(shortest_s, cell->trials[i]->tallies[TALLY_SECONDS]);
    return shortest_s * NS_PER_S;
}

const char *confirmation_opening(enum confirmation_outcome outcome)
{
    static const char *const openings[] = {
        [CONFIRMATION_AGREES] = "Long windows agree with the short ones",
        [CONFIRMATION_OTHER_SIZE] = "Long windows agree on the verdict, but not on its size",
        [CONFIRMATION_OPEN] = "Long windows neither confirm nor contradict the short ones",
        [CONFIRMATION_DISAGREES] = "Long windows disagree with the short ones",
        [CONFIRMATION_ALONE] = "Long windows had no verdict of the short ones to confirm",
    };
    return openings[outcome];
}

static void add_confirmation(struct document *document, const struct confirmation *confirmation,
                             const struct metric *metric)
{
    const struct comparison *row = confirmation->with_long;
    const struct comparison *original = confirmation->with_short;
    document_add(document, BLOCK_BULLET, "%s. In %s of %s, %s against %s is %s, with %s%s.",
                 confirmation_opening(confirmation->outcome), counted(row->ratio.count, "round"),
                 format_time(window_ns(row->contender->record)), row->contender->arm_label,
                 row->baseline->arm_label, verdict_word(row->verdict, metric),
                 effect_phrase(row, metric, group_label(row->contender)),
                 original
                     ? keep_format("; the short windows gave %s", short_estimate(&original->ratio))
                     : "");
}

static void add_findings(struct document *document, const struct part *part)
{
    const struct analysis *analysis = &part->analysis;
    if (standings_of(analysis, NULL).count == 0)
        document_add(document, BLOCK_BULLET, "%s", figures_sentence(analysis));
    else if (part->challenge)
        add_challenge_answer(document, part, 1);
    else if (is_tournament(part))
        add_ranking_answer(document, analysis);
    else
        add_standings_answer(document, analysis);
    if (part->challenge)
        return;
    if (part->interaction)
        add_interaction_answer(document, analysis);
    add_crossovers(document, part);
    add_reversals(document, analysis);
    add_measures_answer(document, analysis);
}

void add_part_findings(struct document *document, const struct analysis *analysis)
{

    struct parts parts = parts_of(analysis);
    if (parts.count > 1)
        add_challenge_answer(document, parts.items, parts.count);
    size_t confirmed = 0;
    for (const struct part *part = parts.items; part < parts.items + parts.count; part++) {
        if (part->confirms)
            continue;
        if (part->question)
            document_add(document, BLOCK_SUBHEADING, "%s [%s]", part->question, part->title);
        else if (*part->name)
            document_add(document, BLOCK_SUBHEADING, "%s", part->title);
        if (part->analysis.group_count > 0)
            add_findings(document, part);
        else if (part->unanswered)
            document_add(document, BLOCK_BULLET, "Unanswered on this host: %s.",
                         without_full_stop(part->unanswered));
        else
            document_add(document, BLOCK_BULLET,
                         "Not reached: the run ended before any trial of it.");
        struct confirmations confirmations = confirmations_of(&parts, part);
        for (size_t i = 0; i < confirmations.count; i++, confirmed++)
            add_confirmation(document, &confirmations.items[i], analysis->run->metric);
    }
    if (confirmed == 0 && analysis->run->study)
        document_add(document, BLOCK_PARAGRAPH,
                     "The headline was not confirmed with long windows.");
}
