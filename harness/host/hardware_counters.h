/* The calling thread's performance counters in user mode, through perf_event_open. */
#ifndef LOCKBENCH_HARNESS_HOST_HARDWARE_COUNTERS_H
#define LOCKBENCH_HARNESS_HOST_HARDWARE_COUNTERS_H

#include <stdbool.h>
#include <stdint.h>

enum { HARDWARE_EVENT_COUNT = 3 };

struct hardware_event {
    const char *name;
    uint32_t type;
    uint64_t config;
};

extern const struct hardware_event hardware_events[HARDWARE_EVENT_COUNT];

struct hardware_counters {
    int count;
    int descriptors[HARDWARE_EVENT_COUNT];
};

struct hardware_counts {
    uint64_t values[HARDWARE_EVENT_COUNT];
};

/* Both return 0 or an errno value. Reading gives EBUSY if other users displaced the counters. */
int hardware_counters_open(struct hardware_counters *counters,
                           const struct hardware_event events[HARDWARE_EVENT_COUNT]);
int hardware_counters_read(const struct hardware_counters *counters,
                           struct hardware_counts *counts);
void hardware_counters_close(struct hardware_counters *counters);

const char *hardware_counters_explain(int error_number);
/* Why this host gives no counters, or NULL if it does. */
const char *hardware_counters_unavailable(void);

#endif
