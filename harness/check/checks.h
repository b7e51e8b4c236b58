/* The checks behind conformance_checks. Each returns false with a message if the lock is faulty. */
#ifndef LOCKBENCH_HARNESS_CHECK_CHECKS_H
#define LOCKBENCH_HARNESS_CHECK_CHECKS_H

#include "harness/check/stage/stage.h"

bool check_exclusion(struct stage *stage);
bool check_nesting(struct stage *stage);
bool check_oversubscription(struct stage *stage);
bool check_shared_mode(struct stage *stage);
bool check_try_acquire(struct stage *stage);
bool check_wakeups(struct stage *stage);
bool check_signals(struct stage *stage);
bool check_fifo(struct stage *stage);
bool check_counters(struct stage *stage);

#endif
