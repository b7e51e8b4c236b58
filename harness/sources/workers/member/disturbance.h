/* Upsets a lock's holder now and then, from inside its critical section. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_DISTURBANCE_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_DISTURBANCE_H

#include "harness/plan/trial_spec.h"

struct disturbance {
    uint64_t countdown; /* critical sections until the next; 0 for never */
    const struct trial_spec *spec;
    uint64_t random;
    uint64_t attempts;
    uint64_t effects; /* a yield that finds nobody else to run has none */
    char *fresh_pages;
    size_t page_bytes;
    size_t pages_used;
};

/* Returns 0 or an errno value. */
int disturbance_start(struct disturbance *disturbance, const struct trial_spec *spec,
                      uint64_t seed);
void disturbance_strike(struct disturbance *disturbance);
/* To be called with no lock held: makes used pages fresh again. */
void disturbance_tidy(struct disturbance *disturbance);
void disturbance_finish(const struct disturbance *disturbance);

static inline void disturbance_tick(struct disturbance *disturbance)
{
    if (disturbance->countdown > 0 && --disturbance->countdown == 0)
        disturbance_strike(disturbance);
}

#endif
