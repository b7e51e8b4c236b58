/* The formats in which an analysed run is shown. */
#ifndef LOCKBENCH_HARNESS_REPORT_FORMATS_H
#define LOCKBENCH_HARNESS_REPORT_FORMATS_H

#include "harness/analysis/analysis.h"

#include <stdio.h>

enum format {
    FORMAT_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_BENCHSTAT,
    FORMAT_HTML,
};

bool parse_format(const char *text, enum format *format, struct error *error);
void show_run(const struct analysis *analysis, enum format format, FILE *stream);

void print_csv(const struct analysis *analysis, FILE *stream);
void print_csv_heading(FILE *stream);
/* The prefix goes before the host and date in the column "run". */
void print_csv_rows(const struct analysis *analysis, const char *prefix, FILE *stream);
void print_json(const struct analysis *analysis, FILE *stream);
void print_benchstat(const struct analysis *analysis, FILE *stream);

#endif
