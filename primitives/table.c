#include "primitives/table.h"

/* X(name) stands for the descriptor name_primitive, and FAMILY heads those from the one named. */
#define EACH_PRIMITIVE(X, FAMILY)                                                                  \
    FAMILY(tas_isb, "PostgreSQL's spinlock, and variants")                                         \
    X(tas_isb)                                                                                     \
    X(tas_nodelay)                                                                                 \
    X(ttas_isb)                                                                                    \
    X(ttas_nodelay)                                                                                \
    X(ttas_yield)                                                                                  \
    X(ttas_wfe)                                                                                    \
    X(ttas_sb)                                                                                     \
    X(ttas_lfence)                                                                                 \
    FAMILY(ttas_urcu, "Other spinlocks")                                                           \
    X(ttas_urcu)                                                                                   \
    X(ttas_backoff)                                                                                \
    X(ticket)                                                                                      \
    FAMILY(mcs, "Queue locks")                                                                     \
    X(mcs)                                                                                         \
    X(mcs_park)                                                                                    \
    X(clh)                                                                                         \
    X(hemlock)                                                                                     \
    X(reciprocating)                                                                               \
    X(qspinlock)                                                                                   \
    X(malthusian)                                                                                  \
    X(cna)                                                                                         \
    X(cohort)                                                                                      \
    FAMILY(futex, "Futex locks")                                                                   \
    X(futex)                                                                                       \
    X(futex_spin)                                                                                  \
    X(spin_park)                                                                                   \
    X(spin_park_static)                                                                            \
    FAMILY(pthread, "The C library's")                                                             \
    X(pthread)                                                                                     \
    X(pthread_adaptive)                                                                            \
    X(pthread_robust)                                                                              \
    X(pthread_pi)                                                                                  \
    X(pthread_spin)                                                                                \
    X(pthread_rwlock)                                                                              \
    X(posix_sem)                                                                                   \
    FAMILY(lwlock, "LWLocks")                                                                      \
    X(lwlock)                                                                                      \
    X(lwlock_spin)                                                                                 \
    X(lwlock_fair)                                                                                 \
    X(bravo)                                                                                       \
    FAMILY(ck_fas, "Concurrency Kit's")                                                            \
    X(ck_fas)                                                                                      \
    X(ck_ticket)                                                                                   \
    X(ck_mcs)                                                                                      \
    FAMILY(postgres_spinlock, "A real server's, and controls")                                     \
    X(postgres_spinlock)                                                                           \
    X(postgres_lwlock)                                                                             \
    X(none)

#define NOTHING(...)
#define DECLARE(name) extern const struct lb_primitive name##_primitive;
EACH_PRIMITIVE(DECLARE, NOTHING)

#define ADDRESS(name) &name##_primitive,
const struct lb_primitive *const builtin_primitives[] = {EACH_PRIMITIVE(ADDRESS, NOTHING) NULL};

#define HEADING(name, title) {title, &name##_primitive},
const struct primitive_family builtin_families[] = {EACH_PRIMITIVE(NOTHING, HEADING){0}};

inlined_loop *inlined_loop_of(const struct lb_primitive *primitive)
{
    for (const struct lb_inlined *entry = __start_lb_inlined; entry != __stop_lb_inlined; entry++)
        if (entry->primitive == primitive)
            return entry->loop;
    return primitive->inlined_loop;
}
