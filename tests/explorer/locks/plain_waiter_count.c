/* Waiters count themselves before they hold anything. */
#include "suspect.h"

struct mutex {
    atomic_uint held;
    FAULT(unsigned, atomic_uint) waits;
};

static void acquire(ARGUMENTS)
{
    struct mutex *mutex = lock;
    if (!atomic_exchange(&mutex->held, 1))
        return;
    mutex->waits++;
    SPIN_WHILE(atomic_exchange(&mutex->held, 1));
}

static void release(ARGUMENTS)
{
    atomic_store(&((struct mutex *)lock)->held, 0);
}

SUSPECT(struct mutex);
