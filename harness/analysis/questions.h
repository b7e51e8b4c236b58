/* A run as the questions that it answers: each is a set of arms, in all the settings that have it.
 */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_QUESTIONS_H
#define LOCKBENCH_HARNESS_ANALYSIS_QUESTIONS_H

#include "harness/analysis/parts.h"
#include "harness/analysis/ranking.h"

struct question {
    struct analysis analysis; /* only its groups and comparisons */
    struct ranking ranking;
};

struct questions {
    struct question *items;
    size_t count;
};

/* Confirmations with long windows are left out. */
struct questions questions_of(const struct analysis *analysis);
/* The first cell of the group with that arm, or NULL. */
const struct cell_summary *cell_of_arm(const struct group *group, const char *arm);

#endif
