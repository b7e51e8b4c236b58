/* The formats for programs. Those of several runs keep every run's rows apart, under its letter. */
#ifndef LOCKBENCH_HARNESS_REPORT_EXPORT_EXPORT_H
#define LOCKBENCH_HARNESS_REPORT_EXPORT_EXPORT_H

#include "harness/analysis/agreement.h"
#include "harness/plan/plan.h"

#include <stdio.h>

void print_csv(const struct run_set *runs, FILE *stream);
void print_benchstat(const struct run_set *runs, FILE *stream);
void print_json(const struct analysis *analysis, FILE *stream);
void print_json_of_runs(const struct run_set *runs, FILE *stream);
/* What --dry-run shows. */
void print_json_of_plans(const struct plan *plans, size_t count, FILE *stream);

#endif
