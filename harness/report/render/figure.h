/* A drawn plot, and the escaping that it shares with the other views. */
#ifndef LOCKBENCH_HARNESS_REPORT_RENDER_FIGURE_H
#define LOCKBENCH_HARNESS_REPORT_RENDER_FIGURE_H

#include <stdio.h>

struct figure {
    const char *name;    /* "03-ratios": ours, unique in a report, and fit for a file or an id */
    const char *caption; /* plain text */
    const char *svg;     /* one element, whose ids all contain the name */
    const char *script;  /* for gnuplot: it draws NAME.pdf from NAME.csv */
    const char *data;
};

/* As text or as a quoted attribute, in HTML or XML. */
void print_markup_text(FILE *stream, const char *text);

/* A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
void print_csv_text(FILE *stream, const char *text);

#endif
