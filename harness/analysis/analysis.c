#include "harness/analysis/analysis.h"

#include "harness/analysis/labels.h"
#include "harness/support/memory.h"
#include "harness/support/numbering.h"

#include <math.h>
#include <string.h>

enum { FEWEST_PAIRS_IN_REGIME = 3 };

static void form_groups(struct analysis *analysis)
{
    struct numbering groups = {0};
    for (size_t i = 0; i < analysis->run->cell_count; i++) {
        struct cell_summary *cell = &analysis->cells[i];
        const char *key = keep_format(
            "%s%s", identity_pairing_key(&cell->record->identity, cell->record->compare),
            compares_locks(cell->record) ? "" : cell->lock_label);
        size_t position = number_of(&groups, key);
        if (position == analysis->group_count)
            APPEND(analysis->groups, analysis->group_count)->label =
                label_within_study(cell->record, group_heading(cell));
        struct group *group = &analysis->groups[position];
        *APPEND(group->cells, group->cell_count) = cell;
    }
}

static bool is_swept(const struct group *group, const struct cell_identity *own, const char *name)
{
    for (size_t i = 0; i < group->cell_count; i++) {
        const struct cell_identity *other = &group->cells[i]->record->identity;
        if (other->arm == own->arm && !values_equal(named_get(&other->primitive_params, name),
                                                    named_get(&own->primitive_params, name)))
            return true;
    }
    return false;
}

/* Two locks pair at each value of a parameter that both sweep. Their defaults need not agree. */
static bool are_paired(const struct group *group, const struct cell_record *baseline,
                       const struct cell_record *contender)
{
    if (contender->is_baseline)
        return false;
    const struct named_values *params = &baseline->identity.primitive_params;
    for (size_t i = 0; compares_locks(baseline) && i < params->count; i++) {
        const struct value *other =
            named_find(&contender->identity.primitive_params, params->items[i].name);
        if (other && !values_equal(params->items[i].value, *other) &&
            is_swept(group, &baseline->identity, params->items[i].name))
            return false;
    }
    return true;
}

static void add_rows(const struct analysis *analysis, struct group *group,
                     const struct cell_summary *baseline, const struct cell_summary *contender)
{
    struct pairing pairing = {baseline, contender, analysis->run->metric, &analysis->regimes, NULL};
    const char *const *next_regime = regime_names;
    do {
        struct estimate ratio = paired_ratio(&pairing);
        if (!pairing.regime || ratio.count >= FEWEST_PAIRS_IN_REGIME)
            *APPEND(group->comparisons, group->comparison_count) = (struct comparison){
                .baseline = baseline,
                .contender = contender,
                .regime = pairing.regime,
                .ratio = ratio,
            };
        pairing.regime = *next_regime++;
    } while (pairing.regime && analysis->regimes.count > 0);
}

static void compare_within(struct analysis *analysis, struct group *group)
{
    struct cell_summary **baselines = NULL;
    size_t baseline_count = 0;
    for (size_t i = 0; i < group->cell_count; i++)
        if (group->cells[i]->record->is_baseline)
            *APPEND(baselines, baseline_count) = group->cells[i];
    for (size_t i = 0; i < group->cell_count; i++)
        for (size_t j = 0; j < baseline_count; j++)
            if (are_paired(group, baselines[j]->record, group->cells[i]->record))
                add_rows(analysis, group, baselines[j], group->cells[i]);
    for (size_t i = 0; i < group->comparison_count; i++)
        *APPEND(analysis->comparisons, analysis->comparison_count) = &group->comparisons[i];
}

/* Noise only ever slows a trial, so the best that was seen is the safest bound. */
static void find_ceilings(const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    struct numbering loads = {0};
    size_t *load_of = KEEP(size_t, run->cell_count);
    double *unshared = KEEP(double, run->cell_count);
    double *serial = KEEP(double, run->cell_count);
    for (size_t i = 0; i < run->cell_count; i++) {
        size_t load = load_of[i] = number_of(&loads, identity_load_key(&run->cells[i]->identity));
        for (size_t j = 0; j < run->cells[i]->trial_count; j++) {
            unshared[load] = fmax(unshared[load], run->cells[i]->trials[j]->unshared_rate);
            serial[load] = fmax(serial[load], 1e9 / run->cells[i]->trials[j]->serial_ns);
        }
    }
    for (size_t i = 0; i < run->cell_count; i++) {
        size_t load = load_of[i];
        struct cell_summary *cell = &analysis->cells[i];
        cell->ceiling_is_serial = serial[load] > 0 && serial[load] < unshared[load];
        cell->ceiling = cell->ceiling_is_serial ? serial[load]
                        : unshared[load] > 0    ? unshared[load]
                                                : NAN;
    }
}

/* The time around the windows is shared out in proportion to them. */
static void find_trial_times(const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    double windows_s = 0;
    for (size_t i = 0; i < run->trial_count; i++)
        windows_s += fmax(run->trials[i]->tallies[TALLY_SECONDS], 0);
    for (size_t i = 0; i < run->cell_count; i++)
        analysis->cells[i].trial_seconds = cell_total(run->cells[i], TALLY_SECONDS) /
                                           (double)run->cells[i]->trial_count *
                                           fmax(1, run_seconds(run) / windows_s);
}

const struct analysis *analyse(const struct run_record *run)
{
    struct analysis *analysis = KEEP(struct analysis, 1);
    analysis->run = run = run_in_own_terms(run);
    analysis->cells = KEEP(struct cell_summary, run->cell_count);
    for (size_t i = 0; i < run->cell_count; i++)
        analysis->cells[i] = summarise_cell(run, run->cells[i]);
    label_cells(run, analysis->cells);
    find_ceilings(analysis);
    find_trial_times(analysis);
    analysis->regimes = regimes_of_run(run);
    form_groups(analysis);
    for (size_t i = 0; i < analysis->group_count; i++)
        compare_within(analysis, &analysis->groups[i]);
    judge_comparisons(analysis->comparisons, analysis->comparison_count, run->metric, run->margin);
    return analysis;
}
