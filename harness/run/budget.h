/*
 * A sequential design: the plans share their budgets' time, which goes to the cells whose answer is
 * open. A group of cells is judged only at the looks for which the intervals are widened.
 */
#ifndef LOCKBENCH_HARNESS_RUN_BUDGET_H
#define LOCKBENCH_HARNESS_RUN_BUDGET_H

#include "harness/run/session.h"

/*
 * Goes on from what the journal holds, until all is settled or the budgets are spent. Plans without
 * a budget are passed over. An interrupt is no failure.
 */
bool run_within_budget(struct session *session, const struct plan *plans, size_t plan_count,
                       struct error *error);

#endif
