/* What instrument.sh turns a lock's accesses and calls into. */
#ifndef LOCKBENCH_HARNESS_CHECK_RUNTIME_HOOKS_H
#define LOCKBENCH_HARNESS_CHECK_RUNTIME_HOOKS_H

#include "harness/check/runtime/memory_model.h"
#include "harness/check/runtime/scheduler.h"

/* Only the lock's code calls a hook, so it is declared where it is defined. */
#define HOOK(type, name, ...)                                                                      \
    EXPORTED type explorer_##name(__VA_ARGS__);                                                    \
    EXPORTED type explorer_##name(__VA_ARGS__)
#define CALLER __builtin_return_address(0)

/* A volatile access is made by the lock's own code, after its hook. This completes it. */
void settle(void);
void forget_unsettled(void);
/* Settles, lets others run, and returns whether the access is one for the memory model. */
bool begin_atomic(struct access access, bool writes);
void plain_access(struct access access, enum access_kind kind);
/* Whether the running worker has this memory to itself. */
bool is_private(const void *address);

#endif
