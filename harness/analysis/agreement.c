#include "harness/analysis/agreement.h"

#include "harness/analysis/labels.h"
#include "harness/analysis/parts.h"
#include "harness/support/memory.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

const char *const agreement_names[AGREEMENT_COUNT] = {"flip", "differ", "agree", "open", "alone"};

/* Without the arm's number, which depends on what else was in the list, but with its repeat. */
static const char *cell_key(const struct cell_record *cell, struct numbering *seen)
{
    struct cell_identity identity = cell->identity;
    size_t before = seen->texts.count;
    for (identity.arm = 0; number_of(seen, identity_key(&identity)) < before;)
        identity.arm++;
    return identity_key(&identity);
}

/* Returns, for each run, the position of each of its cells among the matches. */
static size_t **match_cells(struct matches *matches, const struct run_set *runs)
{
    struct numbering positions = {0};
    size_t **by_run = KEEP(size_t *, runs->count);
    size_t most = 0;
    for (size_t i = 0; i < runs->count; i++)
        most += runs->items[i]->run->cell_count;
    matches->cells = KEEP(struct cell_match, most);
    struct run_record all = {0};
    const struct run_record **origins = KEEP(const struct run_record *, most);
    for (size_t i = 0; i < runs->count; i++) {
        const struct run_record *run = runs->items[i]->run;
        struct numbering seen = {0};
        for (size_t j = 0; j < run->plan_count; j++)
            *APPEND(all.plans, all.plan_count) =
                (struct plan_record){.part = "", .units = run->plans[j].units};
        by_run[i] = KEEP(size_t, run->cell_count);
        for (size_t j = 0; j < run->cell_count; j++) {
            if (confirmed_part(run, run->cells[j]->identity.part))
                continue;
            by_run[i][j] = number_of(&positions, cell_key(run->cells[j], &seen));
            if (by_run[i][j] == matches->cell_count) {
                matches->cells[matches->cell_count++].by_run =
                    KEEP(const struct cell_summary *, runs->count);
                *APPEND(all.cells, all.cell_count) = run->cells[j];
                origins[matches->cell_count - 1] = run;
            }

            matches->cells[by_run[i][j]].by_run[i] = &runs->items[i]->cells[j];
        }
    }
    /* A parameter that is fixed within each run can still differ between them. */
    struct cell_summary *labelled = KEEP(struct cell_summary, all.cell_count);
    for (size_t i = 0; i < matches->cell_count; i++) {
        labelled[i].record = all.cells[i];
        labelled[i].run = origins[i];
        matches->cells[i].labelled = &labelled[i];
    }
    label_cells(&all, labelled);
    return by_run;
}

static enum agreement agreement_of(const struct match *match, size_t run_count)
{
    size_t verdicts[VERDICT_COUNT] = {0};
    size_t present = 0;
    for (size_t i = 0; i < run_count; i++) {
        const struct comparison *row = match->by_run[i];
        present += row != NULL;
        if (row && !has_caveat(row->caveats, "emulated"))
            verdicts[row->verdict]++;
    }
    size_t unequal = verdicts[VERDICT_FASTER] + verdicts[VERDICT_SLOWER];
    if (verdicts[VERDICT_FASTER] > 0 && verdicts[VERDICT_SLOWER] > 0)
        return AGREEMENT_FLIP;
    if (unequal > 0 && verdicts[VERDICT_EQUIVALENT] > 0)
        return AGREEMENT_DIFFER;
    if (unequal + verdicts[VERDICT_EQUIVALENT] > 1)
        return AGREEMENT_AGREE;
    return present > 1 ? AGREEMENT_OPEN : AGREEMENT_ALONE;
}

static struct named_values lasting_facts(const struct run_record *run)
{
    /* These differ between any two runs, even on one host: every time in a context is measured. */
    static const char *const incidental[] = {"date", "command_line", "seed", "*_ns", "*_ns.*"};
    struct named_values facts = {0};
    for (size_t i = 0; i < run->context.count; i++) {
        bool lasting = true;
        for (size_t j = 0; j < COUNT_OF(incidental); j++)
            lasting &= fnmatch(incidental[j], run->context.items[i].name, 0) != 0;
        if (lasting)
            *APPEND(facts.items, facts.count) = run->context.items[i];
    }
    struct words delays = delay_instructions_of(run);
    named_set(&facts, "delay_instruction", text_value(words_join(&delays, ", ")));
    return facts;
}

static bool is_same_trial(const struct trial_record *a, const struct trial_record *b)
{
    for (enum tally tally = 0; tally < TALLY_COUNT; tally++)
        if (islessgreater(a->tallies[tally], b->tallies[tally]))
            return false;
    return !islessgreater(a->started_s, b->started_s);
}

size_t original_position(const struct run_set *runs, size_t position)
{
    const struct run_record *own = runs->items[position]->run;
    for (size_t i = 0; own->trial_count > 0 && i < position; i++) {
        const struct run_record *other = runs->items[i]->run;
        if (other->trial_count > 0 && named_equal(&own->context, &other->context) &&
            is_same_trial(own->trials[0], other->trials[0]))
            return i;
    }
    return position;
}

/* Equal for runs of one host and build. A copy, or an emulated run, is in no class but its own. */
static size_t *classes_of(const struct run_set *runs)
{
    struct numbering classes = {0};
    size_t *by_run = KEEP(size_t, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        struct named_values facts = lasting_facts(runs->items[i]->run);
        bool apart = original_position(runs, i) != i || run_was_emulated(runs->items[i]->run);
        by_run[i] = number_of(&classes, apart ? keep_format("%zu", i)
                                              : named_key(&facts, "delay_instruction"));
    }
    return by_run;
}

static bool can_pool(const struct comparison *row)
{
    return row && !isnan(row->ratio.low) && !verdict_is_withheld(row);
}

/* Of the largest class. Runs that happen to agree do not make it surer than their own intervals
 * allow. */
static struct pool pool_of(const struct match *match, const size_t *classes, size_t run_count)
{
    size_t *sizes = KEEP(size_t, run_count);
    size_t largest = 0;
    for (size_t i = 0; i < run_count; i++)
        if (can_pool(match->by_run[i]) && ++sizes[classes[i]] > sizes[largest])
            largest = classes[i];
    struct pool pool = {.members = KEEP(bool, run_count), .lowest = INFINITY};
    double *logs = KEEP(double, run_count);
    size_t count = 0;
    double squares = 0;
    double measuring_error = 0;
    for (size_t i = 0; sizes[largest] > 1 && i < run_count; i++) {
        const struct comparison *row = match->by_run[i];
        if (classes[i] != largest || !can_pool(row))
            continue;
        pool.members[i] = true;
        pool.caveats |= row->caveats;
        pool.lowest = fmin(pool.lowest, row->ratio.value);
        pool.highest = fmax(pool.highest, row->ratio.value);
        logs[count++] = log(row->ratio.value);
        squares += pow(log(row->ratio.high / row->ratio.low) / 2, 2);
        measuring_error = fmax(measuring_error, row->ratio.measuring_error);
    }
    pool.ratio = estimate_from_logs(logs, count);
    double half_width =
        fmax(fmax(pool.ratio.sampling_error, sqrt(squares) / (double)count), measuring_error);
    pool.ratio.low = pool.ratio.value / exp(half_width);
    pool.ratio.high = pool.ratio.value * exp(half_width);
    for (size_t i = 0; i < run_count; i++)
        pool.containing += pool.members[i] && match->by_run[i]->ratio.low <= pool.ratio.value &&
                           pool.ratio.value <= match->by_run[i]->ratio.high;
    return pool;
}

struct matches matches_of(const struct run_set *runs)
{
    struct matches matches = {0};
    size_t **cell_positions = match_cells(&matches, runs);
    struct numbering positions = {0};
    for (size_t i = 0; i < runs->count; i++) {
        const struct analysis *analysis = runs->items[i];
        for (size_t j = 0; j < analysis->comparison_count; j++) {
            const struct comparison *row = analysis->comparisons[j];
            const char *part = row->contender->record->identity.part;
            if (row->regime || confirmed_part(analysis->run, part))
                continue;
            size_t baseline = cell_positions[i][row->baseline - analysis->cells];
            size_t contender = cell_positions[i][row->contender - analysis->cells];
            size_t position = number_of(&positions, keep_format("%zu %zu", baseline, contender));
            if (position >= matches.count) {
                const struct cell_summary *labelled = matches.cells[contender].labelled;

                *APPEND(matches.items, matches.count) = (struct match){
                    .by_run = KEEP(const struct comparison *, runs->count),
                    .first = row,
                    .place = label_within_study(labelled->record, labelled->setting_label),
                    .baseline = matches.cells[baseline].labelled->arm_label,
                    .contender = labelled->arm_label,
                };
            }
            matches.items[position].by_run[i] = row;
        }
    }
    const size_t *classes = classes_of(runs);
    for (size_t i = 0; i < matches.count; i++) {
        matches.items[i].agreement = agreement_of(&matches.items[i], runs->count);
        matches.items[i].pool = pool_of(&matches.items[i], classes, runs->count);
    }
    return matches;
}

struct context_differences context_differences_of(const struct run_set *runs)
{
    struct context_differences differences = {.by_run = KEEP(struct named_values, runs->count)};
    struct named_values *facts = differences.by_run;
    struct words names = {0};
    for (size_t i = 0; i < runs->count; i++) {
        facts[i] = lasting_facts(runs->items[i]->run);
        for (size_t j = 0; j < facts[i].count; j++)
            words_add_once(&names, facts[i].items[j].name);
    }
    for (size_t j = 0; j < names.count; j++)
        for (size_t i = 1; i < runs->count; i++)
            if (!values_equal(named_get(&facts[i], names.items[j]),
                              named_get(facts, names.items[j])))
                words_add_once(&differences.names, names.items[j]);
    return differences;
}
