#include "primitives/libraries/operations.h"

#include <absl/synchronization/mutex.h>
#include <new>

static_assert(sizeof(absl::Mutex) <= LIBRARY_LOCK_BYTES, "the mutex fits");

/* A library built without NDEBUG would otherwise track the order of all locks. */
int library_init(void *lock, const lb_lock_context *)
{
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
    new (lock) absl::Mutex;
    return 0;
}

void OPERATION(acquire)
{
    static_cast<absl::Mutex *>(lock)->Lock();
}

void OPERATION(release)
{
    static_cast<absl::Mutex *>(lock)->Unlock();
}

bool OPERATION(try_acquire)
{
    return static_cast<absl::Mutex *>(lock)->TryLock();
}

void OPERATION(acquire_shared)
{
    static_cast<absl::Mutex *>(lock)->ReaderLock();
}

void OPERATION(release_shared)
{
    static_cast<absl::Mutex *>(lock)->ReaderUnlock();
}
