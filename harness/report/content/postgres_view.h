/* What a run in PostgreSQL's backends adds to a report. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_POSTGRES_VIEW_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_POSTGRES_VIEW_H

#include "harness/analysis/analysis.h"
#include "harness/report/render/document.h"

/* The servers, each model against its real lock, and pgbench. Nothing for any other run. */
void add_postgres(struct document *document, const struct analysis *analysis);

#endif
