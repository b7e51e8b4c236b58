/* What --dry-run shows. */
#ifndef LOCKBENCH_HARNESS_CLI_PLAN_PREVIEW_H
#define LOCKBENCH_HARNESS_CLI_PLAN_PREVIEW_H

#include "harness/plan/plan.h"
#include "harness/report/formats.h"

/* As JSON if that is the format, and otherwise as text. */
void preview_plans(const struct plan *plans, size_t count, enum format format, FILE *stream);

#endif
