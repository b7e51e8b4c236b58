#include "harness/analysis/labels.h"
#include "harness/report/content/answer.h"
#include "harness/report/content/phrases.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

enum { MOST_RIVALS_TOLD = 3, MOST_NAMED = 6 };

/* How the recommended arm does against one other, over all the settings. */
struct record {
    const char *rival;
    size_t settings;
    size_t verdicts[VERDICT_COUNT];
    struct comparison least; /* of its wins */
    struct comparison most;
};

static double lead_in(const struct comparison *row)
{
    return advantage(row->ratio.value, row->contender->run->metric);
}

static struct record record_against(const struct question *question, const char *choice,
                                    const char *rival)
{
    const struct analysis *analysis = &question->analysis;
    struct record record = {.rival = rival};
    for (const struct group *group = analysis->groups;
         group < analysis->groups + analysis->group_count; group++) {
        const struct cell_summary *own = cell_of_arm(group, choice);
        const struct cell_summary *other = cell_of_arm(group, rival);
        if (!own || !other || !other->ranked)
            continue;
        struct comparison row = compare_cells(analysis, group, other, own, NULL);
        record.settings++;
        record.verdicts[row.verdict]++;
        if (row.verdict != VERDICT_FASTER || !row.contender)
            continue;
        if (!record.least.contender || lead_in(&row) < lead_in(&record.least))
            record.least = row;
        if (!record.most.contender || lead_in(&row) > lead_in(&record.most))
            record.most = row;
    }
    return record;
}

static const char *lead_of(const struct comparison *row)
{
    return lead_phrase(lead_in(row), row->contender->run->metric);
}

/* Both ends in one unit: "12% to 85%", "1.12 to 4.5 times". */
static const char *lead_range(double low, double high, const struct metric *metric)
{
    const char *to = lead_phrase(high, metric);
    const char *from = lead_phrase(low, metric);
    if (strchr(to, '%'))
        return keep_format("%s to %s", from, to);
    return strchr(from, '%') ? keep_format("%.2f to %s", low, to)
                             : keep_format("%.*s to %s", (int)strcspn(from, " "), from, to);
}

static const char *lead_with_interval(const struct comparison *row)
{
    const struct metric *metric = row->contender->run->metric;
    struct estimate lead = advantage_of(row->ratio, metric);
    return keep_format("%s (95%% interval %s)", lead_of(row),
                       lead_range(lead.low, lead.high, metric));
}

/* "futex by 12% to 85% in 4 of 6 settings" */
static const char *win_phrase(struct answer *answer, const struct record *record, bool in_full)
{
    size_t wins = record->verdicts[VERDICT_FASTER];
    const struct comparison *most = &record->most;
    answer->caveats |= record->least.caveats | most->caveats;
    if (wins == 1 && (in_full || record->settings == 1))
        return keep_format("%s by %s%s", record->rival,
                           in_full ? lead_with_interval(most) : lead_of(most),
                           in_full ? keep_format(" on %s", place_of(most->contender)) : "");
    const char *size =
        strcmp(lead_of(&record->least), lead_of(most)) == 0
            ? lead_of(most)
            : lead_range(lead_in(&record->least), lead_in(most), most->contender->run->metric);
    const char *where = wins < record->settings ? keep_format("%zu of %zu", wins, record->settings)
                        : wins == 2             ? "both"
                                                : keep_format("all %zu", wins);
    return keep_format("%s by %s in %s settings%s", record->rival, size, where,
                       in_full ? keep_format(" (most on %s)", place_of(most->contender)) : "");
}

struct rivals {
    struct words beaten; /* as phrases: the baseline first, and then the closest */
    size_t beaten_count;
    struct words equivalent;
    struct words undecided;
};

static struct rivals meet_rivals(struct answer *answer, const struct question *question,
                                 const char *choice, size_t most_told)
{
    struct words order = WORDS(question->analysis.groups->cells[0]->arm_label);
    for (size_t i = 0; i < question->ranking.arm_count; i++)
        words_add_once(&order, question->ranking.arms[i].label);
    struct rivals rivals = {0};
    for (size_t i = 0; i < order.count; i++) {
        struct record record = strcmp(order.items[i], choice) == 0
                                   ? (struct record){0}
                                   : record_against(question, choice, order.items[i]);
        if (record.least.contender && record.most.contender && rivals.beaten_count++ < most_told)
            words_add(&rivals.beaten,
                      win_phrase(answer, &record, rivals.beaten_count == 1 && most_told > 1));
        else if (record.settings > 0 &&
                 record.verdicts[VERDICT_FASTER] + record.verdicts[VERDICT_SLOWER] == 0)
            words_add(record.verdicts[VERDICT_INCONCLUSIVE] ? &rivals.undecided
                                                            : &rivals.equivalent,
                      record.rival);
    }
    return rivals;
}

static const char *scope_of(const struct analysis *analysis)
{
    return analysis->group_count == 1
               ? keep_format("on %s", place_of(analysis->groups->cells[0]))
               : keep_format(analysis->group_count == 2 ? "in both settings"
                                                        : "in all %zu settings",
                             analysis->group_count);
}

static void add_tie(struct answer *answer, const struct question *question,
                    const struct rivals *rivals, enum importance importance)
{
    const struct analysis *analysis = &question->analysis;
    struct words all = arm_labels_of(analysis);
    struct words arms = {0};
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i], question->ranking.arms->label) == 0 ||
            words_contain(&rivals->equivalent, all.items[i]) ||
            words_contain(&rivals->undecided, all.items[i]))
            words_add(&arms, all.items[i]);
    for (size_t i = 0; i < analysis->comparison_count; i++)
        answer->caveats |= analysis->comparisons[i]->caveats;
    if (arms.count == 1)
        answer_add(answer, importance, "Use %s: no other is both sound and fair %s.", arms.items[0],
                   scope_of(analysis));
    else if (rivals->undecided.count == 0)
        answer_add(answer, importance, "Use %s: %s are equivalent, within %g%% in %s %s.",
                   arms.count == 2 ? "either" : "any", some_in_prose(arms, MOST_NAMED),
                   analysis->run->margin * 100, analysis->run->metric->phrase, scope_of(analysis));
    else
        answer_add(answer, importance, "No winner yet between %s in %s %s.",
                   some_in_prose(arms, MOST_NAMED), analysis->run->metric->phrase,
                   scope_of(analysis));
}

static void add_exceptions(struct answer *answer, const struct question *question,
                           enum importance importance)
{
    const struct ranked_arm *choice = question->ranking.arms;
    const struct comparison *loss = &choice->worst_shown_loss;
    if (loss->contender) {
        size_t losses =
            choice->settings - choice->wins - choice->ties - choice->starving - choice->failures;
        answer->caveats |= loss->caveats;
        answer_add(answer, importance, "But on %s, %s beats it by %s%s.", place_of(loss->contender),
                   loss->baseline->arm_label,
                   lead_phrase(1 / lead_in(loss), loss->contender->run->metric),
                   losses > 1 ? keep_format(", the worst of its %zu losses", losses) : "");
    }
    struct words starving = {0};
    size_t settings = 0;
    for (size_t i = 0; i < question->analysis.group_count; i++) {
        const struct words *own = &question->ranking.leaders[i].starving;
        settings += own->count > 0;
        for (size_t j = 0; j < own->count; j++)
            words_add_once(&starving, own->items[j]);
    }
    if (settings > 0)
        answer_add(answer, importance, "%s%s %s ahead only by starving a worker.",
                   question->analysis.group_count > 1
                       ? keep_format("In %s, ", counted(settings, "setting"))
                       : "",
                   some_in_prose(starving, MOST_NAMED), starving.count > 1 ? "are" : "is");
}

void add_recommendation(struct answer *answer, const struct question *question,
                        enum importance importance, bool alone)
{
    const struct analysis *analysis = &question->analysis;
    const struct ranked_arm *choice = question->ranking.arms;
    if (choice->failures == choice->settings) {
        struct words arms = arm_labels_of(analysis);
        answer_add(answer, importance, "No verdict on the %s of %s.", analysis->run->metric->phrase,
                   some_in_prose(arms, MOST_NAMED));
        return;
    }
    struct rivals rivals =
        meet_rivals(answer, question, choice->label, alone ? MOST_RIVALS_TOLD : 1);
    if (rivals.beaten_count == 0) {
        add_tie(answer, question, &rivals, importance);
    } else {
        /* Nobody chooses their think time, so a condition is only said to do best. */
        const struct cell_record *first = analysis->groups->cells[0]->record;
        const char *opening = choice->worst_shown_loss.contender
                                  ? "None wins everywhere; the safest is"
                              : compares_locks(first) ? "Use"
                                                      : "The best is";
        if (rivals.beaten_count > rivals.beaten.count)
            words_add(&rivals.beaten,
                      keep_format("%zu more", rivals.beaten_count - rivals.beaten.count));
        answer_add(answer, importance, "%s %s: in %s it beats %s.", opening, choice->label,
                   analysis->run->metric->phrase,
                   words_join(&rivals.beaten, rivals.beaten.count > 2 ? "; " : ", and "));
        words_add_all(&rivals.equivalent, &rivals.undecided);
        if (rivals.equivalent.count > 0)
            answer_add(answer, alone ? IMPORTANT : OPTIONAL, "%s cannot be told from it.",
                       some_in_prose(rivals.equivalent, MOST_NAMED));
    }
    add_exceptions(answer, question, importance);
}
