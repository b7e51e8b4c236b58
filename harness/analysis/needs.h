/* Which cells of a sequential run need more rounds, and how long their windows must be. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_NEEDS_H
#define LOCKBENCH_HARNESS_ANALYSIS_NEEDS_H

#include "harness/analysis/analysis.h"

enum need {
    NEED_NONE,
    NEED_PRECISION, /* its verdicts stand, but not yet their size, or which arm is the best */
    NEED_VERDICT,
};

struct cell_need {
    enum need need;
    double rounds_left;  /* until its nearest verdict, by the forecast; NAN if unknown */
    double window_scale; /* over that of its first trial */
};

/* As in analysis->cells. */
struct cell_need *needs_of(const struct analysis *analysis);

#endif
