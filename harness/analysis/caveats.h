/* Reasons to be careful with a cell's figures or with a verdict. A set of them is a bit mask. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_CAVEATS_H
#define LOCKBENCH_HARNESS_ANALYSIS_CAVEATS_H

#include "harness/support/words.h"

enum caveat {
    CAVEAT_VIOLATION,
    CAVEAT_CRASHED,
    CAVEAT_UNVERIFIED,
    CAVEAT_COLLAPSE,
    CAVEAT_THROTTLED,
    CAVEAT_EMULATED,
    CAVEAT_UNFAIR_WIN,
    CAVEAT_IDLE_WORKERS,
    CAVEAT_NO_CONTENTION,
    CAVEAT_LITTLE_CONTENTION,
    CAVEAT_COUNT,
};

#define CAVEAT_BIT(caveat) (1U << (caveat))
/* Those of a cell that also taint any verdict that rests on it. */
#define INHERITED_CAVEATS (CAVEAT_BIT(CAVEAT_UNFAIR_WIN) - 1)

#define POOR_FAIRNESS 0.8
#define LITTLE_CONTENTION 0.001

struct caveat_text {
    const char *key;
    char letter;
    const char *meaning;
};

extern const struct caveat_text caveat_texts[CAVEAT_COUNT];

struct words caveat_keys(unsigned caveats);
const char *caveat_letters(unsigned caveats);

#endif
