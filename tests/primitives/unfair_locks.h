/* Locks that exclude properly and claim LB_FIFO falsely, whatever the scheduler does. */
#ifndef LOCKBENCH_TESTS_PRIMITIVES_UNFAIR_LOCKS_H
#define LOCKBENCH_TESTS_PRIMITIVES_UNFAIR_LOCKS_H

#include "primitives/primitive.h"

/* Admits the waiter with the highest worker number first. */
extern const struct lb_primitive ranked_primitive;
/* Serves its waiters in order, but lets a newcomer take a free lock ahead of them. */
extern const struct lb_primitive barging_primitive;

#endif
