#include "harness/analysis/challenge.h"

#include "harness/support/memory.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { ROUNDS_PER_PICK = 3 };

static struct estimate lead_over(const struct cell_summary *challenger,
                                 const struct cell_summary *rival, const struct metric *metric,
                                 bool picking)
{
    struct log_ratios logs = log_ratios_of(
        &(struct pairing){.baseline = rival, .contender = challenger, .metric = metric});
    size_t count = 0;
    for (size_t i = 0; i < logs.count; i++)
        if ((logs.rounds[i] % ROUNDS_PER_PICK == 0) == picking)
            logs.values[count++] = log(advantage(exp(logs.values[i]), metric));
    return estimate_from_logs(logs.values, count);
}

static double median_longest_wait_ns(const struct cell_record *cell)
{
    double *waits_ns = KEEP(double, cell->trial_count);
    size_t count = 0;
    for (size_t i = 0; i < cell->trial_count; i++)
        if (cell->trials[i]->status < TRIAL_CRASHED && !isnan(cell->trials[i]->wait_max_ns))
            waits_ns[count++] = cell->trials[i]->wait_max_ns;
    return count > 0 ? gsl_stats_median(waits_ns, 1, count) : NAN;
}

static void meet_best_rival(struct challenge_row *row, const struct group *group,
                            const struct metric *metric)
{
    double smallest_lead = INFINITY;
    for (size_t i = 0; i + 1 < group->cell_count; i++) {
        double lead = lead_over(row->challenger, group->cells[i], metric, true).value;
        if (lead < smallest_lead) {
            smallest_lead = lead;
            row->rival = group->cells[i];
        }
    }
    row->against_rival = row->rival ? lead_over(row->challenger, row->rival, metric, false)
                                    : estimate_from_logs(NULL, 0);
    row->outcome = row->against_rival.low > CHALLENGE_FLOOR ? FLOOR_HOLDS : FLOOR_OPEN;
    if (row->against_rival.high < CHALLENGE_FLOOR || row->challenger->worst_status >= TRIAL_CRASHED)
        row->outcome = FLOOR_FAILS;
}

static struct challenge_row challenge_row_of(const struct group *group, const struct metric *metric)
{
    const struct cell_summary *reference = group->cells[0];
    const struct cell_summary *challenger = group->cells[group->cell_count - 1];
    struct challenge_row row = {
        .challenger = challenger,
        .against_reference = paired_ratio(
            &(struct pairing){.baseline = reference, .contender = challenger, .metric = metric}),
        .contended = reference->rates[RATE_CONTENDED] >= LITTLE_CONTENTION,
        .fairness_change = challenger->fairness - reference->fairness,
        .longest_wait_ns = median_longest_wait_ns(challenger->record),
        .reference_longest_wait_ns = median_longest_wait_ns(reference->record),
    };
    meet_best_rival(&row, group, metric);
    return row;
}

bool challenge_row_is_less_fair(const struct challenge_row *row)
{
    return row->fairness_change < -CHALLENGE_FAIRNESS_SLACK;
}

bool challenge_row_waits_longer(const struct challenge_row *row)
{
    return row->longest_wait_ns > CHALLENGE_WAIT_FACTOR * row->reference_longest_wait_ns;
}

static double mean_gain(const struct challenge *challenge, const struct metric *metric,
                        bool only_contended)
{
    double *logs = KEEP(double, challenge->count);
    size_t count = 0;
    for (const struct challenge_row *row = challenge->rows;
         row < challenge->rows + challenge->count; row++)
        if (row->against_reference.count > 0 && (row->contended || !only_contended))
            logs[count++] = log(advantage(row->against_reference.value, metric));
    return estimate_from_logs(logs, count).value;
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
        challenge->longer_waits += challenge_row_waits_longer(&row);
    }
    challenge->gain = mean_gain(challenge, metric, false);
    challenge->contended_gain = mean_gain(challenge, metric, true);
}
