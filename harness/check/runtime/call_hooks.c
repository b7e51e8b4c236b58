/* Models of the calls that a lock may make: futexes, semaphores, time, and copying. */
#include "harness/check/runtime/hooks.h"

#include <errno.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000, SHARED_SCOPE = EXPLORED_WORKERS, FIRST_TASK_ID = 1000 };

static int fail_with(int error_number)
{
    errno = error_number;
    return -1;
}

static int64_t ns_in(const struct timespec *time)
{
    return MIN(time->tv_sec, 1000000) * NS_PER_SECOND + time->tv_nsec;
}

static const char *const wakings[] = {"wakes", "wakes SPURIOUSLY", "is INTERRUPTED by a signal",
                                      "times out"};

/* The kernel has a full barrier before it compares the word, and before it looks for sleepers. */
static long futex_wait(struct sleep sleep, uint32_t expected, const struct timespec *limit,
                       bool absolute)
{
    model_fence(memory_order_seq_cst);
    if (model_load((struct access){(void *)sleep.address, sizeof expected, sleep.code},
                   memory_order_relaxed) != expected)
        return fail_with(EAGAIN);
    sleep.early =
        1U << WOKEN_SPURIOUSLY | 1U << INTERRUPTED | (unsigned)(limit != NULL) << TIMED_OUT;
    NARRATE(self, sleep.code, "sleeps on the %sfutex %s",
            sleep.scope == SHARED_SCOPE ? "" : "private ", name_of((uintptr_t)sleep.address));
    enum waking waking = sleep_on(sleep);
    NARRATE(self, sleep.code, "%s", wakings[waking]);
    model_fence(memory_order_seq_cst);
    if (waking == TIMED_OUT && limit)
        pass_time(absolute ? MAX(0, ns_in(limit) - read_clock_ns()) : ns_in(limit));
    return waking == INTERRUPTED ? fail_with(EINTR)
           : waking == TIMED_OUT ? fail_with(ETIMEDOUT)
                                 : 0;
}

static long futex(const void *code, va_list arguments)
{
    void *word = va_arg(arguments, void *);
    int operation = va_arg(arguments, int);
    uint32_t value = va_arg(arguments, uint32_t);
    const struct timespec *limit = va_arg(arguments, const struct timespec *);
    (void)va_arg(arguments, void *);
    int command = operation & FUTEX_CMD_MASK;
    bool has_bits = command == FUTEX_WAIT_BITSET || command == FUTEX_WAKE_BITSET;
    struct sleep sleep = {.address = word,
                          .bits = has_bits ? va_arg(arguments, uint32_t) : FUTEX_BITSET_MATCH_ANY,
                          .code = code,
                          .scope = !(operation & FUTEX_PRIVATE_FLAG) ? SHARED_SCOPE
                                   : exploration->in_threads         ? 0
                                                                     : self};
    if (!executing)
        return 0;
    if (!has_bits && command != FUTEX_WAIT && command != FUTEX_WAKE)
        found(FOUND_UNSEEN_CODE, code, NULL, "futex operation %d", command);
    if (!begin_atomic((struct access){word, sizeof value, code}, false))
        found(FOUND_UNSEEN_CODE, code, NULL, "a futex outside its lock, nodes and worker state");
    if (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET)
        return futex_wait(sleep, value, limit, has_bits);
    model_fence(memory_order_seq_cst);
    int woken = wake_sleepers(sleep, MAX((int)value, 1));
    STEP(code, "wakes %d on the %sfutex %s", woken, sleep.scope == SHARED_SCOPE ? "" : "private ",
         name_of((uintptr_t)word));
    return woken;
}

static int sleep_for(int64_t duration_ns)
{
    if (executing) {
        settle();
        if (duration_ns > 0)
            pass_time(duration_ns);
        spend(1);
    }
    return 0;
}

HOOK(pid_t, gettid, void)
{
    return FIRST_TASK_ID + (pid_t)self;
}

HOOK(pid_t, getpid, void)
{
    return exploration->in_threads ? FIRST_TASK_ID : explorer_gettid();
}

HOOK(unsigned long, pthread_self, void)
{
    return FIRST_TASK_ID + (exploration->in_threads ? self : 0);
}

HOOK(int, sched_getcpu, void)
{
    return (int)self;
}

HOOK(long, syscall, long number, ...)
{
    if (number == SYS_gettid)
        return explorer_gettid();
    if (number == SYS_sched_yield)
        return sleep_for(0);
    if (number != SYS_futex)
        found(FOUND_UNSEEN_CODE, CALLER, NULL, "system call %ld", number);
    va_list arguments;
    va_start(arguments, number);
    long result = futex(CALLER, arguments);
    va_end(arguments);
    return result;
}

HOOK(int, sched_yield, void)
{
    return sleep_for(0);
}

HOOK(int, nanosleep, const struct timespec *duration, struct timespec *left)
{
    (void)left;
    return sleep_for(ns_in(duration));
}

HOOK(int, usleep, useconds_t duration_us)
{
    return sleep_for((int64_t)duration_us * 1000);
}

HOOK(int, clock_gettime, clockid_t clock, struct timespec *time)
{
    (void)clock;
    int64_t now_ns = executing ? read_clock_ns() : 0;
    plain_access((struct access){time, sizeof *time, CALLER}, PLAIN_WRITE);
    *time = (struct timespec){now_ns / NS_PER_SECOND, now_ns % NS_PER_SECOND};
    return 0;
}

/* A semaphore is taken on trust, as a count in its first word. */
HOOK(int, sem_init, sem_t *semaphore, int shared, unsigned count)
{
    plain_access((struct access){semaphore, sizeof *semaphore, CALLER}, PLAIN_WRITE);
    memcpy(semaphore, (uint32_t[]){count, shared != 0}, 2 * sizeof count);
    exploration->used_semaphore = true;
    return 0;
}

static struct sleep sleep_for_semaphore(const sem_t *semaphore, const void *code)
{
    bool reaches_all = exploration->in_threads || ((const uint32_t *)semaphore)[1];
    return (struct sleep){semaphore, reaches_all ? SHARED_SCOPE : self, 1, 1U << INTERRUPTED, code};
}

static int take_count(sem_t *semaphore, const void *code, bool waits)
{
    struct access count = {semaphore, sizeof(uint32_t), code};
    bool modelled = begin_atomic(count, true);
    while (*(uint32_t *)semaphore == 0) {
        if (!waits || !modelled)
            return fail_with(EAGAIN);
        NARRATE(self, code, "sleeps on the semaphore %s", name_of((uintptr_t)semaphore));
        enum waking waking = sleep_on(sleep_for_semaphore(semaphore, code));
        NARRATE(self, code, "%s", wakings[waking]);
        if (waking == INTERRUPTED)
            return fail_with(EINTR);
    }
    if (modelled)
        model_update(count, SUBTRACT, 1, memory_order_acquire);
    else
        --*(uint32_t *)semaphore;
    return 0;
}

HOOK(int, sem_wait, sem_t *semaphore)
{
    return take_count(semaphore, CALLER, true);
}

HOOK(int, sem_trywait, sem_t *semaphore)
{
    return take_count(semaphore, CALLER, false);
}

HOOK(int, sem_post, sem_t *semaphore)
{
    struct access count = {semaphore, sizeof(uint32_t), CALLER};
    if (!begin_atomic(count, true)) {
        ++*(uint32_t *)semaphore;
        return 0;
    }
    model_update(count, ADD, 1, memory_order_release);
    wake_sleepers(sleep_for_semaphore(semaphore, CALLER), 1);
    return 0;
}

HOOK(void *, memset, void *target, int byte, size_t size)
{
    plain_access((struct access){target, size, CALLER}, PLAIN_WRITE);
    return memset(target, byte, size);
}

HOOK(void *, memmove, void *target, const void *source, size_t size)
{
    plain_access((struct access){(void *)source, size, CALLER}, PLAIN_READ);
    plain_access((struct access){target, size, CALLER}, PLAIN_WRITE);
    return memmove(target, source, size);
}

HOOK(void, abort, void)
{
    found(FOUND_FAULT, CALLER, NULL, "A crash: worker %u aborts, or fails an assertion", self);
}
