/* What --dry-run shows. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_PLAN_PREVIEW_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_PLAN_PREVIEW_H

#include "harness/plan/plan.h"
#include "harness/report/render/document.h"

const struct document *preview_of(const struct plan *plans, size_t count);

#endif
