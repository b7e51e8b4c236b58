#include "harness/host/hardware_counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

const struct hardware_event hardware_events[HARDWARE_EVENT_COUNT] = {
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
};

/* What a read of the group's leader returns. */
struct group_reading {
    uint64_t events;
    uint64_t enabled_ns;
    uint64_t running_ns;
    struct hardware_counts counts;
};

int hardware_counters_open(struct hardware_counters *counters,
                           const struct hardware_event events[HARDWARE_EVENT_COUNT])
{
    for (counters->count = 0; counters->count < HARDWARE_EVENT_COUNT; counters->count++) {
        struct perf_event_attr attributes = {
            .size = sizeof attributes,
            .type = events[counters->count].type,
            .config = events[counters->count].config,
            .read_format =
                PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
            .exclude_kernel = 1,
            .exclude_hv = 1,
        };
        int leader = counters->count > 0 ? counters->descriptors[0] : -1;
        long descriptor = syscall(SYS_perf_event_open, &attributes, 0, -1, leader, 0);
        if (descriptor < 0) {
            int cause = errno;
            hardware_counters_close(counters);
            return cause;
        }
        counters->descriptors[counters->count] = (int)descriptor;
    }
    return 0;
}

int hardware_counters_read(const struct hardware_counters *counters, struct hardware_counts *counts)
{
    struct group_reading reading;
    if (read(counters->descriptors[0], &reading, sizeof reading) != sizeof reading)
        return EIO;
    *counts = reading.counts;
    /* Scaling up a partial count would be a guess. */
    return reading.running_ns < reading.enabled_ns ? EBUSY : 0;
}

void hardware_counters_close(struct hardware_counters *counters)
{
    while (counters->count > 0)
        close(counters->descriptors[--counters->count]);
}

const char *hardware_counters_explain(int error_number)
{
    switch (error_number) {
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "this CPU or hypervisor does not offer them";
    case EACCES:
    case EPERM:
        return "perf_event_paranoid or a container policy forbids them";
    case ENOSYS:
        return "perf_event_open is not implemented here";
    case EBUSY:
        return "they were shared with another user of the counters";
    default:
        return strerror(error_number);
    }
}

const char *hardware_counters_unavailable(void)
{
    struct hardware_counters counters;
    int cause = hardware_counters_open(&counters, hardware_events);
    hardware_counters_close(&counters);
    return cause ? hardware_counters_explain(cause) : NULL;
}
