/* One point of the cross product, made into something that can run. */
#ifndef LOCKBENCH_HARNESS_PLAN_CELL_H
#define LOCKBENCH_HARNESS_PLAN_CELL_H

#include "harness/host/topology.h"
#include "harness/plan/axes.h"
#include "harness/plan/trial_spec.h"

struct plan_cell {
    struct trial_spec spec;
    struct cell_identity identity;
    const struct source *source;
    const void *source_data; /* from its `fit`, as is the next */
    int64_t overhead_ns;     /* of a trial, beyond its phases */
    bool measures_ceiling;   /* one does, of those that differ only in their lock */
    size_t group;            /* equal for cells that are compared with each other */
};

/* "8", or "4x" for four to each usable CPU. */
bool parse_workers(const char *text, uint32_t usable_cpus, uint32_t *workers, struct error *error);

/* A position on every axis. */
struct point {
    const struct axes *axes;
    size_t *positions;
};

/*
 * Axes that mean nothing to the point's lock and workload are left out of the identity, so points
 * that differ only in those give equal cells.
 */
bool cell_at(struct plan_cell *cell, const struct point *point, const struct request *request,
             uint32_t usable_cpus, struct error *error);
/* For a stand-in: the lock that it turns out to mean, with its default parameters. */
bool cell_replace_lock(struct plan_cell *cell, const struct lb_primitive *primitive,
                       struct error *error);
int64_t cell_phases_ns(const struct plan_cell *cell);
/* With the overhead. */
int64_t cell_estimated_ns(const struct plan_cell *cell);
/* "futex on pgss with 2 workers" */
const char *cell_description(const struct plan_cell *cell);

#endif
