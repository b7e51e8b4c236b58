/* What follows the answer on one screen: one table, the caveats and the command. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_BRIEF_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_BRIEF_H

#include "harness/analysis/questions.h"
#include "harness/report/render/document.h"

/* Leaves out rows of the table until the whole document fits. */
void add_brief(struct document *document, const struct analysis *analysis,
               const struct questions *questions);

#endif
