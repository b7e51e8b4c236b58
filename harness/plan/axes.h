/* The axes of a request's cross product, with every name checked. */
#ifndef LOCKBENCH_HARNESS_PLAN_AXES_H
#define LOCKBENCH_HARNESS_PLAN_AXES_H

#include "harness/host/topology.h"
#include "harness/plan/request.h"

/* Slowest-changing first. "workload", "workers" and "primitive" are always there. */
struct axes {
    struct axis *items;
    size_t count; /* the last is the compared one */
};

bool axes_of_request(struct axes *axes, const struct request *request,
                     const struct topology *topology, struct error *error);
/* Those of a run that names none. Ends with NULL. */
extern const char *const default_primitives[];
/* Whether a setting of that name would mean something to the request's locks or workloads. */
bool request_knows(const struct request *request, const char *name);

#endif
