/* Compiled once for each library. They all wait on private futexes, or in tables of their own. */
#include "primitives/libraries/operations.h"
#include "primitives/primitive.h"

#define COMMON (LB_TRY | LB_SLEEPS | LB_THREADS_ONLY)
#define WITH_SHARED_MODE                                                                           \
    .capabilities = COMMON | LB_SHARED_MODE, .acquire_shared = library_acquire_shared,             \
    .release_shared = library_release_shared

static const struct lb_primitive library_lock = {
    LB_PRIMITIVE_HEADER,
#if defined(LIBRARY_nsync)
    .name = "nsync",
    .summary = "nsync's nsync_mu",
    WITH_SHARED_MODE,
#elif defined(LIBRARY_abseil)
    .name = "abseil",
    .summary = "Abseil's absl::Mutex, without deadlock detection",
    WITH_SHARED_MODE,
#else
    .name = "tbb",
    .summary = "oneTBB's tbb::mutex",
    .capabilities = COMMON,
#endif
    .lock_size = LIBRARY_LOCK_BYTES,
    .lock_alignment = LIBRARY_LOCK_BYTES == 1 ? 1 : 8,
    .init = library_init,
    .acquire = library_acquire,
    .release = library_release,
    .try_acquire = library_try_acquire,
};

LB_INLINE_LOOP(library_lock);
LB_EXPORT_PRIMITIVES(&library_lock);
