/* A comparison that was repeated with long windows, beside the one that it repeats. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_CONFIRMATION_H
#define LOCKBENCH_HARNESS_ANALYSIS_CONFIRMATION_H

#include "harness/analysis/parts.h"

enum confirmation_outcome {
    CONFIRMATION_AGREES,
    CONFIRMATION_OTHER_SIZE, /* the same verdict, but the intervals do not meet */
    CONFIRMATION_OPEN,       /* inconclusive, and the intervals meet */
    CONFIRMATION_DISAGREES,
    CONFIRMATION_ALONE, /* the short windows gave no verdict to confirm */
};

struct confirmation {
    const struct comparison *with_long;
    const struct comparison *with_short; /* NULL if the part has no such comparison */
    enum confirmation_outcome outcome;
};

struct confirmations {
    struct confirmation *items;
    size_t count;
};

struct confirmations confirmations_of(const struct parts *parts, const struct part *confirmed);

#endif
