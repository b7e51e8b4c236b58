/* Figures and ratios against the number of workers, with a panel for each setting. */
#include "harness/analysis/labels.h"
#include "harness/report/plots/plots.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"

#include <string.h>

enum { MOST_PANELS = 12 };
#define TOO_MANY_PANELS " There is room only for the first settings; the tables have all."

struct gallery gallery_for(const struct run_record *run)
{
    struct gallery gallery = {0};
    for (size_t i = 0; i < run->cell_count; i++)
        gallery_style(&gallery, run->cells[i]->primitive);
    return gallery;
}

static size_t series_named(struct gallery *gallery, struct chart *chart, const char *label,
                           const char *lock)
{
    size_t style = gallery_style(gallery, lock ? lock : label);
    for (size_t i = 0; i < chart->series_count; i++)
        if (chart->series[i].style == style && strcmp(chart->series[i].label, label) != 0)
            return chart_series(chart, label, gallery_style(gallery, label));
    return chart_series(chart, label, style);
}

size_t series_of_cell(struct gallery *gallery, struct chart *chart, const struct cell_summary *cell)
{
    return series_named(gallery, chart, cell->arm_label,
                        compares_locks(cell->record) ? cell->record->primitive : NULL);
}

struct axis metric_axis(enum metric metric)
{
    static const char *const labels[] = {"operations/s (log)", "p99 wait (log)",
                                         "CPU time/operation (log)"};
    return (struct axis){.label = labels[metric],
                         .unit = metric == METRIC_THROUGHPUT ? UNIT_COUNT : UNIT_NS};
}

struct panel *workers_panel(struct chart *chart, const char *title, struct axis y, double cpus)
{
    for (size_t i = 0; i < chart->panel_count; i++)
        if (strcmp(chart->panels[i].title, title) == 0)
            return &chart->panels[i];
    if (chart->panel_count == MOST_PANELS)
        return NULL;
    struct panel *panel = APPEND(chart->panels, chart->panel_count);
    *panel = (struct panel){.title = title, .x.label = "workers", .y = y, .cpus = cpus};
    return panel;
}

void add_at_workers(struct panel *panel, size_t series, uint32_t workers,
                    const struct estimate *estimate, bool hollow)
{
    axis_add_tick(&panel->x, workers, keep_format("%u", workers));
    axis_include(&panel->x, workers);
    panel_add(panel, (struct point){series, workers, estimate->value, estimate->low, estimate->high,
                                    hollow});
}

static bool compares_workers(const struct cell_summary *cell)
{
    return strcmp(cell->record->compare, "workers") == 0;
}

/* When worker counts are the arms, they lie along x, and the locks make the series. */
static size_t series_across_workers(struct gallery *gallery, struct chart *chart,
                                    const struct cell_summary *cell)
{
    return compares_workers(cell)
               ? series_named(gallery, chart, cell->lock_label, cell->record->primitive)
               : series_of_cell(gallery, chart, cell);
}

static const char *panel_title(const struct cell_summary *cell)
{
    size_t lock = compares_workers(cell) ? strlen(cell->lock_label) + strlen(" on ") : 0;
    return cell->setting_label + lock;
}

void plot_scaling(struct gallery *gallery, const struct analysis *analysis)
{
    static const char *const subjects[] = {"Throughput", "The p99 wait", "CPU time per operation"};
    const struct run_record *run = analysis->run;
    struct chart chart = {.joined = true, .dodged = true};
    bool complete = true;
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_summary *cell = &analysis->cells[i];
        struct panel *panel = workers_panel(&chart, panel_title(cell), metric_axis(run->metric),
                                            get_number(run->context, "usable_cpus"));
        complete &= panel != NULL;
        if (panel)
            add_at_workers(panel, series_across_workers(gallery, &chart, cell),
                           cell->record->workers, &cell->judged, false);
    }
    draw_chart_by_turns(
        gallery, &chart, "scaling",
        keep_format("%s against workers, with 95%% intervals; %s is better. Shading "
                    "marks more workers than CPUs. Each panel has its own scale, and an interval "
                    "that meets the edge goes on beyond it.%s",
                    subjects[run->metric], run->metric == METRIC_THROUGHPUT ? "higher" : "lower",
                    complete ? "" : TOO_MANY_PANELS));
}

bool add_ratio(struct chart *chart, const char *title, size_t series, const struct comparison *row,
               enum metric metric, double cpus)
{
    static const char *const labels[] = {"throughput ratio (log)", "p99 wait ratio (log)",
                                         "CPU time ratio (log)"};
    struct panel *panel = workers_panel(chart, title, (struct axis){.label = labels[metric]}, cpus);
    if (!panel)
        return false;
    panel->reference_y = 1;
    add_at_workers(panel, series, row->contender->record->workers, &row->ratio,
                   row->verdict == VERDICT_INCONCLUSIVE);
    return true;
}

const char *ratios_caption(enum metric metric, bool complete)
{
    return keep_format("paired by round, with 95%% intervals; %s 1 is better. Each panel has its "
                       "own scale. Hollow points are "
                       "inconclusive, and an interval that meets the edge goes on beyond it.%s",
                       metric == METRIC_THROUGHPUT ? "above" : "below",
                       complete ? "" : TOO_MANY_PANELS);
}

void plot_ratios(struct gallery *gallery, const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    struct chart chart = {.joined = true, .dodged = true};
    bool complete = true;
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        if (!row->regime)
            complete &= add_ratio(
                &chart,
                keep_format("%s, over %s", panel_title(row->contender), row->baseline->arm_label),
                series_across_workers(gallery, &chart, row->contender), row, run->metric,
                get_number(run->context, "usable_cpus"));
    }
    draw_chart_by_turns(
        gallery, &chart, "ratios",
        keep_format("Ratios to the baseline, %s", ratios_caption(run->metric, complete)));
}
