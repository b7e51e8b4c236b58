/*
 * Short windows flatter a lock that sleeps for long, so a study repeats its largest gain and its
 * largest loss with long ones. These are new trials, so having been picked does not bias them.
 */
#ifndef LOCKBENCH_HARNESS_STUDY_CONFIRMATION_H
#define LOCKBENCH_HARNESS_STUDY_CONFIRMATION_H

#include "harness/analysis/analysis.h"
#include "harness/plan/plan.h"
#include "harness/support/quantity.h"

enum { MOST_CONFIRMATIONS = 2 };
/* Three pairs of long trials. */
#define SHORTEST_CONFIRMATION_NS (13 * NS_PER_S)

/* The largest differences first; where nothing differs, the largest that is in doubt. */
size_t choose_headlines(const struct analysis *analysis,
                        const struct comparison *headlines[MOST_CONFIRMATIONS]);

/* The two arms of a comparison, under the rest of the request that it came from. */
bool confirmation_request(struct request *request, const struct request *original,
                          const struct run_record *run, const struct comparison *headline,
                          struct error *error);

#endif
