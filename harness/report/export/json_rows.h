/* Cells and comparisons as JSON objects, for the JSON views. The caller owns each. */
#ifndef LOCKBENCH_HARNESS_REPORT_EXPORT_JSON_ROWS_H
#define LOCKBENCH_HARNESS_REPORT_EXPORT_JSON_ROWS_H

#include "harness/analysis/analysis.h"

#include <jansson.h>

json_t *cell_to_json(const struct cell_summary *cell);
json_t *comparison_to_json(const struct comparison *comparison);

#endif
