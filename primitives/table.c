#include "primitives/table.h"

/* One line for each lock: X(name) stands for the descriptor name_primitive. */
#define EACH_PRIMITIVE(X)                                                                          \
    X(tas_isb)                                                                                     \
    X(tas_nodelay)                                                                                 \
    X(ttas_isb)                                                                                    \
    X(ttas_nodelay)                                                                                \
    X(ttas_yield)                                                                                  \
    X(ttas_wfe)                                                                                    \
    X(ttas_sb)                                                                                     \
    X(ttas_lfence)                                                                                 \
    X(ttas_urcu)                                                                                   \
    X(ttas_backoff)                                                                                \
    X(ticket)                                                                                      \
    X(mcs)                                                                                         \
    X(mcs_park)                                                                                    \
    X(futex)                                                                                       \
    X(futex_spin)                                                                                  \
    X(pthread)                                                                                     \
    X(pthread_adaptive)                                                                            \
    X(pthread_robust)                                                                              \
    X(pthread_pi)                                                                                  \
    X(pthread_spin)                                                                                \
    X(pthread_rwlock)                                                                              \
    X(posix_sem)                                                                                   \
    X(lwlock)                                                                                      \
    X(lwlock_spin)                                                                                 \
    X(lwlock_fair)                                                                                 \
    X(spin_park)                                                                                   \
    X(ck_fas)                                                                                      \
    X(ck_ticket)                                                                                   \
    X(ck_mcs)                                                                                      \
    X(postgres_spinlock)                                                                           \
    X(postgres_lwlock)                                                                             \
    X(none)

#define DECLARE(name) extern const struct lb_primitive name##_primitive;
EACH_PRIMITIVE(DECLARE)

#define ADDRESS(name) &name##_primitive,
const struct lb_primitive *const builtin_primitives[] = {EACH_PRIMITIVE(ADDRESS) NULL};
