/* An axis's range and ticks, settled here so that gnuplot never meets a range that it refuses. */
#ifndef LOCKBENCH_HARNESS_REPORT_PLOTS_AXIS_H
#define LOCKBENCH_HARNESS_REPORT_PLOTS_AXIS_H

#include <stdbool.h>
#include <stddef.h>

enum unit { UNIT_PLAIN, UNIT_COUNT, UNIT_NS };

struct tick {
    double value;
    const char *text;
};

struct plot_axis {
    const char *label;
    enum unit unit;
    bool linear; /* not logarithmic */
    bool used;   /* low and high are set */
    double low;
    double high;
    struct tick *ticks; /* round values, unless some are added before axis_settle */
    size_t tick_count;
};

/* False for NAN, infinities, and what a logarithmic axis has no place for. */
bool axis_can_show(const struct plot_axis *axis, double value);
void axis_include(struct plot_axis *axis, double value);
/* Empty if no tick is there. */
const char *axis_tick_text(const struct plot_axis *axis, double value);
void axis_add_tick(struct plot_axis *axis, double value, const char *text);
/* Fixes the range, with a margin at each end as a share of it, and the ticks. */
void axis_settle(struct plot_axis *axis, double margin);
/* Values beyond the range lie on its ends. */
double axis_position(const struct plot_axis *axis, double value);

#endif
