/* Parameters that the harness applies to any workload. They are set and compared like the rest. */
#ifndef LOCKBENCH_HARNESS_CATALOG_CONDITIONS_H
#define LOCKBENCH_HARNESS_CATALOG_CONDITIONS_H

#include "harness/host/placement.h"
#include "primitives/primitive.h"

enum condition {
    CONDITION_HOLD,
    CONDITION_THINK,
    /* From here on, a record names a condition only if it was asked for. */
    CONDITION_RATE,
    CONDITION_PIN,
    CONDITION_ISOLATION,
    CONDITION_DISTURB,
    CONDITION_DISTURB_CHANCE,
    CONDITION_STALL,
    CONDITION_COMPETITORS,
    CONDITION_PAGES,
    CONDITION_PREFAULT,
    CONDITION_SERVER,
    CONDITION_NUMA_MEMORY,
    CONDITION_HARDWARE_COUNTERS,
    CONDITION_INLINING,
    CONDITION_COUNT,
};

enum isolation { ISOLATION_PROCESS, ISOLATION_THREAD, ISOLATION_BACKEND };
enum disturbance_kind { DISTURB_NONE, DISTURB_FAULT, DISTURB_YIELD, DISTURB_STALL, DISTURB_SLEEP };

enum { MAX_SERVERS = 4 };

extern const struct lb_param condition_params[CONDITION_COUNT + 1];

#endif
