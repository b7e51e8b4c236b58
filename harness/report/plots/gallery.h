/* The figures of one report, numbered in the order in which they are drawn. */
#ifndef LOCKBENCH_HARNESS_REPORT_PLOTS_GALLERY_H
#define LOCKBENCH_HARNESS_REPORT_PLOTS_GALLERY_H

#include "harness/report/plots/script.h"
#include "harness/report/render/figure.h"

enum { MAX_FIGURES = 99 };

struct gallery {
    struct figure **figures;
    size_t count;
    struct words styled;  /* a name's position here is its style, in every figure */
    struct error problem; /* why it stopped drawing, or empty */
};

bool gallery_is_open(const struct gallery *gallery);
/* Runs the script. `kind` is a constant that goes into the figure's name. */
void gallery_draw(struct gallery *gallery, struct script *script, const char *kind,
                  const char *caption);
size_t gallery_style(struct gallery *gallery, const char *name);

#endif
