#include "primitives/libraries/operations.h"

#include <nsync_mu.h>

_Static_assert(sizeof(nsync_mu) <= LIBRARY_LOCK_BYTES, "the mutex fits");

int library_init(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    nsync_mu_init(lock);
    return 0;
}

void OPERATION(acquire)
{
    nsync_mu_lock(lock);
}

void OPERATION(release)
{
    nsync_mu_unlock(lock);
}

bool OPERATION(try_acquire)
{
    return nsync_mu_trylock(lock);
}

void OPERATION(acquire_shared)
{
    nsync_mu_rlock(lock);
}

void OPERATION(release_shared)
{
    nsync_mu_runlock(lock);
}
