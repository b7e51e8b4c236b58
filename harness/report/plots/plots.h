/* The plots of a report. Each adds no figure if it has nothing to show. */
#ifndef LOCKBENCH_HARNESS_REPORT_PLOTS_PLOTS_H
#define LOCKBENCH_HARNESS_REPORT_PLOTS_PLOTS_H

#include "harness/analysis/parts.h"
#include "harness/report/plots/chart.h"

/* Gives the run's locks the first styles. */
struct figure_list figure_list_for(const struct run_record *run);

/* These take the analysis of one part. */
void plot_scaling(struct figure_list *figures, const struct analysis *analysis);
void plot_ratios(struct figure_list *figures, const struct analysis *analysis);
void plot_heat_map(struct figure_list *figures, const struct analysis *analysis);
void plot_tails(struct figure_list *figures, const struct analysis *analysis);
void plot_tradeoffs(struct figure_list *figures, const struct analysis *analysis);

void plot_timeline(struct figure_list *figures, const struct analysis *analysis);

/* The series of a cell's arm. It has its lock's style, unless another series took that. */
size_t series_of_cell(struct figure_list *figures, struct chart *chart,
                      const struct cell_summary *cell);
struct plot_axis metric_axis(const struct metric *metric);
/* The panel with that title and workers along x, added if it is new. NULL if there is no room. */
struct panel *workers_panel(struct chart *chart, const char *title, struct plot_axis y,
                            double cpus);
void add_at_workers(struct panel *panel, size_t series, uint32_t workers,
                    const struct estimate *estimate, bool hollow);
/* A comparison's ratio, in the panel with that title. False if there is no room. */
bool add_ratio(struct chart *chart, const char *title, size_t series, const struct comparison *row,
               const struct metric *metric, double cpus);
const char *ratios_caption(const struct metric *metric, bool complete);

#endif
