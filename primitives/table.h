/* The built-in locks. */
#ifndef LOCKBENCH_PRIMITIVES_TABLE_H
#define LOCKBENCH_PRIMITIVES_TABLE_H

#include "primitives/primitive.h"

/* In the order in which they are listed; ends with NULL. */
extern const struct lb_primitive *const builtin_primitives[];

typedef void inlined_loop(const struct lb_loop *loop);

/* From LB_INLINE_LOOP in this program or, for a plugin, from its loader. NULL if it has none. */
inlined_loop *inlined_loop_of(const struct lb_primitive *primitive);

struct primitive_family {
    const char *title;
    const struct lb_primitive *first; /* it runs up to the next family's */
};

/* Ends with a NULL title. */
extern const struct primitive_family builtin_families[];

#endif
