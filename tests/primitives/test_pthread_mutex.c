/*
 * That each pthread mutex has the type that its name promises. No call reports the type of a mutex,
 * so these tests read the field in which glibc keeps it.
 */
#include "tests/primitives/rig.h"

#include <pthread.h>

/* An emulator may lack robust or priority-inheriting futexes. */
enum { NO_SUCH_KIND = -1 };

static int kind_of_builtin(const char *name)
{
    const struct lb_primitive *primitive = builtin(name);
    pthread_mutex_t mutex = {0};
    CU_ASSERT_EQUAL_FATAL(primitive->lock_size, sizeof mutex);
    CU_ASSERT_EQUAL(primitive->init(&mutex, &(struct lb_lock_context){.workers = 1}), 0);
    return mutex.__data.__kind;
}

static int kind_made_with(int type, int sharing)
{
    pthread_mutexattr_t attributes;
    pthread_mutex_t mutex;
    pthread_mutexattr_init(&attributes);
    CU_ASSERT_EQUAL(pthread_mutexattr_settype(&attributes, type), 0);
    CU_ASSERT_EQUAL(pthread_mutexattr_setpshared(&attributes, sharing), 0);
    CU_ASSERT_EQUAL(pthread_mutex_init(&mutex, &attributes), 0);
    pthread_mutexattr_destroy(&attributes);
    return mutex.__data.__kind;
}

static void pthread_is_ordinary_and_shared(void)
{
    int kind = kind_of_builtin("pthread");
    CU_ASSERT_EQUAL(kind, kind_made_with(PTHREAD_MUTEX_DEFAULT, PTHREAD_PROCESS_SHARED));
    CU_ASSERT_NOT_EQUAL(kind, kind_made_with(PTHREAD_MUTEX_DEFAULT, PTHREAD_PROCESS_PRIVATE));
    CU_ASSERT_NOT_EQUAL(kind, kind_made_with(PTHREAD_MUTEX_ADAPTIVE_NP, PTHREAD_PROCESS_SHARED));
}

static void pthread_adaptive_is_adaptive_and_shared(void)
{
    int kind = kind_of_builtin("pthread-adaptive");
    CU_ASSERT_EQUAL(kind, kind_made_with(PTHREAD_MUTEX_ADAPTIVE_NP, PTHREAD_PROCESS_SHARED));
    CU_ASSERT_NOT_EQUAL(kind, kind_made_with(PTHREAD_MUTEX_ADAPTIVE_NP, PTHREAD_PROCESS_PRIVATE));
    CU_ASSERT_NOT_EQUAL(kind, kind_made_with(PTHREAD_MUTEX_DEFAULT, PTHREAD_PROCESS_SHARED));
}

static int kind_with_attribute(int (*set_attribute)(pthread_mutexattr_t *, int), int value)
{
    pthread_mutexattr_t attributes;
    pthread_mutex_t mutex = {0};
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    CU_ASSERT_EQUAL(set_attribute(&attributes, value), 0);
    int error = pthread_mutex_init(&mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return error ? NO_SUCH_KIND : mutex.__data.__kind;
}

static void robust_and_inheriting_mutexes_are_what_they_say(void)
{
    int robust = kind_with_attribute(pthread_mutexattr_setrobust, PTHREAD_MUTEX_ROBUST);
    int inheriting = kind_with_attribute(pthread_mutexattr_setprotocol, PTHREAD_PRIO_INHERIT);
    CU_ASSERT(robust == NO_SUCH_KIND || kind_of_builtin("pthread-robust") == robust);
    CU_ASSERT(inheriting == NO_SUCH_KIND || kind_of_builtin("pthread-pi") == inheriting);
    CU_ASSERT_NOT_EQUAL(robust, kind_of_builtin("pthread"));
    CU_ASSERT_NOT_EQUAL(inheriting, kind_of_builtin("pthread"));
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(pthread_is_ordinary_and_shared),
        TEST_CASE(pthread_adaptive_is_adaptive_and_shared),
        TEST_CASE(robust_and_inheriting_mutexes_are_what_they_say),
    };
    return RUN_SUITE("pthread mutex", cases);
}
