/* A profile, for programs. */
#ifndef LOCKBENCH_HARNESS_REPORT_EXPORT_JSON_PROFILE_H
#define LOCKBENCH_HARNESS_REPORT_EXPORT_JSON_PROFILE_H

#include "harness/results/profile.h"

#include <stdio.h>

void export_profile(const struct program_profile *profile, FILE *stream);

#endif
