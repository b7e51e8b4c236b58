/* The plain figures of cells and comparisons, under the names that JSON and CSV share. */
#ifndef LOCKBENCH_HARNESS_REPORT_EXPORT_FIELDS_H
#define LOCKBENCH_HARNESS_REPORT_EXPORT_FIELDS_H

#include "harness/analysis/analysis.h"

void add_cell_fields(struct named_values *fields, const struct cell_summary *cell);
void add_comparison_fields(struct named_values *fields, const struct comparison *comparison);

#endif
