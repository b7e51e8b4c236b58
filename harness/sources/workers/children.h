/* The child processes of one trial: its members, and CPU-bound competitors on the same CPUs. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_CHILDREN_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_CHILDREN_H

#include "harness/sources/workers/workers.h"

struct trial_children {
    const struct arena *arena;
    const struct remote_members *remote; /* or NULL */
    struct child *items;                 /* those of the members, then the competitors */
    uint32_t member_count;               /* 1 if the members are its threads */
    uint32_t started;
};

/* It does not wait for the members to be ready. */
bool trial_children_start(struct trial_children *children, const struct topology *topology,
                          struct error *error);
/* Does not wait. False, naming the child, if one has died or been stopped before its time. */
bool trial_children_alive(const struct trial_children *children, struct error *death);
double competitors_cpu_ns(const struct trial_children *children);

#endif
