/* The formats in which analysed runs are shown. */
#ifndef LOCKBENCH_HARNESS_REPORT_FORMATS_H
#define LOCKBENCH_HARNESS_REPORT_FORMATS_H

#include "harness/analysis/agreement.h"
#include "harness/plan/plan.h"
#include "harness/report/render/document.h"

#include <stdio.h>

struct format {
    const char *name;
    /* A document for people has the first, and data for programs the second. */
    void (*render)(const struct document *document, FILE *stream);
    void (*export)(const struct run_set *runs, FILE *stream);
    bool illustrated;                                                      /* and always in full */
    void (*preview)(const struct plan *plans, size_t count, FILE *stream); /* for --dry-run */
    bool only_rows; /* it has no place for a sentence */
};

struct view {
    const struct format *format;
    bool details; /* text and Markdown go on after the answer */
};

/* Ends with a NULL name. */
extern const struct format formats[];
#define TEXT_FORMAT (&formats[0])

/* NULL, with a message, for an unknown name. */
const struct format *format_find(const char *name, struct error *error);
void show_runs(const struct run_set *runs, struct view view, FILE *stream);
void show_run(const struct analysis *analysis, struct view view, FILE *stream);

#endif
