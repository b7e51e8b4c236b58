/* The best arm of one setting, and how the others stand against it. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_LEADERS_H
#define LOCKBENCH_HARNESS_ANALYSIS_LEADERS_H

#include "harness/analysis/analysis.h"

struct leaders {
    const struct cell_summary *best; /* NULL if nothing is ranked */
    struct words tied;               /* the arms that the rounds cannot tell from it */
    struct words starving;           /* those that are ahead of it only by starving a worker */
};

struct leaders leaders_of(const struct analysis *analysis, const struct group *group);
/* From the trials of one placement regime. No best unless every ranked cell has a few there. */
struct leaders leaders_in_regime(const struct analysis *analysis, const struct group *group,
                                 const char *regime);
/* Any two cells of a group. Where the run compares them already, this has that row's verdict. */
struct comparison compare_cells(const struct analysis *analysis, const struct group *group,
                                const struct cell_summary *baseline,
                                const struct cell_summary *contender, const char *regime);
/* False if it has no figure, or one that hides rounds without progress or an overload. */
bool can_lead(const struct cell_summary *cell);

#endif
