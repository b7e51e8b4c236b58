/* The CPU quota that a control group puts on this process, and the time lost to it. */
#ifndef LOCKBENCH_HARNESS_HOST_CPU_QUOTA_H
#define LOCKBENCH_HARNESS_HOST_CPU_QUOTA_H

struct cpu_quota {
    double cpus;           /* NAN if there is no quota */
    const char *stat_path; /* of the group that sets it */
};

/* The tightest quota among a process's groups and their ancestors, in cgroup version 1 or 2. The
 * first two files are as /proc/self/cgroup and mountinfo; the root is for a hierarchy that the
 * second lacks. */
struct cpu_quota cpu_quota_find(const char *membership_path, const char *mounts_path,
                                const char *cgroup_root);
struct cpu_quota cpu_quota_of_self(void);

/* A running total: 0 without a quota, NAN if it cannot be read. */
double cpu_quota_throttled_ns(const struct cpu_quota *quota);

#endif
