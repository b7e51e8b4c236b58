/* The size of all figures. Text keeps its own, so a figure can be printed without scaling. */
#ifndef LOCKBENCH_HARNESS_REPORT_PLOTS_FIGURE_SIZE_H
#define LOCKBENCH_HARNESS_REPORT_PLOTS_FIGURE_SIZE_H

#include "harness/support/error.h"

#define PX_PER_INCH 96.0

double figure_width_px(void);
/* 0 leaves it to each figure. */
double figure_height_px(void);
/* From "3.3x2.4in" or "8cm". */
bool figure_size_set(const char *text, struct error *error);

#endif
