/* Locks whose use is known, for the counts and the profile to be held against. */
#include "tests/command/rig.h"

#include <unistd.h>

enum { HOT_TURNS = 20, HOLD_US = 2000, COLD_TURNS = 1000, PAIRS = 20000000 };

static pthread_mutex_t hot = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t cold = PTHREAD_MUTEX_INITIALIZER;

static __attribute__((noinline)) void *hold_for_long(void *nothing)
{
    for (int i = 0; i < HOT_TURNS; i++) {
        pthread_mutex_lock(&hot); /* the hottest line */
        usleep(HOLD_US);
        pthread_mutex_unlock(&hot);
    }
    return nothing;
}

static __attribute__((noinline)) void never_wait(void)
{
    for (int i = 0; i < COLD_TURNS; i++) {
        pthread_mutex_lock(&cold);
        pthread_mutex_unlock(&cold);
    }
}

static void *do_nothing(void *nothing)
{
    return nothing;
}

/* For the benchmark. glibc leaves out the atomic instructions until there has been a second thread.
 */
static void time_pairs(size_t mutexes)
{
    pthread_mutex_t *locks = calloc(mutexes, sizeof(pthread_mutex_t));
    struct timespec began = {0};
    join(start(do_nothing, NULL));
    for (size_t i = 0, next = 0; i < PAIRS + 4 * mutexes;
         i++, next = next + 1 < mutexes ? next + 1 : 0) {
        if (i == 4 * mutexes)
            began = in_ms(CLOCK_MONOTONIC, 0);
        pthread_mutex_lock(&locks[next]);
        pthread_mutex_unlock(&locks[next]);
    }
    struct timespec ended = in_ms(CLOCK_MONOTONIC, 0);
    printf("%.2f ns\n",
           ((double)(ended.tv_sec - began.tv_sec) * 1e9 + (double)(ended.tv_nsec - began.tv_nsec)) /
               PAIRS);
    free(locks);
}

int main(int count, char **arguments)
{
    if (count > 1) {
        time_pairs(strtoul(arguments[1], NULL, 10) ?: 1);
        return 0;
    }
    never_wait();
    in_threads(hold_for_long, NULL);
    return 0;
}
