/* The formats in which analysed runs are shown. */
#ifndef LOCKBENCH_HARNESS_REPORT_FORMATS_H
#define LOCKBENCH_HARNESS_REPORT_FORMATS_H

#include "harness/analysis/agreement.h"
#include "harness/plan/plan.h"

#include <stdio.h>

struct format {
    const char *name;
    void (*show)(const struct run_set *runs, FILE *stream);
    void (*preview)(const struct plan *plans, size_t count, FILE *stream); /* for --dry-run */
    bool only_rows; /* it has no place for a sentence */
};

/* Ends with a NULL name. */
extern const struct format formats[];
#define TEXT_FORMAT (&formats[0])

/* NULL, with a message, for an unknown name. */
const struct format *format_find(const char *name, struct error *error);
void show_runs(const struct run_set *runs, const struct format *format, FILE *stream);
void show_run(const struct analysis *analysis, const struct format *format, FILE *stream);

#endif
