/* Figures and ratios against the number of workers, with a panel for each setting. */
#include "harness/analysis/labels.h"
#include "harness/report/plots/plots.h"
#include "harness/support/memory.h"

#include <string.h>

enum { MOST_PANELS = 12 };
#define TOO_MANY_PANELS " There is room only for the first settings; the tables have all."

struct figure_list figure_list_for(const struct run_record *run)
{
    struct figure_list figures = {0};
    for (size_t i = 0; i < run->cell_count; i++)
        figure_list_style(&figures, run->cells[i]->identity.primitive);
    return figures;
}

static size_t series_named(struct figure_list *figures, struct chart *chart, const char *label,
                           const char *lock)
{
    size_t style = figure_list_style(figures, lock ? lock : label);
    for (size_t i = 0; i < chart->series_count; i++)
        if (chart->series[i].style == style && strcmp(chart->series[i].label, label) != 0)
            return chart_series(chart, label, figure_list_style(figures, label));
    return chart_series(chart, label, style);
}

size_t series_of_cell(struct figure_list *figures, struct chart *chart,
                      const struct cell_summary *cell)
{
    return series_named(figures, chart, cell->arm_label,
                        compares_locks(cell->record) ? cell->record->identity.primitive : NULL);
}

struct plot_axis metric_axis(const struct metric *metric)
{
    return (struct plot_axis){.label = keep_format("%s (log)", metric->axis_label),
                              .unit = metric->is_time ? UNIT_NS : UNIT_COUNT};
}

struct panel *workers_panel(struct chart *chart, const char *title, struct plot_axis y, double cpus)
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
    panel_add(panel, (struct plot_point){series, workers, estimate->value, estimate->low,
                                         estimate->high, hollow});
}

static bool compares_workers(const struct cell_summary *cell)
{
    return strcmp(cell->record->compare, "workers") == 0;
}

/* When worker counts are the arms, they lie along x, and the locks make the series. */
static size_t series_across_workers(struct figure_list *figures, struct chart *chart,
                                    const struct cell_summary *cell)
{
    return compares_workers(cell)
               ? series_named(figures, chart, cell->lock_label, cell->record->identity.primitive)
               : series_of_cell(figures, chart, cell);
}

static const char *panel_title(const struct cell_summary *cell)
{
    size_t lock = compares_workers(cell) ? strlen(cell->lock_label) + strlen(" on ") : 0;
    return lock > 0 ? cell->setting_label + lock : cell->place_label;
}

void plot_scaling(struct figure_list *figures, const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    struct chart chart = {.joined = true, .dodged = true};
    bool complete = true;
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_summary *cell = &analysis->cells[i];
        struct panel *panel = workers_panel(&chart, panel_title(cell), metric_axis(run->metric),
                                            named_number(&run->context, "usable_cpus"));
        complete &= panel != NULL;
        if (panel)
            add_at_workers(panel, series_across_workers(figures, &chart, cell),
                           cell->record->identity.workers, &cell->judged, false);
    }
    draw_chart_by_turns(
        figures, &chart, "scaling",
        keep_format("%s against workers, with 95%% intervals; %s is better. Shading "
                    "marks more workers than CPUs. Each panel has its own scale, and an interval "
                    "that meets the edge goes on beyond it.%s",
                    run->metric->subject, run->metric->higher_is_better ? "higher" : "lower",
                    complete ? "" : TOO_MANY_PANELS));
}

bool add_ratio(struct chart *chart, const char *title, size_t series, const struct comparison *row,
               const struct metric *metric, double cpus)
{
    struct panel *panel = workers_panel(
        chart, title,
        (struct plot_axis){.label = keep_format("%s ratio (log)", metric->ratio_label)}, cpus);
    if (!panel)
        return false;
    panel->reference_y = 1;
    add_at_workers(panel, series, row->contender->record->identity.workers, &row->ratio,
                   row->verdict == VERDICT_INCONCLUSIVE);
    return true;
}

const char *ratios_caption(const struct metric *metric, bool complete)
{
    return keep_format("paired by round, with 95%% intervals; %s 1 is better. Each panel has its "
                       "own scale. Hollow points are "
                       "inconclusive, and an interval that meets the edge goes on beyond it.%s",
                       metric->higher_is_better ? "above" : "below",
                       complete ? "" : TOO_MANY_PANELS);
}

void plot_ratios(struct figure_list *figures, const struct analysis *analysis)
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
                series_across_workers(figures, &chart, row->contender), row, run->metric,
                named_number(&run->context, "usable_cpus"));
    }
    draw_chart_by_turns(
        figures, &chart, "ratios",
        keep_format("Ratios to the baseline, %s", ratios_caption(run->metric, complete)));
}
