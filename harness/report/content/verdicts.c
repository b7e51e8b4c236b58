#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>

enum { MOST_FAILURES_QUOTED = 12, MOST_CROSSOVERS = 40 };

struct verdict_table {
    const struct analysis *analysis;
    struct table *table;
    unsigned caveats_used;
};

static const char *with_caveats(struct verdict_table *view, const char *text, unsigned caveats)
{
    view->caveats_used |= caveats;
    return caveats ? keep_format("%s%s[%s]", text, *text ? " " : "", caveat_letters(caveats))
                   : text;
}

static const char *verdict_text(const struct comparison *row)
{
    if (!row->baseline->ranked || !row->contender->ranked)
        return "not ranked";
    if (!isfinite(row->rounds_needed))
        return verdict_names[row->verdict];
    return keep_format("%s (%s)", verdict_names[row->verdict], format_number(row->rounds_needed));
}

static void add_comparison(struct verdict_table *view, const char *label, const char *figure,
                           const struct comparison *row, unsigned cell_caveats)
{
    table_add_row(view->table,
                  WORDS(label, figure, keep_format("%zu", row->ratio.count),
                        format_ratio(row->ratio.value), interval_phrase(&row->ratio),
                        with_caveats(view, verdict_text(row), row->caveats | cell_caveats)));
}

static size_t count_baselines(const struct comparison *rows, size_t count)
{
    size_t baselines = 0;
    for (size_t i = 0; i < count; i++)
        baselines += !rows[i].regime;
    return baselines;
}

static void add_cell(struct verdict_table *view, const struct cell_summary *cell,
                     const struct comparison *rows, size_t count, bool name_baselines)
{
    const struct metric *metric = view->analysis->run->metric;
    const char *figure = cell_figure(cell, metric);
    if (count == 0 || name_baselines) {
        bool is_baseline = view->analysis->comparison_count > 0 && cell->record->is_baseline;
        const char *role = !cell->ranked ? "not ranked" : is_baseline ? "baseline" : "";
        table_add_row(view->table, WORDS(cell->arm_label, figure, "", "", "",
                                         with_caveats(view, role, cell->caveats)));
    }
    for (size_t i = 0; i < count; i++) {
        if (rows[i].regime)
            add_comparison(view, keep_format("  when %s", rows[i].regime), "", &rows[i], 0);
        else if (name_baselines)
            add_comparison(view, keep_format(" vs %s", rows[i].baseline->arm_label), "", &rows[i],
                           0);
        else
            add_comparison(view, cell->arm_label, figure, &rows[i], cell->caveats);
    }
}

static void add_group(struct verdict_table *view, const struct group *group)
{
    table_add_heading(view->table, group->label);
    size_t baselines = 0;
    for (size_t i = 0; i < group->cell_count; i++)
        baselines += group->cells[i]->record->is_baseline;
    size_t next = 0;
    for (size_t i = 0; i < group->cell_count; i++) {
        size_t first = next;
        while (next < group->comparison_count &&
               group->comparisons[next].contender == group->cells[i])
            next++;
        const struct comparison *rows = next > first ? &group->comparisons[first] : NULL;
        add_cell(view, group->cells[i], rows, next - first,
                 baselines > 1 && count_baselines(rows, next - first) > 0);
    }
}

static void add_plain_throughput(struct verdict_table *view, const struct group *group)
{
    table_add_heading(view->table, group->label);
    for (size_t i = 0; i < group->cell_count; i++) {
        const struct cell_summary *cell = group->cells[i];
        const struct estimate *rate = &cell->ops_per_second;
        const char *interval = isnan(rate->low) ? "-"
                                                : keep_format("%s - %s", format_number(rate->low),
                                                              format_number(rate->high));
        table_add_row(view->table,
                      WORDS(cell->arm_label, format_number(rate->value), interval,
                            keep_format("%zu", rate->count),
                            with_caveats(view, cell->ranked ? "" : "not ranked", cell->caveats)));
    }
}

void add_caveat_legend(struct document *document, unsigned caveats)
{
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if (caveats & CAVEAT_BIT(caveat))
            document_add(document, BLOCK_BULLET, "[%c] %s", caveat->letter, caveat->meaning);
}

static void add_legend(struct document *document, const struct verdict_table *view)
{
    const struct run_record *run = view->analysis->run;
    if (view->analysis->comparison_count > 0)
        document_add(
            document, BLOCK_PARAGRAPH,
            "A ratio is the contender's %s over the baseline's, paired by round%s. "
            "Equivalent means within %g%%. The number after \"inconclusive\" estimates the "
            "rounds (--runs) that would settle it.",
            run->metric->phrase,
            run->metric->higher_is_better ? "" : ", so below 1 is better (\"faster\")",
            run->margin * 100);
    add_caveat_legend(document, view->caveats_used);
}

static void add_failed_cells(struct document *document, const struct analysis *analysis)
{
    size_t failed = 0;
    for (enum trial_status status = TRIAL_VIOLATION; status > TRIAL_OK; status--) {
        for (size_t i = 0; i < analysis->run->cell_count; i++) {
            const struct cell_summary *cell = &analysis->cells[i];
            if (cell->worst_status != status)
                continue;
            if (failed == 0)
                document_add(document, BLOCK_HEADING, "Failed trials");
            if (failed++ < MOST_FAILURES_QUOTED)
                document_add(document, BLOCK_BULLET, "%s: %s in %zu of %s: %s", cell_label(cell),
                             trial_status_names[status], cell->status_counts[status],
                             counted(cell->record->trial_count, "trial"),
                             cell->message ? cell->message : "no message");
        }
    }
    if (failed > MOST_FAILURES_QUOTED)
        document_add(document, BLOCK_BULLET, "and %s; the JSON view has every message",
                     counted(failed - MOST_FAILURES_QUOTED, "more cell"));
}

void add_verdicts(struct document *document, const struct analysis *analysis)
{
    if (analysis->group_count == 0)
        return;
    bool compared = analysis->comparison_count > 0;
    struct verdict_table view = {.analysis = analysis};
    document_add(document, BLOCK_HEADING, compared ? "Verdicts" : "Throughput");
    view.table = compared ? document_add_table(document, "lrrrll",
                                               WORDS("", analysis->run->metric->heading, "pairs",
                                                     "ratio", "95% interval", "verdict"))
                          : document_add_table(document, "lrlrl",
                                               WORDS("", "ops/s", "95% interval", "trials", ""));
    for (size_t i = 0; i < analysis->group_count; i++)
        (compared ? add_group : add_plain_throughput)(&view, &analysis->groups[i]);
    add_legend(document, &view);
    add_failed_cells(document, analysis);
}

static void add_crossovers(struct document *document, const struct analysis *analysis)
{
    struct crossovers crossovers = distinct_crossovers_of(analysis);
    if (crossovers.count > 0)
        document_add(document, BLOCK_PARAGRAPH, "Where the winner changes:");
    for (size_t i = 0; i < crossovers.count && i < MOST_CROSSOVERS; i++)
        document_add(document, BLOCK_BULLET, "%s.", crossover_phrase(&crossovers.items[i]));
    if (crossovers.count > MOST_CROSSOVERS)
        document_add(document, BLOCK_BULLET, "and %zu more, which the JSON view lists.",
                     crossovers.count - MOST_CROSSOVERS);
}

void add_sweep(struct document *document, const struct analysis *analysis)
{
    struct standings standings = standings_of(analysis, NULL);
    if (standings.count == 0 || analysis->group_count < 2)
        return;
    document_add(document, BLOCK_HEADING, "Across the sweep");
    for (size_t i = 0; i < standings.count; i++) {
        const struct standing *standing = &standings.items[i];
        document_add(document, BLOCK_BULLET, "%s against %s: best gain %s; worst loss %s.",
                     standing->contender, standing->baseline,
                     standing->best_gain ? ratio_and_place(standing->best_gain) : "none shown",
                     standing->worst_loss ? ratio_and_place(standing->worst_loss) : "none shown");
    }
    add_crossovers(document, analysis);
}
