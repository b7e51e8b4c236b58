/* What the small programs share. Each names a case on its command line, and exits with 0 if it
 * held. */
#ifndef LOCKBENCH_TESTS_COMMAND_RIG_H
#define LOCKBENCH_TESTS_COMMAND_RIG_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

enum { THREADS = 3 };

struct program_case {
    const char *name;
    void (*run)(void);
};

#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }

static inline int run_cases(const struct program_case *cases, const char *wanted)
{
    int found = 0;
    for (; cases->name; cases++) {
        if (wanted && strcmp(wanted, cases->name) != 0)
            continue;
        fprintf(stderr, "%s\n", cases->name);
        cases->run();
        found++;
    }
    return found == 0;
}

static inline pthread_t start(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, body, argument) == 0);
    return thread;
}

static inline void *join(pthread_t thread)
{
    void *result = NULL;
    EXPECT(pthread_join(thread, &result) == 0);
    return result;
}

static inline void in_threads(void *(*body)(void *), void *argument)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = start(body, argument);
    for (int i = 0; i < THREADS; i++)
        join(threads[i]);
}

static inline struct timespec in_ms(clockid_t clock, long ms)
{
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_nsec += ms * 1000000;
    time.tv_sec += time.tv_nsec / 1000000000;
    time.tv_nsec %= 1000000000;
    return time;
}

static inline int has_passed(clockid_t clock, struct timespec time)
{
    struct timespec now = in_ms(clock, 0);
    return now.tv_sec > time.tv_sec || (now.tv_sec == time.tv_sec && now.tv_nsec >= time.tv_nsec);
}

#endif
