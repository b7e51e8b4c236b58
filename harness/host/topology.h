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

/* Keeps this process, and so the probes and helpers that it starts, to the usable CPUs. */
void topology_confine(const struct topology *topology);

/* From 0, among the nodes that have usable CPUs. Unpinned members all count as on the first. */
uint32_t topology_node_of(const struct topology *topology, enum pin_policy policy, uint32_t member);
/* The nodes on which memory is to lie; empty to leave it alone. The caller frees the set. */
hwloc_nodeset_t topology_nodes_for(const struct topology *topology, enum memory_place place);
bool topology_place_memory(const struct topology *topology, enum memory_place place, void *start,
                           size_t bytes, struct error *error);
/* The kernel's numbers of the nodes on which it does lie, or NULL. */
const char *topology_memory_nodes(const struct topology *topology, const void *start, size_t bytes);

/* A part of the machine around the first CPU, with a CPU that is in it but not in the part before.
 */
struct topology_level {
    const char *name; /* "core", "L3", "node", "package", "machine" */
    unsigned cpu_count;
    unsigned partner;
};

/* From the smallest outwards. Returns how many. */
size_t topology_levels(const struct topology *topology, struct topology_level **levels);

/* "0-3,8" */
const char *cpu_set_text(hwloc_const_cpuset_t cpus);

#endif
