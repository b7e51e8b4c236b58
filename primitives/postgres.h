/*
 * PostgreSQL's own locks. Their code is the server's, so they work only inside its backends, where
 * the harness's extension supplies the operations. Elsewhere a stand-in holds each one's name.
 */
#ifndef LOCKBENCH_PRIMITIVES_POSTGRES_H
#define LOCKBENCH_PRIMITIVES_POSTGRES_H

#include "primitives/primitive.h"

/* What a stand-in and the real descriptor have in common. */
#define POSTGRES_SPINLOCK                                                                          \
    LB_PRIMITIVE_HEADER, .name = "postgres-spinlock",                                              \
                         .summary = "the server's own spinlock, which ttas-isb models",            \
                         .capabilities = LB_SLEEPS
#define POSTGRES_LWLOCK                                                                            \
    LB_PRIMITIVE_HEADER, .name = "postgres-lwlock",                                                \
                         .summary = "the server's own LWLock, which lwlock models",                \
                         .capabilities = LB_SHARED_MODE | LB_TRY | LB_SLEEPS

#define POSTGRES_LOCK_OBSTACLE "it runs only in a server's backends, with --isolation=backend"

bool is_postgres_lock(const char *name);

#endif
