/* Every trial in the order of time, to show drift and changes of placement. */
#include "harness/report/plots/plots.h"
#include "harness/support/memory.h"

#include <math.h>

enum { MOST_TRIALS_DRAWN = 1500 };

static size_t series_of_regime(struct chart *chart, const char *regime, bool has_regimes)
{
    /* From Paul Tol's muted scheme, so that a regime is not taken for a lock. */
    static const char *const colours[] = {"#44aa99", "#999933", "#aa4499", "#332288", "#999999"};
    size_t style = 0;
    while (regime_names[style] && regime_names[style] != regime)
        style++;
    const char *label = regime        ? keep_format("regime \"%s\"", regime)
                        : has_regimes ? "one CPU, or one regime"
                                      : "trial (no change of placement was found)";
    size_t series = chart_series(chart, label, style);
    chart->series[series].colour = colours[style];
    return series;
}

void plot_timeline(struct figure_list *figures, const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    struct plot_axis time = {.label = "time since the start (s)", .linear = true};
    struct panel panels[] = {
        {.title = "Each trial over the mean of its cell",
         .x = time,
         .y.label = keep_format("%s ratio (log)", run->metric->name),
         .reference_y = 1},
        {.title = "Passing a cache line, before each trial",
         .x = time,
         .y = {.label = "transfer time (log)", .unit = UNIT_NS}},
    };
    struct chart chart = {.panels = panels, .stacked = true, .dense = true};
    size_t stride = run->trial_count / MOST_TRIALS_DRAWN + 1;
    for (size_t i = 0; i < run->cell_count; i++) {
        for (size_t j = 0; j < run->cells[i]->trial_count; j++) {
            const struct trial_record *trial = run->cells[i]->trials[j];
            if (trial->line_number % stride != 0)
                continue;
            size_t series = series_of_regime(&chart, regime_of_trial(&analysis->regimes, trial),
                                             analysis->regimes.count > 0);
            struct plot_point point = {series,
                                       trial->started_s,
                                       trial_metric(trial, run->metric) /
                                           analysis->cells[i].judged.value,
                                       NAN,
                                       NAN,
                                       false};
            panel_add(&panels[0], point);
            point.y = trial->transfer_before_ns;
            panel_add(&panels[1], point);
            for (size_t k = 0; k < COUNT_OF(panels); k++)
                axis_include(&panels[k].x, trial->started_s);
        }
    }
    chart.panel_count = panels[1].point_count > 0 ? 2 : 1;
    draw_chart(figures, &chart, "timeline",
               keep_format("Trials over time, by %s, coloured by placement regime. Bands or steps "
                           "show that the host changed under the run.%s",
                           run->metric->name,
                           stride > 1 ? keep_format(" One trial in %zu is drawn.", stride) : ""));
}
