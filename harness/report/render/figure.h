/* A drawn plot, and the escaping that it shares with the page around it. */
#ifndef LOCKBENCH_HARNESS_REPORT_RENDER_FIGURE_H
#define LOCKBENCH_HARNESS_REPORT_RENDER_FIGURE_H

#include <stdio.h>

struct figure {
    const char *name;    /* "03-ratios": ours, unique in a report, and fit for a file or an id */
    const char *caption; /* plain text */
    const char *svg;     /* one element, whose ids all contain the name */
};

/* As text or as a quoted attribute, in HTML or XML. */
void print_markup_text(FILE *stream, const char *text);

#endif
