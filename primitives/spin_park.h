/*
 * spin-park: a four-byte mutex for processes or threads, on Linux, x86-64 and AArch64.
 * This header is all of it. It needs GNU C (or C++) and the C library's default feature macros.
 *
 *     spin_park lock = {0};          zeroed memory is a free lock, in shared memory too
 *     spin_park_lock(&lock);
 *     spin_park_unlock(&lock);
 *
 * Acquiring is one exchange, and releasing a plain store. A waiter does three things.
 *
 * It chooses a pace. An eager waiter takes the lock as soon as it is free. A patient one first
 * stays away for a turn, so that the holder can reuse the data while it is in its cache. Which is
 * faster depends on the work and the distance between the CPUs, so waiters time both, by the count
 * of releases, and spend most of their time in the better. The pace is kept in the lock, because an
 * eager waiter would crowd out a patient one.
 *
 * It asks for the lock if it keeps losing. The next releaser then stands back for a moment, or for
 * as long as a wake-up takes if the waiter is asleep. Nothing is handed over, so a waiter that has
 * lost its CPU holds nobody up for longer than that.
 *
 * It sleeps on a futex if the count of releases stands still. A release wakes two sleepers, and
 * each wakes two more once it has had the lock. One at a time starves the last of a long queue,
 * since each has to wait for a CPU first; all at once, they preempt the next holder.
 *
 * The plain store can be overtaken by the releaser's look at SPIN_PARK_SLEEPERS, so a release can
 * miss a waiter that is raising that flag at the same instant. Whoever raises it therefore sleeps
 * with a time limit, and a miss costs at most SPIN_PARK_MISS_NS and that waiter's wait for a CPU.
 * Exclusion never depends on timing. The death of a holder, or of a waiter, can strand the others.
 *
 * Unlocking reads and writes the lock after releasing it: do not free, reuse or unmap its memory
 * until every unlock has returned.
 */
#ifndef SPIN_PARK_H
#define SPIN_PARK_H

#include <errno.h>
#include <linux/futex.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    SPIN_PARK_TURN_NS = 16000,    /* how long a patient waiter stays away */
    SPIN_PARK_TRIAL_NS = 80000,   /* how long the slower pace is tried */
    SPIN_PARK_STAY_NS = 3000000,  /* how long the faster pace is kept */
    SPIN_PARK_RARE_NS = 5000,     /* waits further apart leave patience nothing to gain */
    SPIN_PARK_COURTESY_NS = 1000, /* how long a releaser stands back when asked */
    SPIN_PARK_WAKING_NS = 100000, /* the same, for a waiter that has to wake first */
    SPIN_PARK_STUCK_NS = 100000,  /* a holder this slow has probably lost its CPU */
    SPIN_PARK_FOLLOW_NS = 2000,   /* the same, when others have already concluded so */
    SPIN_PARK_MISS_NS = 1000000,  /* how soon a missed wake-up is made good */
    SPIN_PARK_WAKE_COUNT = 2,
    SPIN_PARK_POLLS_PER_CLOCK = 32,
    SPIN_PARK_WAITS_PER_CLOCK = 16,
};

enum {
    SPIN_PARK_PATIENT = 1,
    /* Waiters raise these, and a releaser lowers them. */
    SPIN_PARK_SLEEPERS = 2,
    SPIN_PARK_RELAY = 4, /* the holder was asleep, and others may still be */
    SPIN_PARK_ASKED = 8,
    SPIN_PARK_CALLS = SPIN_PARK_SLEEPERS | SPIN_PARK_RELAY | SPIN_PARK_ASKED,
};

typedef union {
    uint32_t word; /* for the futex */
    struct {
        uint8_t held;
        uint8_t flags;
        uint16_t releases; /* written only by the holder */
    } part;
} spin_park;

/* What one thread has learnt of the lock that it last waited for. It starts zeroed. */
struct spin_park_waiter {
    const spin_park *lock;
    int64_t since_ns;    /* when the present pace began */
    int64_t returned_ns; /* from staying away */
    uint32_t releases;   /* at this pace, as are the waits */
    uint32_t waits;
    uint16_t last_count;
    bool patient;
    float releases_per_ns[2]; /* eager, patient */
    /* Running totals, for the curious. */
    uint64_t polls;
    uint64_t sleeps;
};

/* Only `held` orders the protected data. The other fields are hints, or are checked by the futex.
 */
#define SPIN_PARK_PEEK(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)

static inline void spin_park_delay(void)
{
#if defined(__x86_64__)
    __asm__ volatile("pause");
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#else
#error "spin-park is for x86-64 and AArch64"
#endif
}

static inline int64_t spin_park_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The caller's errno is kept. Never the private kind, which other processes would not hear. */
static inline void spin_park_futex(spin_park *lock, int operation, uint32_t value,
                                   const struct timespec *limit)
{
    int callers_errno = errno;
    syscall(SYS_futex, &lock->word, operation, value, limit, NULL, 0);
    errno = callers_errno;
}

/* Pairs with the store in spin_park_unlock. */
static inline bool spin_park_trylock(spin_park *lock)
{
    return __atomic_exchange_n(&lock->part.held, 1, __ATOMIC_ACQUIRE) == 0;
}

static inline uint8_t spin_park_raise(spin_park *lock, uint8_t flags)
{
    return __atomic_fetch_or(&lock->part.flags, flags, __ATOMIC_SEQ_CST);
}

static inline uint8_t spin_park_lower(spin_park *lock, uint8_t flags)
{
    return __atomic_fetch_and(&lock->part.flags, (uint8_t)~flags, __ATOMIC_SEQ_CST);
}

/* Times the lock's present pace, changes it when its time is up, and returns whether it is patient.
 */
static inline bool spin_park_choose_pace(spin_park *lock, struct spin_park_waiter *self)
{
    bool patient = SPIN_PARK_PEEK(lock->part.flags) & SPIN_PARK_PATIENT;
    uint16_t count = SPIN_PARK_PEEK(lock->part.releases);
    self->releases += (uint16_t)(count - self->last_count);
    self->last_count = count;
    bool unchanged = self->lock == lock && self->patient == patient;
    /* A clock read would be a good part of an eager wait. */
    if (unchanged && !patient && ++self->waits % SPIN_PARK_WAITS_PER_CLOCK != 0)
        return false;
    int64_t now_ns = spin_park_now_ns();
    int64_t elapsed_ns = now_ns - self->since_ns;
    float *rates = self->releases_per_ns;
    if (self->lock != lock)
        rates[0] = rates[1] = 0;
    else if (elapsed_ns >= SPIN_PARK_TRIAL_NS / 2)
        rates[self->patient] = (float)self->releases / (float)elapsed_ns;
    if (unchanged) {
        bool is_faster = rates[patient] > rates[!patient] && rates[!patient] > 0;
        if (elapsed_ns < (is_faster ? SPIN_PARK_STAY_NS : SPIN_PARK_TRIAL_NS))
            return patient;
        patient = !patient && elapsed_ns < (int64_t)self->waits * SPIN_PARK_RARE_NS;
        if (patient != self->patient)
            (patient ? spin_park_raise : spin_park_lower)(lock, SPIN_PARK_PATIENT);
    }
    self->lock = lock;
    self->patient = patient;
    self->since_ns = now_ns;
    self->releases = self->waits = 0;
    return patient;
}

/* A waiter that has only just come back has not had its turn, so the other has to give way. */
static inline void spin_park_stay_away(struct spin_park_waiter *self)
{
    int64_t now_ns = spin_park_now_ns();
    if (now_ns - self->returned_ns < SPIN_PARK_TURN_NS / 4)
        return;
    self->returned_ns = now_ns + SPIN_PARK_TURN_NS;
    while (spin_park_now_ns() < self->returned_ns)
        spin_park_delay();
}

static inline bool spin_park_poll(spin_park *lock, struct spin_park_waiter *self)
{
    for (unsigned polls = 0; polls < SPIN_PARK_POLLS_PER_CLOCK; polls++) {
        if (!SPIN_PARK_PEEK(lock->part.held) && spin_park_trylock(lock)) {
            self->polls += polls;
            return true;
        }
        spin_park_delay();
    }
    self->polls += SPIN_PARK_POLLS_PER_CLOCK;
    return false;
}

/* Returns with the lock, or false once the count of releases has stood still for too long. */
static inline bool spin_park_spin(spin_park *lock, struct spin_park_waiter *self)
{
    uint16_t count = SPIN_PARK_PEEK(lock->part.releases);
    int64_t moved_ns = 0;
    while (!spin_park_poll(lock, self)) {
        int64_t now_ns = spin_park_now_ns();
        uint8_t flags = SPIN_PARK_PEEK(lock->part.flags);
        uint16_t new_count = SPIN_PARK_PEEK(lock->part.releases);
        if (new_count != count && !(flags & SPIN_PARK_ASKED))
            spin_park_raise(lock, SPIN_PARK_ASKED);
        if (new_count != count || moved_ns == 0)
            moved_ns = now_ns;
        count = new_count;
        if (now_ns - moved_ns >=
            (flags & SPIN_PARK_SLEEPERS ? SPIN_PARK_FOLLOW_NS : SPIN_PARK_STUCK_NS))
            return false;
    }
    return true;
}

/* Sleeps and spins in turn, and returns with the lock. */
static inline void spin_park_sleep(spin_park *lock, struct spin_park_waiter *self)
{
    const struct timespec miss = {0, SPIN_PARK_MISS_NS};
    const struct timespec *limit = NULL;
    uint16_t first_count = SPIN_PARK_PEEK(lock->part.releases);
    do {
        uint8_t asking = SPIN_PARK_PEEK(lock->part.releases) == first_count ? 0 : SPIN_PARK_ASKED;
        if (!(spin_park_raise(lock, SPIN_PARK_SLEEPERS | asking) & SPIN_PARK_SLEEPERS))
            limit = &miss;
        spin_park seen = {SPIN_PARK_PEEK(lock->word)};
        if (seen.part.held && (seen.part.flags & SPIN_PARK_SLEEPERS)) {
            self->sleeps++;
            spin_park_futex(lock, FUTEX_WAIT, seen.word, limit);
        }
    } while (!spin_park_spin(lock, self));
    /* SPIN_PARK_SLEEPERS would send the next waiter to sleep early, and that one the next. */
    spin_park_raise(lock, SPIN_PARK_RELAY);
    self->lock = NULL; /* the sleep has spoilt the timing */
}

/* Acquires the lock after spin_park_trylock has failed. */
static __attribute__((noinline, unused)) void spin_park_wait(spin_park *lock,
                                                             struct spin_park_waiter *self)
{
    /* A thread that comes from another lock cannot end a patient pace, so it does not follow one.
     */
    bool familiar = self->lock == lock;
    if (spin_park_choose_pace(lock, self) && familiar &&
        !(SPIN_PARK_PEEK(lock->part.flags) & SPIN_PARK_SLEEPERS))
        spin_park_stay_away(self);
    if (!spin_park_spin(lock, self))
        spin_park_sleep(lock, self);
}

/* Answers the waiters' flags after a release. Returns whether it tried to wake one. */
static __attribute__((noinline, unused)) bool spin_park_answer(spin_park *lock)
{
    uint16_t count = SPIN_PARK_PEEK(lock->part.releases);
    uint8_t flags = spin_park_lower(lock, SPIN_PARK_CALLS);
    bool waking = flags & (SPIN_PARK_SLEEPERS | SPIN_PARK_RELAY);
    if (waking)
        spin_park_futex(lock, FUTEX_WAKE, SPIN_PARK_WAKE_COUNT, NULL);
    if (!(flags & SPIN_PARK_ASKED))
        return waking;
    int64_t end_ns = spin_park_now_ns() +
                     (flags & SPIN_PARK_SLEEPERS ? SPIN_PARK_WAKING_NS : SPIN_PARK_COURTESY_NS);
    while (!SPIN_PARK_PEEK(lock->part.held) && SPIN_PARK_PEEK(lock->part.releases) == count &&
           spin_park_now_ns() < end_ns)
        spin_park_delay();
    return waking;
}

static inline void spin_park_lock(spin_park *lock)
{
    static __thread struct spin_park_waiter self;
    if (__builtin_expect(!spin_park_trylock(lock), 0))
        spin_park_wait(lock, &self);
}

/* Returns whether it tried to wake a sleeper, which callers may ignore. */
static inline bool spin_park_unlock(spin_park *lock)
{
    __atomic_store_n(&lock->part.releases, (uint16_t)(SPIN_PARK_PEEK(lock->part.releases) + 1),
                     __ATOMIC_RELAXED);
    __atomic_store_n(&lock->part.held, 0, __ATOMIC_RELEASE);
    /* If the compiler moved the look up, preemption could stretch the race without limit. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    uint8_t flags = SPIN_PARK_PEEK(lock->part.flags);
    return __builtin_expect(flags & SPIN_PARK_CALLS, 0) && spin_park_answer(lock);
}

#endif
