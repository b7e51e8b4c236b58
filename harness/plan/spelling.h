/*
 * Puts an option's value, as someone typed it, into the spelling that requests and result files
 * hold. Saved arguments do not pass through here, so an old run resumes as it began.
 */
#ifndef LOCKBENCH_HARNESS_PLAN_SPELLING_H
#define LOCKBENCH_HARNESS_PLAN_SPELLING_H

#include "harness/support/error.h"

/*
 * NULL if it could mean two things. What is unknown or malformed is left for the plan to refuse.
 * `compared` is the axis that must have several values, if that is known.
 */
const char *standard_spelling(const char *option, const char *typed, const char *compared,
                              struct error *error);

#endif
