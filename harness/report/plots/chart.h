/* Panels of points, lines and intervals under one legend. */
#ifndef LOCKBENCH_HARNESS_REPORT_PLOTS_CHART_H
#define LOCKBENCH_HARNESS_REPORT_PLOTS_CHART_H

#include "harness/report/plots/axis.h"
#include "harness/report/plots/figure_list.h"

/* Seven colours and six shapes tell 42 series apart. */
enum { COLOUR_COUNT = 7, SHAPE_COUNT = 6, MAX_SERIES = COLOUR_COUNT * SHAPE_COUNT };

struct series {
    const char *label;
    size_t style;
    const char *colour; /* in place of the style's, or NULL */
    bool muted;         /* a grey line behind the others, and not in the legend */
};

struct plot_point {
    size_t series;
    double x;
    double y;
    double low; /* of the interval, or NAN */
    double high;
    bool hollow;
};

struct panel {
    const char *title;
    struct plot_axis x;
    struct plot_axis y;
    struct plot_point *points;
    size_t point_count;
    double reference_y; /* a line across, unless 0 */
    double cpus;        /* unless 0, x is workers, and those beyond this are shaded */
};

struct chart {
    struct series *series;
    size_t series_count;
    struct panel *panels;
    size_t panel_count;
    bool joined;  /* lines join a series' points */
    bool dodged;  /* series step aside, so that their intervals do not hide each other */
    bool stacked; /* one panel to a row */
    bool dense;   /* small points */
};

/* The position of the series with that label, which is added if it is new. */
size_t chart_series(struct chart *chart, const char *label, size_t style);
/* Leaves out a point that the axes cannot show. */
void panel_add(struct panel *panel, struct plot_point point);
/* Draws nothing if no point would be seen. */
void draw_chart(struct figure_list *figures, const struct chart *chart, const char *kind,
                const char *caption);
/* In as many figures as give each series a colour of its own, with the other series in grey. */
void draw_chart_by_turns(struct figure_list *figures, struct chart *chart, const char *kind,
                         const char *caption);

#endif
