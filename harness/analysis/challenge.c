#include "harness/analysis/challenge.h"

#include "harness/support/memory.h"

#include <math.h>

enum floor_outcome floor_outcome_of(const struct group *group, const struct cell_summary *rival,
                                    struct estimate *lead)
{
    const struct cell_summary *challenger = group->cells[group->cell_count - 1];
    const struct metric *metric = rival->run->metric;
    *lead =
        advantage_of(paired_ratio(&(struct pairing){rival, challenger, .metric = metric}), metric);
    if (lead->high < CHALLENGE_FLOOR || challenger->worst_status >= TRIAL_CRASHED)
        return FLOOR_FAILS;
    /* A rival that breaks, or never makes progress, sets no floor. */
    bool no_rival = !rival->ranked || rival->collapses == rival->record->trial_count;
    return (lead->low > CHALLENGE_FLOOR || no_rival) && challenger->collapses <= rival->collapses
               ? FLOOR_HOLDS
               : FLOOR_OPEN;
}

/* The floor holds only if it holds against each, which needs no correction for their number. */
static void meet_every_rival(struct challenge_row *row, const struct group *group)
{
    static const int gravity[FLOOR_OUTCOME_COUNT] = {[FLOOR_OPEN] = 1, [FLOOR_FAILS] = 2};
    row->against_rival = estimate_from_logs(NULL, 0);
    for (size_t i = 0; i + 1 < group->cell_count; i++) {
        struct estimate lead;
        enum floor_outcome outcome = floor_outcome_of(group, group->cells[i], &lead);
        if (gravity[outcome] > gravity[row->outcome] ||
            (outcome == row->outcome && lead.count > 0 && !(row->against_rival.low <= lead.low))) {
            row->outcome = outcome;
            row->rival = group->cells[i];
            row->against_rival = lead;
        }
    }
}

static struct challenge_row challenge_row_of(const struct group *group, const struct metric *metric)
{
    const struct cell_summary *reference = group->cells[0];
    const struct cell_summary *challenger = group->cells[group->cell_count - 1];
    struct challenge_row row = {
        .challenger = challenger,
        .against_reference = advantage_of(
            paired_ratio(&(struct pairing){reference, challenger, .metric = metric}), metric),
        .contended = reference->rates[RATE_CONTENDED] >= LITTLE_CONTENTION,
        .fairness_change = challenger->fairness - reference->fairness,
        .tail = paired_ratio(&(struct pairing){reference, challenger, .metric = OPERATION_P99}),
    };
    meet_every_rival(&row, group);
    row.caveats = inherited_caveats(challenger->caveats | (row.rival ?: reference)->caveats);
    return row;
}

bool challenge_row_is_less_fair(const struct challenge_row *row)
{
    return row->fairness_change < -CHALLENGE_FAIRNESS_SLACK;
}

bool challenge_row_has_longer_tail(const struct challenge_row *row)
{
    return row->tail.low > CHALLENGE_TAIL_FACTOR;
}

/* The settings share the host's states, so the ends of their intervals are averaged as they are. */
static struct estimate mean_gain(const struct challenge *challenge, bool only_contended)
{
    size_t count = 0;
    double sums[3] = {0};
    for (size_t i = 0; i < challenge->count; i++) {
        const struct estimate *gain = &challenge->rows[i].against_reference;
        if (gain->count == 0 || (only_contended && !challenge->rows[i].contended))
            continue;
        count++;
        sums[0] += log(gain->value);
        sums[1] += log(gain->low);
        sums[2] += log(gain->high);
    }
    return (struct estimate){count, exp(sums[0] / (double)count), exp(sums[1] / (double)count),
                             .high = exp(sums[2] / (double)count)};
}

void challenge_add(struct challenge *challenge, const struct analysis *analysis)
{
    const struct metric *metric = analysis->run->metric;
    for (size_t i = 0; i < analysis->group_count; i++) {
        if (analysis->groups[i].cell_count < 2)
            continue;
        struct challenge_row row = challenge_row_of(&analysis->groups[i], metric);
        *APPEND(challenge->rows, challenge->count) = row;
        challenge->outcomes[row.outcome]++;
        challenge->contended += row.contended;
        challenge->less_fair += challenge_row_is_less_fair(&row);
        challenge->longer_tails += challenge_row_has_longer_tail(&row);
    }
    challenge->gain = mean_gain(challenge, false);
    challenge->contended_gain = mean_gain(challenge, true);
}
