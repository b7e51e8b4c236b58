/* One worker's waits. It is shared, so the waits of a worker that never returns are not lost. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_WAIT_LOG_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_WAIT_LOG_H

#include "harness/support/histogram.h"
#include "primitives/primitive.h"

/* The coordinator reads it once the worker has gone. */
struct wait_log {
    /* The start of the wait in progress, or of the oldest arrival not yet served; 0 for none. */
    _Alignas(LB_SLOT_SPACING) volatile int64_t open_since_ns;
    /* A wait ends inside the lock, so it enters the histogram later, outside. */
    bool has_pending;
    uint64_t pending_ns;
    uint64_t outlasted_window;
    struct histogram histogram;
    /* Whole operations, from the start of a step to its end. */
    volatile int64_t operation_since_ns;
    struct histogram operations;
    /* With nothing shared: the time for which the busiest of its locks was held exclusively. */
    int64_t busiest_hold_ns;
};

static inline void wait_log_flush(struct wait_log *log)
{
    if (log->has_pending)
        histogram_add(&log->histogram, log->pending_ns);
    log->has_pending = false;
}

#endif
