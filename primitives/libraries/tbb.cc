#include "primitives/libraries/operations.h"

#include <new>
#include <oneapi/tbb/mutex.h>

static_assert(sizeof(tbb::mutex) <= LIBRARY_LOCK_BYTES, "the mutex fits");

int library_init(void *lock, const lb_lock_context *)
{
    new (lock) tbb::mutex;
    return 0;
}

void OPERATION(acquire)
{
    static_cast<tbb::mutex *>(lock)->lock();
}

void OPERATION(release)
{
    static_cast<tbb::mutex *>(lock)->unlock();
}

bool OPERATION(try_acquire)
{
    return static_cast<tbb::mutex *>(lock)->try_lock();
}
