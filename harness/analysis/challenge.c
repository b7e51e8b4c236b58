#include "harness/analysis/challenge.h"

#include "harness/support/memory.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { ROUNDS_PER_PICK = 3 };

struct split_logs {
    enum metric metric;
    bool picking;
    double *values;
    size_t count;
};

static void collect(void *state, uint32_t round, double log_ratio)
{
    struct split_logs *logs = state;
    if ((round % ROUNDS_PER_PICK == 0) == logs->picking)
        logs->values[logs->count++] = log(advantage(exp(log_ratio), logs->metric));
}

static struct estimate lead_over(const struct cell_summary *challenger,
                                 const struct cell_summary *rival, enum metric metric, bool picking)
{
    struct split_logs logs = {metric, picking, KEEP(double, rival->record->trial_count), 0};
    visit_pairs(&(struct pairing){.baseline = rival, .contender = challenger, .metric = metric},
                collect, &logs);
    return estimate_from_logs(logs.values, logs.count);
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

static void meet_best_rival(struct bout *bout, const struct group *group, enum metric metric)
{
    double smallest_lead = INFINITY;
    for (size_t i = 0; i + 1 < group->cell_count; i++) {
        double lead = lead_over(bout->challenger, group->cells[i], metric, true).value;
        if (lead < smallest_lead) {
            smallest_lead = lead;
            bout->rival = group->cells[i];
        }
    }
    bout->against_rival = bout->rival ? lead_over(bout->challenger, bout->rival, metric, false)
                                      : estimate_from_logs(NULL, 0);
    bout->outcome = bout->against_rival.low > CHALLENGE_FLOOR ? BOUT_HOLDS : BOUT_OPEN;
    if (bout->against_rival.high < CHALLENGE_FLOOR ||
        bout->challenger->worst_status >= TRIAL_CRASHED)
        bout->outcome = BOUT_FAILS;
}

static struct bout bout_of(const struct group *group, enum metric metric)
{
    const struct cell_summary *reference = group->cells[0];
    const struct cell_summary *challenger = group->cells[group->cell_count - 1];
    struct bout bout = {
        .challenger = challenger,
        .against_reference = paired_ratio(
            &(struct pairing){.baseline = reference, .contender = challenger, .metric = metric}),
        .contended = reference->rates[RATE_CONTENDED] >= LITTLE_CONTENTION,
        .fairness_change = challenger->fairness - reference->fairness,
        .longest_wait_ns = median_longest_wait_ns(challenger->record),
        .reference_longest_wait_ns = median_longest_wait_ns(reference->record),
    };
    meet_best_rival(&bout, group, metric);
    return bout;
}

bool bout_is_less_fair(const struct bout *bout)
{
    return bout->fairness_change < -CHALLENGE_FAIRNESS_SLACK;
}

bool bout_waits_longer(const struct bout *bout)
{
    return bout->longest_wait_ns > CHALLENGE_WAIT_FACTOR * bout->reference_longest_wait_ns;
}

static double mean_gain(const struct challenge *challenge, enum metric metric, bool only_contended)
{
    double *logs = KEEP(double, challenge->count);
    size_t count = 0;
    for (const struct bout *bout = challenge->bouts; bout < challenge->bouts + challenge->count;
         bout++)
        if (bout->against_reference.count > 0 && (bout->contended || !only_contended))
            logs[count++] = log(advantage(bout->against_reference.value, metric));
    return estimate_from_logs(logs, count).value;
}

void challenge_add(struct challenge *challenge, const struct analysis *analysis)
{
    enum metric metric = analysis->run->metric;
    for (size_t i = 0; i < analysis->group_count; i++) {
        if (analysis->groups[i].cell_count < 2)
            continue;
        struct bout bout = bout_of(&analysis->groups[i], metric);
        *APPEND(challenge->bouts, challenge->count) = bout;
        challenge->outcomes[bout.outcome]++;
        challenge->contended += bout.contended;
        challenge->less_fair += bout_is_less_fair(&bout);
        challenge->longer_waits += bout_waits_longer(&bout);
    }
    challenge->gain = mean_gain(challenge, metric, false);
    challenge->contended_gain = mean_gain(challenge, metric, true);
}
