#ifndef LOCKBENCH_HARNESS_REPORT_EXPORT_JSON_CHECKS_H
#define LOCKBENCH_HARNESS_REPORT_EXPORT_JSON_CHECKS_H

#include "harness/results/check_result.h"

#include <stdio.h>

void export_checks(const struct check_result *results, size_t count, const char *answer,
                   FILE *stream);

#endif
