/* A program's own figure, found in its output. */
#ifndef LOCKBENCH_HARNESS_SOURCES_COMMAND_SCORE_H
#define LOCKBENCH_HARNESS_SOURCES_COMMAND_SCORE_H

#include "harness/support/error.h"

/* Whether the pattern can be used at all. */
bool score_check(const char *pattern, struct error *error);
/* The first group of the last match, or the whole match if the pattern has no group. */
bool score_find(const char *pattern, const char *output, double *score, struct error *error);

#endif
