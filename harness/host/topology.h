/* The CPUs that a run may use, and the order in which each pinning policy hands them out. */
#ifndef LOCKBENCH_HARNESS_HOST_TOPOLOGY_H
#define LOCKBENCH_HARNESS_HOST_TOPOLOGY_H

#include "harness/host/placement.h"
#include "harness/support/error.h"

#include <hwloc.h>
#include <stdint.h>
#include <sys/types.h>

/* The kernel's CPU numbers. Member i gets cpus[i % count]. */
struct cpu_order {
    unsigned *cpus;
    size_t count;
};

struct topology {
    hwloc_topology_t hwloc;
    hwloc_cpuset_t usable;
    uint32_t usable_count;
    struct cpu_order orders[PIN_POLICY_COUNT];
};

/* Usable CPUs are those that this process is allowed, narrowed to a list such as "0,4-7". */
struct topology *topology_load(const char *cpu_list, struct error *error);

/* The CPUs on which so many members can run. The caller frees the set. */
hwloc_cpuset_t topology_cpus_in_use(const struct topology *topology, enum pin_policy policy,
                                    uint32_t members);
/* Binds one member's thread, and reads the binding back. */
bool topology_bind(const struct topology *topology, enum pin_policy policy, uint32_t member,
                   pid_t tid, struct error *error);

/* "0-3,8" */
const char *cpu_set_text(hwloc_const_cpuset_t cpus);

#endif
