/* What `harness check` says. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_CHECKS_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_CHECKS_H

#include "harness/results/check_result.h"

#include <stdio.h>

/* As soon as it is known. The first of a lock's results is headed by its name. */
void print_check(const struct check_result *result, bool is_first, FILE *stream);

#endif
