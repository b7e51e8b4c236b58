#include "harness/analysis/needs.h"

#include "harness/analysis/challenge.h"
#include "harness/analysis/leaders.h"
#include "harness/analysis/parts.h"
#include "harness/support/memory.h"

#include <math.h>
#include <sys/param.h>

#define SMALLEST_WINDOW_SCALE 0.25
#define LARGEST_WINDOW_SCALE 8.0
/* A window spans so many of its longest waits, so that a lock's sleeps are not cut off. */
enum { WAITS_IN_WINDOW = 10, WANTED_SAMPLES = 1000 };

static void raise_need(struct cell_need *needs, const struct analysis *analysis,
                       const struct comparison *row, enum need need)
{
    const struct cell_summary *arms[] = {row->baseline, row->contender};
    double rounds = (double)MIN(arms[0]->record->trial_count, arms[1]->record->trial_count);
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        struct cell_need *own = &needs[arms[i] - analysis->cells];
        own->need = MAX(own->need, need);
        if (need == NEED_VERDICT)
            own->rounds_left = fmin(own->rounds_left, row->rounds_needed - rounds);
    }
}

static enum need need_of(const struct comparison *row, double margin)
{
    const struct estimate *ratio = &row->ratio;
    if (!row->baseline->ranked || !row->contender->ranked || ratio->count < 2 ||
        has_caveat(row->caveats, "nothing_replaced"))
        return NEED_NONE;
    if (row->verdict == VERDICT_INCONCLUSIVE)
        return ratio->sampling_error > ratio->measuring_error &&
                       !(isinf(row->rounds_needed) && verdict_is_withheld(row) &&
                         ratio->count >= 4 * (size_t)next_look(0))
                   ? NEED_VERDICT
                   : NEED_NONE;
    return row->verdict == VERDICT_EQUIVALENT || estimate_is_precise(ratio, margin)
               ? NEED_NONE
               : NEED_PRECISION;
}

static void find_needs(struct cell_need *needs, const struct analysis *analysis,
                       const struct group *group)
{
    for (size_t i = 0; i < group->comparison_count; i++)
        if (!group->comparisons[i].regime)
            raise_need(needs, analysis, &group->comparisons[i],
                       need_of(&group->comparisons[i], analysis->run->margin));
    const struct cell_summary *best = leaders_of(analysis, group).best;
    for (size_t i = 0; best && i < group->cell_count; i++) {
        if (group->cells[i] == best)
            continue;
        struct comparison row = compare_cells(analysis, group, best, group->cells[i], NULL);
        if (need_of(&row, analysis->run->margin) == NEED_VERDICT)
            raise_need(needs, analysis, &row, NEED_PRECISION);
    }
}

/* Only the floor matters here, and the challenger's gain over the reference. */
static void find_challenge_needs(struct cell_need *needs, const struct analysis *analysis,
                                 const struct group *group)
{
    struct comparison row = {.contender = group->cells[group->cell_count - 1],
                             .rounds_needed = NAN};
    for (size_t i = 0; i + 1 < group->cell_count; i++) {
        row.baseline = group->cells[i];
        if (floor_outcome_of(group, row.baseline, &row.ratio) == FLOOR_OPEN && row.ratio.count > 1)
            raise_need(needs, analysis, &row, NEED_VERDICT);
        else if (i == 0 && row.ratio.sampling_error > 1 - CHALLENGE_FLOOR)
            raise_need(needs, analysis, &row, NEED_PRECISION);
    }
}

/* Only from a cell's first trial, which no verdict is known for, and which a resumed run has too.
 */
static double window_scale_of(const struct cell_summary *cell)
{
    const struct trial_record *first = cell->record->trials[0];
    const struct metric *metric = cell->run->metric;
    double window_ns = first->tallies[TALLY_SECONDS] * 1e9;
    if (first->round != 0 || first->status != TRIAL_OK || trial_collapsed(first))
        return 1;
    double for_waits =
        isnan(first->wait_max_ns) ? 1 : fmin(1, WAITS_IN_WINDOW * first->wait_max_ns / window_ns);
    double error =
        first->active_workers / first->tallies[TALLY_OPERATIONS] + first->clock_step_ns / window_ns;
    double for_errors = metric->needs_waits ? WANTED_SAMPLES / first->timed_waits
                                            : error / fmax(cell->run->margin / 8, 0.001);
    return fmin(fmax(fmax(for_waits, for_errors), SMALLEST_WINDOW_SCALE), LARGEST_WINDOW_SCALE);
}

struct cell_need *needs_of(const struct analysis *analysis)
{
    struct cell_need *needs = KEEP(struct cell_need, analysis->run->cell_count);
    for (size_t i = 0; i < analysis->run->cell_count; i++) {
        const struct cell_summary *cell = &analysis->cells[i];
        needs[i] = (struct cell_need){NEED_NONE, NAN, window_scale_of(cell)};
    }
    struct parts parts = parts_of(analysis);
    for (const struct part *part = parts.items; part < parts.items + parts.count; part++) {
        for (size_t i = 0; i < part->analysis.group_count; i++) {
            const struct group *group = &part->analysis.groups[i];
            (part->challenge ? find_challenge_needs : find_needs)(needs, analysis, group);
            /* With nothing to compare, the figure itself is the answer. */
            for (size_t j = 0; group->comparison_count == 0 && j < group->cell_count; j++)
                if (group->cells[j]->judged.sampling_error > analysis->run->margin)
                    needs[group->cells[j] - analysis->cells].need = NEED_VERDICT;
        }
    }
    return needs;
}
