/* Several runs next to each other. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_SIDE_BY_SIDE_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_SIDE_BY_SIDE_H

#include "harness/analysis/agreement.h"
#include "harness/report/content/report.h"

const struct document *side_by_side_of(const struct run_set *runs, enum depth depth);
/* "A" for the first, and "AA" after "Z". */
const char *run_letter(size_t position);

#endif
