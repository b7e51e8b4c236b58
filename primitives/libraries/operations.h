/* What each library's file defines, in C or C++. The lock has LIBRARY_LOCK_BYTES of zeroes to start
 * in. */
#ifndef LOCKBENCH_PRIMITIVES_LIBRARIES_OPERATIONS_H
#define LOCKBENCH_PRIMITIVES_LIBRARIES_OPERATIONS_H

#include <stdbool.h>

#if defined(LIBRARY_nsync)
#define LIBRARY_LOCK_BYTES 16
#elif defined(LIBRARY_abseil)
#define LIBRARY_LOCK_BYTES 8
#else
#define LIBRARY_LOCK_BYTES 1
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct lb_lock_context;
struct lb_node;

#define OPERATION(name)                                                                            \
    library_##name(void *lock, __attribute__((unused)) struct lb_lock_context *context,            \
                   __attribute__((unused)) struct lb_node *node)

int library_init(void *lock, const struct lb_lock_context *context);
void OPERATION(acquire);
void OPERATION(release);
bool OPERATION(try_acquire);
void OPERATION(acquire_shared);
void OPERATION(release_shared);

#ifdef __cplusplus
}
#endif

#endif
