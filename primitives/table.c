#include "primitives/table.h"

/* One line for each lock: X(name) stands for the descriptor name_primitive. */
#define EACH_PRIMITIVE(X)                                                                          \
    X(tas_isb)                                                                                     \
    X(tas_nodelay)                                                                                 \
    X(ttas_isb)                                                                                    \
    X(ttas_nodelay)                                                                                \
    X(ttas_urcu)                                                                                   \
    X(futex)                                                                                       \
    X(pthread)                                                                                     \
    X(pthread_adaptive)                                                                            \
    X(lwlock)                                                                                      \
    X(lwlock_fair)                                                                                 \
    X(none)

#define DECLARE(name) extern const struct lb_primitive name##_primitive;
EACH_PRIMITIVE(DECLARE)

#define ADDRESS(name) &name##_primitive,
const struct lb_primitive *const builtin_primitives[] = {EACH_PRIMITIVE(ADDRESS) NULL};
