/*
 * A gnuplot script for one figure, and its data. The script holds a numbered token for each text.
 * In the SVG that comes back, the tokens become escaped markup; in the script that is kept, they
 * become strings with every character escaped that could run a command.
 */
#ifndef LOCKBENCH_HARNESS_REPORT_PLOTS_SCRIPT_H
#define LOCKBENCH_HARNESS_REPORT_PLOTS_SCRIPT_H

#include "harness/report/plots/figure_size.h"
#include "harness/report/render/figure.h"
#include "harness/support/quantity.h"
#include "harness/support/values.h"
#include "harness/support/words.h"

#include <stdio.h>

enum { FONT_PX = 13, LINE_PX = 17 };
/* Generous for a sans-serif font of that size. */
#define CHARACTER_PX 7.0
#define DRAWING_DEADLINE_NS (120 * NS_PER_S)

struct script {
    FILE *stream;
    char *source;
    size_t length;
    double height_px;
    struct words texts;

    struct named_values *rows;
    size_t row_count;
};

/* The script must stay where it is until it has run. */
void script_begin(struct script *script, double height_px);
/* Adds to what the script knows as `data`. Every row has the same names. */
void script_add_row(struct script *script, const struct named_value *fields, size_t count);
/* A quoted token that stands for the text. */
const char *script_text(struct script *script, const char *text);
/* "screen X,Y", for pixels from the top left corner. */
const char *script_place(const struct script *script, double x_px, double y_px);
/* `options` are gnuplot's, and must be constants or numbers. */
void script_label(struct script *script, const char *text, double x_px, double y_px,
                  const char *options);

/* Fills in the figure, which has its name. Fails if gnuplot is missing or fails. */
bool script_run(struct script *script, struct figure *figure, struct error *error);
/* The text as a string in gnuplot's language. */
const char *gnuplot_string(const char *text);

/* With an ellipsis in the middle if it has more characters than that. */
const char *shortened(const char *text, size_t most);

#endif
