/* The checks behind conformance_checks. Each returns false with a message if the lock is faulty. */
#ifndef LOCKBENCH_HARNESS_CHECK_CHECKS_H
#define LOCKBENCH_HARNESS_CHECK_CHECKS_H

#include "harness/check/fixture/fixture.h"

bool check_exclusion(struct fixture *fixture);
bool check_nesting(struct fixture *fixture);
bool check_oversubscription(struct fixture *fixture);
bool check_shared_mode(struct fixture *fixture);
bool check_try_acquire(struct fixture *fixture);
bool check_wakeups(struct fixture *fixture);
bool check_signals(struct fixture *fixture);
bool check_fifo(struct fixture *fixture);
bool check_wrapping(struct fixture *fixture);
bool check_counters(struct fixture *fixture);

#endif
