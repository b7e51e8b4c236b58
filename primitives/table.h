/* The built-in locks. */
#ifndef LOCKBENCH_PRIMITIVES_TABLE_H
#define LOCKBENCH_PRIMITIVES_TABLE_H

#include "primitives/primitive.h"

/* In the order in which they are listed; ends with NULL. */
extern const struct lb_primitive *const builtin_primitives[];

#endif
