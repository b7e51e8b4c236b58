/*
 * A gnuplot script for one figure. No text ever reaches gnuplot, where backticks and macros run
 * commands: the script holds numbered tokens, which become escaped text in the SVG that comes back.
 */
#ifndef LOCKBENCH_HARNESS_REPORT_PLOTS_SCRIPT_H
#define LOCKBENCH_HARNESS_REPORT_PLOTS_SCRIPT_H

#include "harness/support/words.h"

#include <stdio.h>

enum { FIGURE_WIDTH_PX = 820, FONT_PX = 13, LINE_PX = 17 };
/* Generous for a sans-serif font of that size. */
#define CHARACTER_PX 7.0

struct script {
    FILE *stream;
    char *source;
    size_t length;
    double height_px;
    struct words texts;
};

/* The script must stay where it is until it has run. */
void script_begin(struct script *script, double height_px);
/* A quoted token that stands for the text. */
const char *script_text(struct script *script, const char *text);
/* "screen X,Y", for pixels from the top left corner. */
const char *script_place(const struct script *script, double x_px, double y_px);
/* `options` are gnuplot's, and must be constants or numbers. */
void script_label(struct script *script, const char *text, double x_px, double y_px,
                  const char *options);

/* The SVG element, with the name in every id. NULL if gnuplot is missing or fails. */
const char *script_run(struct script *script, const char *name, struct error *error);

/* With an ellipsis in the middle if it has more characters than that. */
const char *shortened(const char *text, size_t most);

#endif
