/* The built-in locks that are made of pthread objects reach the C library without being interposed.
 */
#include "harness/sources/command/extension/attach.h"

#define FORWARD(name, type)                                                                        \
    int __wrap_pthread_##name(__typeof__(type) *object);                                           \
    int __wrap_pthread_##name(__typeof__(type) *object)                                            \
    {                                                                                              \
        return real.name(object);                                                                  \
    }

FORWARD(mutex_lock, pthread_mutex_t)
FORWARD(mutex_trylock, pthread_mutex_t)
FORWARD(mutex_unlock, pthread_mutex_t)
FORWARD(rwlock_rdlock, pthread_rwlock_t)
FORWARD(rwlock_wrlock, pthread_rwlock_t)
FORWARD(rwlock_trywrlock, pthread_rwlock_t)
FORWARD(rwlock_unlock, pthread_rwlock_t)
