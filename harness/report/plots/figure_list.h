/* The figures of one report, numbered in the order in which they are drawn. */
#ifndef LOCKBENCH_HARNESS_REPORT_PLOTS_FIGURE_LIST_H
#define LOCKBENCH_HARNESS_REPORT_PLOTS_FIGURE_LIST_H

#include "harness/report/plots/script.h"
#include "harness/report/render/figure.h"

enum { MAX_FIGURES = 99 };

struct figure_list {
    struct figure **items;
    size_t count;
    struct words styled;  /* a name's position here is its style, in every figure */
    struct error problem; /* why it stopped drawing, or empty */
};

bool figure_list_is_open(const struct figure_list *figures);
/* Runs the script. `kind` is a constant that goes into the figure's name. */
void figure_list_draw(struct figure_list *figures, struct script *script, const char *kind,
                      const char *caption);
size_t figure_list_style(struct figure_list *figures, const char *name);

#endif
