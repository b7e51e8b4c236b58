/* What POSIX and glibc promise of locks, and so must hold with any lock in their place. */
#include "tests/command/rig.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TURNS = 100, MANY = 20000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static long counter;

/* Yielding inside makes a lock that does not lock lose counts even on one CPU. */
static void *count(void *lock)
{
    for (int i = 0; i < TURNS; i++) {
        errno = E2BIG;
        EXPECT(pthread_mutex_lock(lock) == 0 && errno == E2BIG);
        long seen = counter;
        if (i % 100 == 0)
            usleep(100);
        counter = seen + 1;
        EXPECT(pthread_mutex_unlock(lock) == 0);
    }
    return NULL;
}

static void exclusion(void)
{
    static pthread_mutex_t kinds[] = {
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
        PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP, PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    for (int i = 0; i < 4; i++) {
        counter = 0;
        in_threads(count, &kinds[i]);
        EXPECT(counter == (long)THREADS * TURNS);
    }
}

static void *fail_to_lock(void *lock)
{
    EXPECT(pthread_mutex_trylock(lock) == EBUSY);
    struct timespec until = in_ms(CLOCK_REALTIME, 2);
    EXPECT(pthread_mutex_timedlock(lock, &until) == ETIMEDOUT && has_passed(CLOCK_REALTIME, until));
    until = in_ms(CLOCK_MONOTONIC, 2);
    EXPECT(pthread_mutex_clocklock(lock, CLOCK_MONOTONIC, &until) == ETIMEDOUT &&
           has_passed(CLOCK_MONOTONIC, until));
    until.tv_nsec = -1;
    EXPECT(pthread_mutex_timedlock(lock, &until) == EINVAL);
    return NULL;
}

static void *lock_in_time(void *lock)
{
    struct timespec until = in_ms(CLOCK_MONOTONIC, 60000);
    EXPECT(pthread_mutex_clocklock(lock, CLOCK_MONOTONIC, &until) == 0 &&
           pthread_mutex_unlock(lock) == 0);
    return NULL;
}

static void try_and_timed(void)
{
    EXPECT(pthread_mutex_trylock(&mutex) == 0);
    join(start(fail_to_lock, &mutex));
    pthread_t waiter = start(lock_in_time, &mutex);
    usleep(1000);
    EXPECT(pthread_mutex_destroy(&mutex) == EBUSY && pthread_mutex_unlock(&mutex) == 0);
    join(waiter);
}

static void *fail_to_unlock(void *lock)
{
    EXPECT(pthread_mutex_unlock(lock) == EPERM && pthread_cond_wait(&condition, lock) == EPERM);
    return fail_to_lock(lock);
}

static void kinds_with_owners(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutex_t lock;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&lock, &attributes);
    EXPECT(pthread_mutex_lock(&lock) == 0 && pthread_mutex_trylock(&lock) == 0 &&
           pthread_mutex_unlock(&lock) == 0);
    join(start(fail_to_unlock, &lock));
    EXPECT(pthread_mutex_unlock(&lock) == 0);
    EXPECT(pthread_mutex_unlock(&lock) == EPERM && pthread_mutex_destroy(&lock) == 0);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&lock, &attributes);
    EXPECT(pthread_mutex_lock(&lock) == 0);
    EXPECT(pthread_mutex_lock(&lock) == EDEADLK && pthread_mutex_trylock(&lock) == EBUSY);
    join(start(fail_to_unlock, &lock));
    EXPECT(pthread_mutex_unlock(&lock) == 0);
}

static void *take_turns(void *argument)
{
    long own = atomic_fetch_add((atomic_long *)argument, 1);
    for (int i = 0; i < TURNS / 10; i++) {
        pthread_mutex_lock(&mutex);
        while (counter % THREADS != own)
            EXPECT(pthread_cond_wait(&condition, &mutex) == 0);
        counter++;
        if (i % 2)
            pthread_cond_broadcast(&condition);
        pthread_mutex_unlock(&mutex);
        if (i % 2 == 0)
            pthread_cond_broadcast(&condition);
    }
    return NULL;
}

static void conditions(void)
{
    atomic_long numbers = counter = 0;
    in_threads(take_turns, &numbers);
    pthread_condattr_t attributes;
    pthread_cond_t monotonic;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&monotonic, &attributes);
    pthread_mutex_lock(&mutex);
    struct timespec until = in_ms(CLOCK_REALTIME, 2);
    EXPECT(pthread_cond_timedwait(&condition, &mutex, &until) == ETIMEDOUT &&
           has_passed(CLOCK_REALTIME, until));
    until = in_ms(CLOCK_MONOTONIC, 2);
    EXPECT(pthread_cond_timedwait(&monotonic, &mutex, &until) == ETIMEDOUT &&
           has_passed(CLOCK_MONOTONIC, until));
    until = in_ms(CLOCK_MONOTONIC, 2);
    EXPECT(pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &until) == ETIMEDOUT &&
           has_passed(CLOCK_MONOTONIC, until));
    join(start(fail_to_lock, &mutex));
    pthread_mutex_unlock(&mutex);
}

static void unlock_when_cancelled(void *lock)
{
    EXPECT(pthread_mutex_unlock(lock) == 0);
}

static void *wait_for_ever(void *lock)
{
    pthread_mutex_lock(lock);
    pthread_cleanup_push(unlock_when_cancelled, lock);
    counter = 1;
    for (;;)
        pthread_cond_wait(&condition, lock);
    pthread_cleanup_pop(false);
    return NULL;
}

/* The request comes while the thread waits for the mutex, which is no cancellation point. */
static void cancellation(void)
{
    static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    counter = 0;
    pthread_mutex_lock(&lock);
    pthread_t waiter = start(wait_for_ever, &lock);
    pthread_cancel(waiter);
    usleep(5000);
    pthread_mutex_unlock(&lock);
    EXPECT(join(waiter) == PTHREAD_CANCELED && counter == 1);
    EXPECT(pthread_mutex_trylock(&lock) == 0 && pthread_mutex_unlock(&lock) == 0);
}

struct shared_object {
    pthread_mutex_t lock;
    int references;
};

static void *drop_references(void *objects)
{
    for (int i = 0; i < TURNS; i++) {
        struct shared_object *object = ((struct shared_object **)objects)[i];
        pthread_mutex_lock(&object->lock);
        bool last = --object->references == 0;
        pthread_mutex_unlock(&object->lock);
        if (last)
            munmap(object, sizeof *object);
    }
    return NULL;
}

static void unmapping_at_once(void)
{
    struct shared_object *objects[TURNS];
    for (int i = 0; i < TURNS; i++) {
        objects[i] = mmap(NULL, sizeof **objects, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        objects[i]->references = THREADS;
    }
    in_threads(drop_references, objects);
}

static void *unlock_for_another(void *lock)
{
    EXPECT(pthread_mutex_unlock(lock) == 0);
    return NULL;
}

static void any_order(void)
{
    static pthread_mutex_t locks[TURNS];
    for (int i = 0; i < TURNS; i++)
        pthread_mutex_lock(&locks[i]);
    for (int i = 0; i < TURNS; i++)
        EXPECT(pthread_mutex_trylock(&locks[i * 7 % TURNS]) == EBUSY &&
               pthread_mutex_unlock(&locks[i * 7 % TURNS]) == 0);
    for (int i = 0; i < TURNS; i++)
        EXPECT(pthread_mutex_trylock(&locks[i]) == 0 && pthread_mutex_unlock(&locks[i]) == 0);
}

/* POSIX leaves it undefined, but glibc allows it. */
static void unlocking_for_another(void)
{
    pthread_mutex_lock(&mutex);
    join(start(unlock_for_another, &mutex));
    join(start(lock_in_time, &mutex));
}

static void threads_come_and_go(void)
{
    for (int i = 0; i < 4200; i++)
        join(start(lock_in_time, &mutex));
}

static void expect_success(pid_t child)
{
    int status = 1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

/* The child is born with the lock held, and with a waiter that it does not have. */
static void fork_and_exec(void)
{
    pthread_mutex_lock(&mutex);
    pthread_t waiter = start(count, &mutex);
    usleep(2000);
    pid_t child = fork();
    if (child == 0) {
        EXPECT(pthread_mutex_trylock(&mutex) == EBUSY && pthread_mutex_unlock(&mutex) == 0);
        counter = 0;
        in_threads(count, &mutex);
        EXPECT(counter == (long)THREADS * TURNS);
        execl("/proc/self/exe", "posix_rules", "any_order", NULL);
        _exit(1);
    }
    pthread_mutex_unlock(&mutex);
    join(waiter);
    expect_success(child);
}

static void *read_beside_a_reader(void *lock)
{
    struct timespec until = in_ms(CLOCK_REALTIME, 2);
    EXPECT(pthread_rwlock_tryrdlock(lock) == 0 && pthread_rwlock_unlock(lock) == 0);
    EXPECT(pthread_rwlock_trywrlock(lock) == EBUSY &&
           pthread_rwlock_timedwrlock(lock, &until) == ETIMEDOUT);
    EXPECT(pthread_rwlock_rdlock(lock) == 0 && pthread_rwlock_unlock(lock) == 0);
    return NULL;
}

static void *read_and_write(void *lock)
{
    for (int i = 0; i < TURNS; i++) {
        EXPECT((i % 4 ? pthread_rwlock_rdlock(lock) : pthread_rwlock_wrlock(lock)) == 0);
        long seen = counter;
        if (i % 50 == 0)
            usleep(100);
        EXPECT(counter == seen);
        if (i % 4 == 0)
            counter++;
        EXPECT(pthread_rwlock_unlock(lock) == 0);
    }
    return NULL;
}

static void readers_and_writers(void)
{
    counter = 0;
    pthread_rwlock_rdlock(&rwlock);
    join(start(read_beside_a_reader, &rwlock));
    pthread_t writer = start(read_and_write, &rwlock);
    usleep(2000);
    EXPECT(pthread_rwlock_rdlock(&rwlock) == 0 && pthread_rwlock_unlock(&rwlock) == 0 &&
           counter == 0);
    pthread_rwlock_unlock(&rwlock);
    in_threads(read_and_write, &rwlock);
    join(writer);
    EXPECT(counter == (THREADS + 1) * TURNS / 4);
    pthread_rwlock_wrlock(&rwlock);
    EXPECT(pthread_rwlock_tryrdlock(&rwlock) == EBUSY && pthread_rwlock_wrlock(&rwlock) == EDEADLK);
    pthread_rwlock_unlock(&rwlock);
}

/* Three acquisitions in this process, and one in its child. */
static void kinds_left_native(void)
{
    pthread_mutex_t *lock =
        mmap(NULL, sizeof *lock, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutex_init(lock, &attributes);
    lock_in_time(lock);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(lock, &attributes);
    pid_t child = fork();
    if (child == 0)
        _exit(pthread_mutex_lock(lock));
    expect_success(child);
    EXPECT(pthread_mutex_lock(lock) == EOWNERDEAD && pthread_mutex_consistent(lock) == 0 &&
           pthread_mutex_unlock(lock) == 0);
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(lock, &attributes);
    EXPECT(pthread_mutex_lock(lock) == 0 && pthread_mutex_unlock(lock) == 0);
}

static void *use_many(void *objects)
{
    for (int i = 0; i < 2 * MANY; i++) {
        struct shared_object *object = (struct shared_object *)objects + i % MANY;
        pthread_mutex_lock(&object->lock);
        object->references++;
        pthread_mutex_unlock(&object->lock);
    }
    return NULL;
}

/* So many that their locks are taken back and given out again, beside one that stays held. */
static void many_mutexes(void)
{
    static struct shared_object objects[MANY];
    pthread_mutex_lock(&mutex);
    in_threads(use_many, objects);
    for (int i = 0; i < MANY; i++)
        EXPECT(objects[i].references == 2 * THREADS);
    join(start(fail_to_lock, &mutex));
    pthread_mutex_unlock(&mutex);
}

/* A million mutexes, each at a new address and never destroyed. */
static void dead_mutexes_cost_nothing(void)
{
    enum { BATCH = 1024, BATCHES = 1000, ALLOWED_KB = 8000 };
    struct rusage before;
    struct rusage after;
    size_t bytes = BATCH * sizeof(pthread_mutex_t);
    char *space =
        mmap(NULL, BATCHES * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    getrusage(RUSAGE_SELF, &before);
    for (char *batch = space; batch < space + BATCHES * bytes; batch += bytes) {
        for (pthread_mutex_t *lock = (pthread_mutex_t *)batch; (char *)lock < batch + bytes; lock++)
            EXPECT(pthread_mutex_lock(lock) == 0 && pthread_mutex_unlock(lock) == 0);
        madvise(batch, bytes, MADV_DONTNEED);
    }
    getrusage(RUSAGE_SELF, &after);
    EXPECT(after.ru_maxrss - before.ru_maxrss < ALLOWED_KB);
}

int main(int count_of_arguments, char **arguments)
{
    static const struct program_case cases[] = {CASE(exclusion),
                                                CASE(try_and_timed),
                                                CASE(kinds_with_owners),
                                                CASE(conditions),
                                                CASE(cancellation),
                                                CASE(unmapping_at_once),
                                                CASE(any_order),
                                                CASE(fork_and_exec),
                                                CASE(readers_and_writers),
                                                CASE(kinds_left_native),
                                                {0}};
    static const struct program_case on_request[] = {CASE(unlocking_for_another),
                                                     CASE(many_mutexes),
                                                     CASE(threads_come_and_go),
                                                     CASE(dead_mutexes_cost_nothing),
                                                     {0}};
    const char *wanted = count_of_arguments > 1 ? arguments[1] : NULL;
    return run_cases(cases, wanted) && run_cases(on_request, wanted);
}
