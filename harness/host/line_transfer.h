/* How long a cache line takes to pass from one CPU to another, right now. */
#ifndef LOCKBENCH_HARNESS_HOST_LINE_TRANSFER_H
#define LOCKBENCH_HARNESS_HOST_LINE_TRANSFER_H

#include <hwloc.h>

enum { MAX_PROBED_PAIRS = 4 };

struct cpu_pair {
    unsigned first;
    unsigned second;
};

/* The same few pairs for the same set, however large it is. Returns how many. */
int line_transfer_pairs(hwloc_const_cpuset_t cpus, struct cpu_pair pairs[MAX_PROBED_PAIRS]);

/* One way. NAN if the two CPUs could not be had at once within a deadline. */
double line_transfer_between_ns(struct cpu_pair pair);
/* The mean over the set's pairs. NAN for a single CPU. */
double line_transfer_ns(hwloc_const_cpuset_t cpus);

#endif
