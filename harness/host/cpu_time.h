/* How a set of CPUs has spent its time since boot, to the kernel's tick of 10 ms. */
#ifndef LOCKBENCH_HARNESS_HOST_CPU_TIME_H
#define LOCKBENCH_HARNESS_HOST_CPU_TIME_H

#include <hwloc.h>
#include <sys/types.h>

struct cpu_time {
    double busy_ns;
    double steal_ns; /* wanted by this guest, and given to something else by its hypervisor */
};

/* NAN where it cannot be read. */
struct cpu_time cpu_time_read(hwloc_const_cpuset_t cpus);
/* What one process has used so far. */
double process_cpu_ns(pid_t pid);
double thread_cpu_ns(pid_t pid, pid_t tid);
/* This process, and the children that it has reaped. */
double family_cpu_ns(void);

#endif
