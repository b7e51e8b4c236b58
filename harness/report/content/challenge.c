#include "harness/analysis/challenge.h"
#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

void add_challenge_answer(struct document *document, const struct part *parts, size_t count)
{
    struct challenge challenge = {0};
    const char *reference = NULL;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].challenge && parts[i].analysis.group_count > 0) {
            challenge_add(&challenge, &parts[i].analysis);
            reference = parts[i].analysis.groups[0].cells[0]->arm_label;
        }
    }
    if (challenge.count == 0)
        return;
    document_add(document, BLOCK_BULLET,
                 "Of %s, %s stays above %g times every rival in %zu and falls below that in %zu; "
                 "%zu need more rounds.",
                 counted(challenge.count, "setting"), challenge.rows[0].challenger->arm_label,
                 CHALLENGE_FLOOR, challenge.outcomes[FLOOR_HOLDS], challenge.outcomes[FLOOR_FAILS],
                 challenge.outcomes[FLOOR_OPEN]);
    document_add(document, BLOCK_BULLET,
                 "As a geometric mean it is %s times as good as %s over the %zu settings in which "
                 "that lock is contended, and %s times over all.",
                 short_estimate(&challenge.contended_gain), reference, challenge.contended,
                 short_estimate(&challenge.gain));
    document_add(document, BLOCK_BULLET,
                 "Its Jain's index is more than %g below that of %s in %s, and its p99 operation "
                 "time is shown to be over %g times as long in %zu.",
                 CHALLENGE_FAIRNESS_SLACK, reference, counted(challenge.less_fair, "setting"),
                 CHALLENGE_TAIL_FACTOR, challenge.longer_tails);
}

void add_challenge_table(struct document *document, const struct analysis *analysis)
{
    static const char *const outcomes[FLOOR_OUTCOME_COUNT] = {"holds", "fails", "open"};
    struct challenge challenge = {0};
    challenge_add(&challenge, analysis);
    struct table *table = document_add_table(
        document, "llrlr",
        WORDS("", "hardest rival", "against it", "", "against first", "fairness", "op p99"));
    for (const struct challenge_row *row = challenge.rows; row < challenge.rows + challenge.count;
         row++)
        table_add_row(table,
                      WORDS(group_label(row->challenger), row->rival ? row->rival->arm_label : "-",
                            short_estimate(&row->against_rival),
                            keep_format(row->caveats ? "%s [%s]" : "%s%s", outcomes[row->outcome],
                                        caveat_letters(row->caveats)),
                            keep_format("%s%s", short_ratio(row->against_reference.value),
                                        row->contended ? " c" : ""),
                            keep_format("%+.2f%s", row->fairness_change,
                                        challenge_row_is_less_fair(row) ? " !" : ""),
                            keep_format("%s%s", short_estimate(&row->tail),
                                        challenge_row_has_longer_tail(row) ? " !" : "")));
    document_add(
        document, BLOCK_PARAGRAPH,
        "The floor holds where the interval against every rival lies above it; the hardest has the "
        "lowest bound. The last three columns set the challenger beside the first lock: its ratio "
        "(c where that lock waited once in 1000 acquisitions or more), the change in Jain's index, "
        "and the ratio of their p99 operation times. A ! marks a figure beyond its limit.");
    unsigned caveats = 0;
    for (size_t i = 0; i < challenge.count; i++)
        caveats |= challenge.rows[i].caveats;
    add_caveat_legend(document, caveats);
}
