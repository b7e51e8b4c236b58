/* The two-by-two, in words and as a table. */
#include "harness/analysis/interaction.h"
#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

static const char *pair_name(const struct interaction *interaction, enum corner baseline)
{
    return keep_format("%s over %s", interaction->corners[baseline + 1]->arm_label,
                       interaction->corners[baseline]->arm_label);
}

static const char *example_sentence(const struct interaction *interaction,
                                    const struct metric *metric)
{
    struct words caveats = caveat_keys(interaction->of_ratios.caveats);
    return keep_format("on %s, the %s of %s is %s, and that of %s is %s: a ratio of ratios of %s%s",
                       group_label(interaction->corners[CORNER_NEITHER]), metric->phrase,
                       pair_name(interaction, CORNER_NEITHER), short_estimate(&interaction->alone),
                       pair_name(interaction, CORNER_SECOND),
                       short_estimate(&interaction->combined),
                       short_estimate(&interaction->of_ratios.ratio),
                       caveats.count ? keep_format(" (%s)", words_join(&caveats, ", ")) : "");
}

static const char *other_settings_phrase(const size_t counts[VERDICT_COUNT], double margin)
{
    struct words parts = {0};
    if (counts[VERDICT_EQUIVALENT] > 0)
        words_add(&parts, keep_format("independent within %g%% in %zu", margin * 100,
                                      counts[VERDICT_EQUIVALENT]));
    if (counts[VERDICT_INCONCLUSIVE] > 0)
        words_add(&parts, keep_format("inconclusive in %zu", counts[VERDICT_INCONCLUSIVE]));
    return parts.count > 0 ? keep_format(" (%s)", words_join(&parts, ", ")) : "";
}

static double strength(const struct interaction *interaction)
{
    return fabs(log(interaction->of_ratios.ratio.value));
}

void add_interaction_answer(struct document *document, const struct analysis *analysis)
{
    struct interactions all = interactions_of(analysis);
    if (all.count == 0) {
        document_add(document, BLOCK_BULLET,
                     "The interaction is unknown: no round has a figure for all four arms.");
        return;
    }
    size_t counts[VERDICT_COUNT] = {0};
    const struct interaction *strongest = NULL;
    for (const struct interaction *item = all.items; item < all.items + all.count; item++) {
        counts[item->of_ratios.verdict]++;
        if (item->of_ratios.verdict <= VERDICT_SLOWER &&
            (!strongest || strength(item) > strength(strongest)))
            strongest = item;
    }
    const char *rest = other_settings_phrase(counts, analysis->run->margin);
    if (strongest)
        document_add(document, BLOCK_BULLET,
                     "The two changes interact: the effect of one depends on the other in %zu of "
                     "%s%s. Most strongly, %s.",
                     counts[VERDICT_FASTER] + counts[VERDICT_SLOWER], counted(all.count, "setting"),
                     rest, example_sentence(strongest, analysis->run->metric));
    else if (counts[VERDICT_INCONCLUSIVE] == 0)
        document_add(document, BLOCK_BULLET,
                     "The effect of one change does not depend on the other: the ratio of ratios "
                     "is within %g%% of 1 in every setting.",
                     analysis->run->margin * 100);
    else
        document_add(document, BLOCK_BULLET,
                     "Whether the effect of one change depends on the other is not settled: no "
                     "setting shows it%s.",
                     rest);
}

void add_interaction_table(struct document *document, const struct analysis *analysis)
{
    static const char *const findings[VERDICT_COUNT] = {"interact", "interact", "independent",
                                                        "inconclusive"};
    struct interactions all = interactions_of(analysis);
    if (all.count == 0)
        return;
    document_add(document, BLOCK_SUBHEADING, "Interaction");
    struct table *table = document_add_table(
        document, "l", WORDS("workers", "first", "second", "second / first", "the changes"));
    const char *last_heading = "";
    unsigned caveats = 0;
    for (const struct interaction *item = all.items; item < all.items + all.count; item++) {
        const struct comparison *test = &item->of_ratios;
        const char *heading = test->baseline->setting_label;
        if (all.count > analysis->group_count)
            heading = keep_format("%s, from %s", heading, test->baseline->arm_label);
        if (strcmp(heading, last_heading) != 0)
            table_add_heading(table, heading);
        last_heading = heading;
        const char *place = keep_format("%u", test->baseline->record->identity.workers);
        caveats |= test->caveats;
        table_add_row(table,
                      WORDS(place, short_estimate(&item->alone), short_estimate(&item->combined),
                            short_estimate(&test->ratio),
                            keep_format(test->caveats ? "%s [%s]" : "%s%s", findings[test->verdict],
                                        caveat_letters(test->caveats))));
    }
    document_add(document, BLOCK_PARAGRAPH,
                 "The first ratio is the %s of %s, and the second that of %s, with 95%% intervals. "
                 "Their quotient, the ratio of ratios, is taken within each round; it is 1 if the "
                 "two changes simply multiply.",
                 analysis->run->metric->phrase, pair_name(all.items, CORNER_NEITHER),
                 pair_name(all.items, CORNER_SECOND));
    add_caveat_legend(document, caveats);
}
