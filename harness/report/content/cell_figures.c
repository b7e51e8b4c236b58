#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>

/* Fills a row after its label. */
typedef struct words row_maker(const struct cell_summary *cell, const struct words *headings);

/* A measure is the price of a speed, so the speed comes first. */
static struct words measure_row(const struct cell_summary *cell, const struct words *headings)
{
    struct words row = WORDS(format_number(cell->ops_per_second.value));
    for (size_t i = 1; i < headings->count; i++)
        words_add(&row, format_number(named_number(&cell->measures, headings->items[i])));
    return row;
}

static bool has_measure(const struct group *group, const struct words *names)
{
    for (size_t i = 0; i < group->cell_count; i++)
        for (size_t j = 0; j < names->count; j++)
            if (named_find(&group->cells[i]->measures, names->items[j]))
                return true;
    return false;
}

static void add_table(struct document *document, const struct analysis *analysis,
                      struct words headings, row_maker *make_row)
{
    struct words all_headings = WORDS("");
    for (size_t i = 0; i < headings.count; i++)
        words_add(&all_headings, headings.items[i]);
    struct table *table = document_add_table(document, "lr", all_headings);
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct group *group = &analysis->groups[i];
        if (make_row == measure_row && !has_measure(group, &headings))
            continue;
        table_add_heading(table, group->label);
        for (size_t j = 0; j < group->cell_count; j++) {
            const struct cell_summary *cell = group->cells[j];
            bool unverified = has_caveat(cell->caveats, "unverified");
            struct words row =
                WORDS(keep_format("%s%s", cell->arm_label, unverified ? " [U]" : ""));
            struct words figures = make_row(cell, &headings);
            for (size_t k = 0; k < figures.count; k++)
                words_add(&row, figures.items[k]);
            table_add_row(table, row);
        }
    }
}

static struct words wait_row(const struct cell_summary *cell, const struct words *headings)
{
    (void)headings;
    return WORDS(format_time(cell->waits.p50_ns), format_time(cell->waits.p99_ns),
                 format_time(cell->waits.p999_ns), format_time(cell->waits.max_ns),
                 isnan(cell->fairness) ? "-" : keep_format("%.3f", cell->fairness),
                 format_time(cell->cpu_ns_per_op));
}

static struct words counter_row(const struct cell_summary *cell, const struct words *headings)
{
    (void)headings;
    const double *rates = cell->rates;
    return WORDS(format_percent(rates[RATE_CONTENDED]),
                 format_number(round(rates[RATE_SPINS] * 1000) / 1000),
                 format_number(round(rates[RATE_SLEEPS])),
                 format_number(round(rates[RATE_WAKEUPS])),
                 format_number(round(rates[RATE_CONTEXT_SWITCHES])),
                 format_number(round(rates[RATE_PAGE_FAULTS])));
}

static struct words hardware_row(const struct cell_summary *cell, const struct words *headings)
{
    (void)headings;
    return WORDS(format_number(cell->rates[RATE_CYCLES]),
                 format_number(cell->rates[RATE_INSTRUCTIONS]),
                 format_number(cell->rates[RATE_CACHE_MISSES]));
}

/* A measure that is the same wherever it occurs needs a phrase, not a column. */
static void add_measures(struct document *document, const struct analysis *analysis)
{
    struct named_values first_seen = {0};
    struct words varying = WORDS("ops/s");
    for (size_t i = 0; i < analysis->run->cell_count; i++) {
        for (size_t j = 0; j < analysis->cells[i].measures.count; j++) {
            struct named_value measure = analysis->cells[i].measures.items[j];
            const struct value *first = named_find(&first_seen, measure.name);
            if (!first)
                named_set(&first_seen, measure.name, measure.value);
            else if (!values_equal(measure.value, *first))
                words_add_once(&varying, measure.name);
        }
    }
    struct words steady = {0};
    for (size_t i = 0; i < first_seen.count; i++)
        if (!words_contain(&varying, first_seen.items[i].name))
            words_add(&steady, keep_format("%s %s", first_seen.items[i].name,
                                           format_number(value_number(first_seen.items[i].value))));
    if (first_seen.count > 0)
        document_add(document, BLOCK_HEADING, "Other measures");
    if (varying.count > 1)
        add_table(document, analysis, varying, measure_row);
    if (steady.count > 0)
        document_add(document, BLOCK_PARAGRAPH, "The same in every cell that has them: %s.",
                     words_join(&steady, ", "));
}

static bool any_has(const struct analysis *analysis, enum rate rate)
{
    for (size_t i = 0; i < analysis->run->cell_count; i++)
        if (analysis->cells[i].rates[rate] > 0)
            return true;
    return false;
}

static bool any_trial_has(const struct run_record *run, enum tally tally)
{
    for (size_t i = 0; i < run->trial_count; i++)
        if (!isnan(run->trials[i]->tallies[tally]))
            return true;
    return false;
}

static bool any_waits_or_shares(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->run->cell_count; i++)
        if (!isnan(analysis->cells[i].waits.max_ns) || !isnan(analysis->cells[i].fairness))
            return true;
    return false;
}

static struct words cost_row(const struct cell_summary *cell, const struct words *headings)
{
    (void)headings;
    return WORDS(format_time(cell->cpu_ns_per_op));
}

static void add_waits(struct document *document, const struct analysis *analysis)
{
    document_add(document, BLOCK_HEADING, "Waits, fairness and cost");
    add_table(document, analysis, WORDS("p50", "p99", "p99.9", "max", "fairness", "CPU/op"),
              wait_row);
    if (run_term(analysis->run, "waits", NULL))
        document_add(document, BLOCK_PARAGRAPH, "%s Fairness is Jain's index: 1 is even.",
                     run_term(analysis->run, "waits", NULL));
    else
        document_add(document, BLOCK_PARAGRAPH,
                     "Waits are timed apart from throughput, and include one reading of the clock "
                     "(%s); with a rate, they run from an operation's planned start to its end. "
                     "Fairness is Jain's index: 1 is even.",
                     format_time(named_number(&analysis->run->context, "clock.read_ns")));
}

static void add_counters(struct document *document, const struct analysis *analysis)
{
    add_table(document, analysis,
              WORDS("contended", "spins", "sleeps", "wakes", "switches", "faults"), counter_row);
    document_add(document, BLOCK_PARAGRAPH,
                 "Spins are per acquisition. Sleeps, wake-ups, context switches and page faults "
                 "are per second. A dash is a figure that could not be measured.");
}

void add_cell_figures(struct document *document, const struct analysis *analysis)
{
    if (any_waits_or_shares(analysis)) {
        add_waits(document, analysis);
    } else if (any_trial_has(analysis->run, TALLY_CPU_NS)) {
        document_add(document, BLOCK_HEADING, "Cost");
        add_table(document, analysis, WORDS("CPU/op"), cost_row);
    }
    if (any_trial_has(analysis->run, TALLY_ACQUISITIONS))
        add_counters(document, analysis);
    if (any_has(analysis, RATE_CYCLES))
        add_table(document, analysis,
                  WORDS("user cycles/op", "user instructions/op", "user cache misses/op"),
                  hardware_row);
    add_measures(document, analysis);
}
