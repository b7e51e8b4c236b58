/* What makes two trials repeats of each other, in a plan and in a saved run. */
#ifndef LOCKBENCH_HARNESS_RESULTS_IDENTITY_H
#define LOCKBENCH_HARNESS_RESULTS_IDENTITY_H

#include "harness/support/values.h"

struct cell_identity {
    const char *part; /* "" outside studies */
    uint32_t arm;
    const char *primitive;
    const char *workload;
    uint32_t workers;
    struct named_values params; /* the workload's, and the conditions */
    struct named_values primitive_params;
};

/* The same just for equal identities. */
const char *identity_key(const struct cell_identity *identity);
/* The same for cells that differ only in their lock and along the compared axis. */
const char *identity_pairing_key(const struct cell_identity *identity, const char *compare);
/* The same for cells that differ only in their lock, which so have one ceiling. */
const char *identity_load_key(const struct cell_identity *identity);
/* Unknown if the cell has no such axis. */
struct value identity_axis_value(const struct cell_identity *identity, const char *axis);

#endif
