/*
 * Concurrency Kit's spinlocks, called as they are: the outside reference for ttas-backoff, ticket
 * and mcs. Zeroed bytes are a free lock of each kind. They keep no counts and never sleep.
 */
#include "arch.h"
#include "primitives/primitive.h"

#ifdef LOCKBENCH_HAVE_CK

#include <ck_spinlock.h>

_Static_assert(sizeof(ck_spinlock_mcs_context_t) <= sizeof(struct lb_node),
               "a node fits its scratch space");

/* Defines KIND_acquire and KIND_release; the arguments are those of the library's calls. */
#define OPERATIONS(kind, ...)                                                                      \
    static void kind##_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)  \
    {                                                                                              \
        (void)context, (void)node;                                                                 \
        ck_spinlock_##kind##_lock(__VA_ARGS__);                                                    \
    }                                                                                              \
    static void kind##_release(void *lock, struct lb_lock_context *context, struct lb_node *node)  \
    {                                                                                              \
        (void)context, (void)node;                                                                 \
        ck_spinlock_##kind##_unlock(__VA_ARGS__);                                                  \
    }

OPERATIONS(fas, lock)
OPERATIONS(ticket, lock)
OPERATIONS(mcs, lock, (ck_spinlock_mcs_context_t *)node)

#define ATTEMPT(kind, ...)                                                                         \
    static bool kind##_try(void *lock, struct lb_lock_context *context, struct lb_node *node)      \
    {                                                                                              \
        (void)context, (void)node;                                                                 \
        return ck_spinlock_##kind##_trylock(__VA_ARGS__);                                          \
    }

ATTEMPT(fas, lock)
ATTEMPT(mcs, lock, (ck_spinlock_mcs_context_t *)node)
#define WITH_ATTEMPT(kind, others) .capabilities = LB_TRY | (others), .try_acquire = kind##_try

/* The library has it on some architectures only. */
#ifdef CK_F_SPINLOCK_TICKET_TRYLOCK
ATTEMPT(ticket, lock)
#define TICKET_CAPABILITIES WITH_ATTEMPT(ticket, LB_FIFO)
#else
#define TICKET_CAPABILITIES .capabilities = LB_FIFO
#endif

#define IMPLEMENTATION(kind)                                                                       \
    .lock_size = sizeof(ck_spinlock_##kind##_t),                                                   \
    .lock_alignment = _Alignof(ck_spinlock_##kind##_t), .acquire = kind##_acquire,                 \
    .release = kind##_release

#else

static const char *unavailable(void)
{
    return "this build has no Concurrency Kit (Debian's libck-dev)";
}

static void refuse(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)lock, (void)node;
    context->fail(context, unavailable());
}

#define IMPLEMENTATION(kind)                                                                       \
    .lock_size = 1, .lock_alignment = 1, .unavailable = unavailable, .acquire = refuse,            \
    .release = refuse
#define WITH_ATTEMPT(kind, others) .capabilities = (others)
#define TICKET_CAPABILITIES .capabilities = LB_FIFO

#endif

const struct lb_primitive ck_fas_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "ck-fas",
    .summary = "fetch-and-store, a plain TTAS",
    .delay_instruction = ARCH_LIBRARY_DELAY_NAME,
    WITH_ATTEMPT(fas, 0),
    IMPLEMENTATION(fas),
};

const struct lb_primitive ck_ticket_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "ck-ticket",
    .summary = "Concurrency Kit's ticket lock",
    TICKET_CAPABILITIES,
    .delay_instruction = ARCH_LIBRARY_DELAY_NAME,
    IMPLEMENTATION(ticket),
};

const struct lb_primitive ck_mcs_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "ck-mcs",
    .summary = "Concurrency Kit's MCS lock",
    WITH_ATTEMPT(mcs, LB_FIFO),
    .delay_instruction = ARCH_LIBRARY_DELAY_NAME,
    IMPLEMENTATION(mcs),
};

LB_INLINE_LOOP(ck_fas_primitive);
LB_INLINE_LOOP(ck_ticket_primitive);
LB_INLINE_LOOP(ck_mcs_primitive);
