/* Finds primitives and workloads by name. */
#ifndef LOCKBENCH_HARNESS_CATALOG_CATALOG_H
#define LOCKBENCH_HARNESS_CATALOG_CATALOG_H

#include "harness/support/words.h"
#include "workloads/workload.h"

/* The built-in ones, and then those added. Both end with NULL. */
const struct lb_primitive *const *catalog_primitives(void);
const struct lb_workload *const *catalog_workloads(void);

/* For a sound descriptor that lives as long as the program. A name that is taken is refused. */
bool catalog_add_primitive(const struct lb_primitive *primitive, struct error *error);
bool catalog_add_workload(const struct lb_workload *workload, struct error *error);

/* Why the lock cannot run here, or NULL if it can. */
const char *primitive_unavailable(const struct lb_primitive *primitive);

/* NULL, with a message, for a name that is unknown or a lock that cannot run here. */
const struct lb_primitive *catalog_find_primitive(const char *name, struct error *error);
const struct lb_workload *catalog_find_workload(const char *name, struct error *error);

/* The same lists with "all" replaced by every name that is not already in them. */
struct words catalog_expand_primitives(const struct words *names);
struct words catalog_expand_workloads(const struct words *names);
/* The workloads and locks that have a parameter of that name. */
struct words catalog_owners_of_param(const char *name);
/* One of those does, or it is a condition. */
bool catalog_has_param(const char *name);

bool catalog_has_primitive(const char *name);
/* Like catalog_expand_primitives, for workers that are all threads of one process. */
struct words catalog_expand_for_threads(const struct words *names);
/* And for a run of the first release, whose cells are numbered by the locks that it had. */
struct words catalog_expand_as_first_released(const struct words *names);

#endif
