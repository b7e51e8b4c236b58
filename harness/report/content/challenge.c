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
    document_add(
        document, BLOCK_BULLET,
        "Of %s, %s stays above %g times the best rival in %zu and falls below that in %zu; "
        "%zu need more rounds.",
        counted(challenge.count, "setting"), challenge.rows[0].challenger->arm_label,
        CHALLENGE_FLOOR, challenge.outcomes[FLOOR_HOLDS], challenge.outcomes[FLOOR_FAILS],
        challenge.outcomes[FLOOR_OPEN]);
    document_add(document, BLOCK_BULLET,
                 "As a geometric mean it is %s times as good as %s over the %zu settings in which "
                 "that lock is contended, and %s times over all.",
                 format_ratio(challenge.contended_gain), reference, challenge.contended,
                 format_ratio(challenge.gain));
    document_add(document, BLOCK_BULLET,
                 "Its Jain's index is more than %g below that of %s in %s, and the median of its "
                 "longest waits is over %g times as long in %zu.",
                 CHALLENGE_FAIRNESS_SLACK, reference, counted(challenge.less_fair, "setting"),
                 CHALLENGE_WAIT_FACTOR, challenge.longer_waits);
}

void add_challenge_table(struct document *document, const struct analysis *analysis)
{
    static const char *const outcomes[FLOOR_OUTCOME_COUNT] = {"holds", "fails", "open"};
    struct challenge challenge = {0};
    challenge_add(&challenge, analysis);
    struct table *table = document_add_table(
        document, "llrlr",
        WORDS("", "best rival", "against it", "", "against first", "fairness", "longest wait"));
    for (const struct challenge_row *row = challenge.rows; row < challenge.rows + challenge.count;
         row++)
        table_add_row(table,
                      WORDS(group_label(row->challenger), row->rival ? row->rival->arm_label : "-",
                            short_estimate(&row->against_rival), outcomes[row->outcome],
                            keep_format("%s%s", short_ratio(row->against_reference.value),
                                        row->contended ? " c" : ""),
                            keep_format("%+.2f%s", row->fairness_change,
                                        challenge_row_is_less_fair(row) ? " !" : ""),
                            keep_format("%s / %s%s", format_time(row->longest_wait_ns),
                                        format_time(row->reference_longest_wait_ns),
                                        challenge_row_waits_longer(row) ? " !" : "")));
    document_add(document, BLOCK_PARAGRAPH,
                 "Every third round picks the best rival, and the others give the ratio to it. The "
                 "last three columns set the challenger beside the first lock: its ratio (c where "
                 "that lock waited once in 1000 acquisitions or more), the change in Jain's index, "
                 "and both locks' median longest wait. A ! marks a figure beyond its limit.");
}
