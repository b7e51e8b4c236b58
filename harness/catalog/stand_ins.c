#include "harness/catalog/stand_ins.h"

#include "primitives/postgres.h"

static const char *needs_a_program(void)
{
    return "it runs only with --workload=pgbench or a command";
}

static const char *needs_backends(void)
{
    return POSTGRES_LOCK_OBSTACLE;
}

const struct lb_primitive native_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "native",
    .summary = "a real program's own locks, untouched",
    .unavailable = needs_a_program,
};

const struct lb_primitive spinlock_model_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "postgres-spinlock-model",
    .summary = "whichever of tas-isb and its variants the server's headers describe",
    .unavailable = needs_backends,
};

bool is_stand_in(const struct lb_primitive *primitive)
{
    return primitive == &native_primitive || primitive == &spinlock_model_primitive ||
           is_postgres_lock(primitive->name);
}
