/* Finds a study: one that is built in, or a user's file. */
#ifndef LOCKBENCH_HARNESS_STUDY_LIBRARY_H
#define LOCKBENCH_HARNESS_STUDY_LIBRARY_H

#include "harness/study/study.h"

struct words builtin_study_names(void);
/* A built-in name comes first, so a file of the same name needs "./" before it. */
struct study *study_find(const char *name_or_path, struct error *error);

#endif
