/* Another question of a saved run: fewer locks, or another baseline. Its trials stay as they are.
 */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_SELECTION_H
#define LOCKBENCH_HARNESS_ANALYSIS_SELECTION_H

#include "harness/results/records.h"

/* No locks means all. The baseline defaults to the first lock; a part that lacks it takes its first
 * arm.
 */
bool select_cells(struct run_record *run, const struct words *locks, const char *baseline,
                  struct error *error);

#endif
