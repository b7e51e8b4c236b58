/* The order of trials. It depends only on the seed and the round, so a resumed run keeps to it. */
#ifndef LOCKBENCH_HARNESS_PLAN_SCHEDULE_H
#define LOCKBENCH_HARNESS_PLAN_SCHEDULE_H

#include "harness/plan/plan.h"

uint64_t schedule_round_seed(const struct plan *plan, uint32_t round);

/*
 * Fills `order` with every cell's number. Groups are shuffled, and so are the cells within each,
 * but a group runs back to back: the closer in time a pair is, the less drift enters its ratio.
 */
void schedule_round(const struct plan *plan, uint32_t round, size_t *order);
/* Puts some of the cells in the order that they have in that round. */
void schedule_cells(const struct plan *plan, uint32_t round, size_t *cells, size_t count);

#endif
