/* A program's locks, by time lost waiting. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_PROFILE_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_PROFILE_H

#include "harness/report/render/document.h"
#include "harness/results/profile.h"

const struct document *profile_report(const struct program_profile *profile);
/* Its opening paragraph. */
const char *profile_answer(const struct program_profile *profile);

#endif
