/* Turns verdicts into a pass or a failure, for --fail-if. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_GATE_H
#define LOCKBENCH_HARNESS_ANALYSIS_GATE_H

#include "harness/analysis/analysis.h"

struct gate {
    const char *name;
    const char *meaning; /* of a contender that fails it: "is slower than" */
    bool (*fails)(const struct comparison *comparison, double margin);
};

/* NULL, with a message, for an unknown name. */
const struct gate *gate_find(const char *name, struct error *error);
/* EXIT_DONE, or else with a message: EXIT_GATE_FAILED, or EXIT_USAGE if nothing was compared. */
int gate_status(const struct gate *gate, const struct analysis *analysis, struct error *error);

#endif
