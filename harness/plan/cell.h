/* One point of the cross product, made into something that can run. */
#ifndef LOCKBENCH_HARNESS_PLAN_CELL_H
#define LOCKBENCH_HARNESS_PLAN_CELL_H

#include "harness/host/topology.h"
#include "harness/plan/axes.h"
#include "harness/plan/trial_spec.h"

struct plan_cell {
    struct trial_spec spec;
    json_t *identity; /* as in its records */
    uint32_t members;
    size_t group; /* equal for cells that are compared with each other */
};

/* A position on every axis. */
struct point {
    const struct axes *axes;
    size_t *positions;
};

/*
 * Axes that mean nothing to the point's lock and workload are left out of the identity, so points
 * that differ only in those give equal cells.
 */
bool cell_at(struct plan_cell *cell, const struct point *point, uint32_t usable_cpus,
             struct error *error);
/* Chooses the phases' lengths, and refuses a cell that cannot run on this host. */
bool cell_fit(struct plan_cell *cell, const struct request *request,
              const struct topology *topology, struct error *error);

/* With starting and stopping the workers. */
int64_t cell_estimated_ns(const struct plan_cell *cell);
/* "futex on pgss with 2 workers" */
const char *cell_description(const struct plan_cell *cell);

#endif
