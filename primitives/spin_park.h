/*
 * spin-park: a four-byte mutex for processes or threads, on Linux, x86-64 and AArch64.
 * This header is all of it. It needs GNU C (or C++) and the C library's default feature macros.
 *
 *     spin_park lock = {0};          zeroed memory is a free lock, in shared memory too
 *     spin_park_lock(&lock);         or spin_park_trylock, or spin_park_timedlock
 *     spin_park_unlock(&lock);       the lock may be freed as soon as another thread can take it
 *
 * Acquiring is one compare-and-swap, and releasing one exchange. A waiter does three things.
 *
 * It chooses a pace. An eager waiter takes the lock as soon as it is free. A patient one first
 * stays away for a turn, so that the holder can reuse the data while it is in its cache. Which is
 * faster depends on the work and the distance between the CPUs, so waiters time both, by the count
 * of releases, and spend most of their time in the better. The pace is kept in the lock, because an
 * eager waiter would crowd out a patient one.
 *
 * It asks for the lock if it keeps losing. The next release then leaves the lock offered, and
 * newcomers stand back for a moment. Nothing is handed over, so a waiter that has lost its CPU
 * holds nobody up for longer than that.
 *
 * It sleeps on a futex if the count of releases stands still, and sooner the more often spinning
 * has been in vain. A release wakes one sleeper, which wakes the next once it has had the lock.
 * That would starve the last of a long queue, so two are woken if a waiter has asked. More, or two
 * every time, only preempt the next holder.
 *
 * spin_park_static_lock and spin_park_static_unlock are a faster pair for a lock that is never
 * freed while in use, to be used in place of all the others but spin_park_trylock. That unlock is a
 * plain store and then a look at the flags, so it touches the lock after releasing it, and can miss
 * a waiter that is going to sleep at that instant. A miss costs at most SPIN_PARK_MISS_NS.
 *
 * Exclusion never depends on timing. The death of a holder, or of a waiter, can strand the others.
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
    /* A patient waiter stays away for a turn, which has so many releases that turns do not show
     * in the 99th percentile. If the longest would have fewer, waiters stay eager. */
    SPIN_PARK_TURN_RELEASES = 160,
    SPIN_PARK_SHORTEST_TURN_NS = 16000,
    SPIN_PARK_LONGEST_TURN_NS = 64000,
    SPIN_PARK_TRIAL_TURNS = 5,  /* how long the slower pace is tried */
    SPIN_PARK_STAY_TURNS = 190, /* how long the faster pace is kept */

    SPIN_PARK_RARE_NS = 5000,     /* waits further apart leave patience nothing to gain */
    SPIN_PARK_COURTESY_NS = 1000, /* how long a newcomer leaves an offered lock alone */
    SPIN_PARK_STUCK_NS = 100000,  /* a holder this slow has probably lost its CPU */
    SPIN_PARK_FOLLOW_NS = 2000,   /* the same, when others have already concluded so */
    SPIN_PARK_MISS_NS = 1000000,  /* how soon the static form makes good a missed wake-up */

    SPIN_PARK_POLLS_PER_CLOCK = 32,
    SPIN_PARK_WAITS_PER_CLOCK = 16,
    SPIN_PARK_LOCKS_LEARNT = 8,
};

/* All but HELD are free. */
enum { SPIN_PARK_FREE, SPIN_PARK_HELD, SPIN_PARK_OFFERED, SPIN_PARK_OFFERED_TO_SLEEPER };

enum {
    SPIN_PARK_PATIENT = 1,
    /* Waiters raise these, and a releaser lowers them. */
    SPIN_PARK_SLEEPERS = 2,
    SPIN_PARK_RELAY = 4, /* the holder was asleep, and others may still be */
    SPIN_PARK_ASKED = 8,
    SPIN_PARK_CALLS = SPIN_PARK_SLEEPERS | SPIN_PARK_RELAY | SPIN_PARK_ASKED,
};

typedef union {
    uint32_t word;            /* for the futex */
    uint16_t state_and_flags; /* both architectures are little-endian */
    struct {
        uint8_t state;
        uint8_t flags;
        uint16_t releases; /* written only by the holder */
    } part;
} spin_park;

/* What one thread has learnt of one lock. */
struct spin_park_history {
    const spin_park *lock;
    int64_t since_ns;    /* when the present pace began; 0 if its timing is spoilt */
    int64_t returned_ns; /* from staying away */
    uint32_t releases;   /* at this pace, as are the waits */
    uint32_t waits;
    uint16_t last_count;
    bool patient;
    float releases_per_ns[2]; /* eager, patient */
    int32_t doubt_ns;         /* how much less than SPIN_PARK_STUCK_NS a spin may last */
};

/* One thread's. It starts zeroed. */
struct spin_park_waiter {
    struct spin_park_history locks[SPIN_PARK_LOCKS_LEARNT];
    unsigned replaced;
    /* Running totals, for the curious. */
    uint64_t polls;
    uint64_t sleeps;
};

/* How a waiter may sleep. */
struct spin_park_terms {
    bool may_be_missed;
    clockid_t clock;
    const struct timespec *until; /* or NULL */
};

/* Only `state` orders the protected data. The other fields are hints, or are checked by the futex.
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

/* Never the private kind, which other processes would not hear. The caller's errno is kept. */
static inline void spin_park_futex(spin_park *lock, int operation, uint32_t value,
                                   const struct timespec *limit)
{
    int callers_errno = errno;
    syscall(SYS_futex, &lock->word, operation, value, limit, NULL, FUTEX_BITSET_MATCH_ANY);
    errno = callers_errno;
}

/* Pairs with either unlock. */
static inline bool spin_park_take(spin_park *lock, uint8_t state)
{
    return __atomic_compare_exchange_n(&lock->part.state, &state, SPIN_PARK_HELD, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static inline bool spin_park_trylock(spin_park *lock)
{
    uint8_t state = SPIN_PARK_PEEK(lock->part.state);
    return state != SPIN_PARK_HELD && spin_park_take(lock, state);
}

static inline uint8_t spin_park_raise(spin_park *lock, uint8_t flags)
{
    return __atomic_fetch_or(&lock->part.flags, flags, __ATOMIC_RELAXED);
}

static inline uint8_t spin_park_lower(spin_park *lock, uint8_t flags)
{
    return __atomic_fetch_and(&lock->part.flags, (uint8_t)~flags, __ATOMIC_RELAXED);
}

static inline struct spin_park_history *spin_park_recall(spin_park *lock,
                                                         struct spin_park_waiter *self)
{
    for (unsigned i = 0; i < SPIN_PARK_LOCKS_LEARNT; i++)
        if (self->locks[i].lock == lock)
            return &self->locks[i];
    struct spin_park_history *history = &self->locks[self->replaced++ % SPIN_PARK_LOCKS_LEARNT];
    history->lock = lock;
    history->since_ns = 0;
    return history;
}

static inline int64_t spin_park_turn_ns(const struct spin_park_history *self)
{
    const float *rates = self->releases_per_ns;
    float rate = rates[1] > rates[0] ? rates[1] : rates[0];
    float ns = rate > 0 ? (float)SPIN_PARK_TURN_RELEASES / rate : 0;
    return ns < (float)SPIN_PARK_SHORTEST_TURN_NS  ? (int64_t)SPIN_PARK_SHORTEST_TURN_NS
           : ns > (float)SPIN_PARK_LONGEST_TURN_NS ? (int64_t)SPIN_PARK_LONGEST_TURN_NS
                                                   : (int64_t)ns;
}

/* Times the lock's present pace, changes it when its time is up, and returns whether it is patient.
 */
static inline bool spin_park_choose_pace(spin_park *lock, struct spin_park_history *self)
{
    bool patient = SPIN_PARK_PEEK(lock->part.flags) & SPIN_PARK_PATIENT;
    uint16_t count = SPIN_PARK_PEEK(lock->part.releases);
    self->releases += (uint16_t)(count - self->last_count);
    self->last_count = count;
    bool unchanged = self->since_ns != 0 && self->patient == patient;
    /* A clock read would be a good part of an eager wait. */
    if (unchanged && !patient && ++self->waits % SPIN_PARK_WAITS_PER_CLOCK != 0)
        return false;
    int64_t now_ns = spin_park_now_ns();
    int64_t elapsed_ns = now_ns - self->since_ns;
    float *rates = self->releases_per_ns;
    if (self->since_ns == 0)
        rates[0] = rates[1] = 0;
    else if (elapsed_ns >= SPIN_PARK_TRIAL_TURNS * spin_park_turn_ns(self) / 2)
        rates[self->patient] = (float)self->releases / (float)elapsed_ns;
    if (unchanged) {
        bool patience_pays = rates[1] > rates[0] && rates[1] * (float)SPIN_PARK_LONGEST_TURN_NS >=
                                                        (float)SPIN_PARK_TURN_RELEASES;
        bool is_faster = patient == patience_pays && rates[!patient] > 0;
        if (elapsed_ns <
            (is_faster ? SPIN_PARK_STAY_TURNS : SPIN_PARK_TRIAL_TURNS) * spin_park_turn_ns(self))
            return patient;
        patient = !patient && elapsed_ns < (int64_t)self->waits * SPIN_PARK_RARE_NS;
        if (patient != self->patient)
            (patient ? spin_park_raise : spin_park_lower)(lock, SPIN_PARK_PATIENT);
    }
    self->patient = patient;
    self->since_ns = now_ns;
    self->releases = self->waits = 0;
    return patient;
}

/* A waiter that has only just come back has not had its turn, so the other has to give way. */
static inline void spin_park_stay_away(struct spin_park_history *self)
{
    int64_t now_ns = spin_park_now_ns();
    if (now_ns - self->returned_ns < SPIN_PARK_SHORTEST_TURN_NS / 4)
        return;
    self->returned_ns = now_ns + spin_park_turn_ns(self);
    while (spin_park_now_ns() < self->returned_ns)
        spin_park_delay();
}

static inline void spin_park_stand_back(spin_park *lock, const struct spin_park_history *history)
{
    uint8_t state = SPIN_PARK_PEEK(lock->part.state);
    if (state < SPIN_PARK_OFFERED)
        return;
    int64_t end_ns =
        spin_park_now_ns() + (state == SPIN_PARK_OFFERED ? SPIN_PARK_COURTESY_NS
                                                         : SPIN_PARK_STUCK_NS - history->doubt_ns);
    while (SPIN_PARK_PEEK(lock->part.state) == state && spin_park_now_ns() < end_ns)
        spin_park_delay();
}

static inline bool spin_park_poll(spin_park *lock, struct spin_park_waiter *self, unsigned most)
{
    for (unsigned polls = 0; polls < most; polls++) {
        if (spin_park_trylock(lock)) {
            self->polls += polls;
            return true;
        }
        spin_park_delay();
    }
    self->polls += most;
    return false;
}

static inline bool spin_park_is_late(struct spin_park_terms terms)
{
    struct timespec now;
    return terms.until &&
           (clock_gettime(terms.clock, &now) != 0 || now.tv_sec > terms.until->tv_sec ||
            (now.tv_sec == terms.until->tv_sec && now.tv_nsec >= terms.until->tv_nsec));
}

/* Returns with the lock, or false once the count of releases has stood still for too long. */
static inline bool spin_park_spin(spin_park *lock, struct spin_park_waiter *self,
                                  int32_t longest_ns, struct spin_park_terms terms)
{
    if (longest_ns < SPIN_PARK_FOLLOW_NS)
        return spin_park_poll(
            lock, self, 1 + (unsigned)longest_ns * SPIN_PARK_POLLS_PER_CLOCK / SPIN_PARK_FOLLOW_NS);
    uint16_t count = SPIN_PARK_PEEK(lock->part.releases);
    int64_t moved_ns = 0;
    while (!spin_park_poll(lock, self, SPIN_PARK_POLLS_PER_CLOCK)) {
        int64_t now_ns = spin_park_now_ns();
        uint8_t flags = SPIN_PARK_PEEK(lock->part.flags);
        uint16_t new_count = SPIN_PARK_PEEK(lock->part.releases);
        if (new_count != count && !(flags & SPIN_PARK_ASKED))
            spin_park_raise(lock, SPIN_PARK_ASKED);
        if (new_count != count || moved_ns == 0)
            moved_ns = now_ns;
        count = new_count;
        if (now_ns - moved_ns >=
                (flags & SPIN_PARK_SLEEPERS ? (int32_t)SPIN_PARK_FOLLOW_NS : longest_ns) ||
            spin_park_is_late(terms))
            return false;
    }
    return true;
}

/* Sleeps and spins in turn. Returns with the lock, unless it is too late. */
static inline bool spin_park_sleep(spin_park *lock, struct spin_park_waiter *self, int32_t spin_ns,
                                   struct spin_park_terms terms)
{
    const struct timespec miss = {0, SPIN_PARK_MISS_NS};
    const struct timespec *limit = terms.until;
    int operation = !terms.until ? FUTEX_WAIT
                                 : FUTEX_WAIT_BITSET |
                                       (terms.clock == CLOCK_REALTIME ? FUTEX_CLOCK_REALTIME : 0);
    uint16_t first_count = SPIN_PARK_PEEK(lock->part.releases);
    do {
        /* It may have been the one that a release woke. */
        if (spin_park_is_late(terms)) {
            spin_park_futex(lock, FUTEX_WAKE, 1, NULL);
            return false;
        }
        uint8_t asking = SPIN_PARK_PEEK(lock->part.releases) == first_count ? 0 : SPIN_PARK_ASKED;
        if (!(spin_park_raise(lock, SPIN_PARK_SLEEPERS | asking) & SPIN_PARK_SLEEPERS) &&
            terms.may_be_missed)
            limit = &miss;
        spin_park seen = {SPIN_PARK_PEEK(lock->word)};
        if (seen.part.state == SPIN_PARK_HELD && (seen.part.flags & SPIN_PARK_SLEEPERS)) {
            self->sleeps++;
            spin_park_futex(lock, operation, seen.word, limit);
        }
    } while (!spin_park_spin(lock, self, spin_ns, terms));
    /* SPIN_PARK_SLEEPERS would send the next waiter to sleep early, and that one the next. */
    spin_park_raise(lock, SPIN_PARK_RELAY);
    return true;
}

/* Acquires the lock after a first attempt has failed, unless it is too late. */
static __attribute__((noinline, unused)) bool spin_park_wait_on_terms(spin_park *lock,
                                                                      struct spin_park_waiter *self,
                                                                      struct spin_park_terms terms)
{
    struct spin_park_history *history = spin_park_recall(lock, self);
    /* A thread that has not timed this lock cannot end a patient pace, so it does not follow one.
     */
    bool familiar = history->since_ns != 0;
    int32_t spin_ns = SPIN_PARK_STUCK_NS - history->doubt_ns;
    if (spin_ns >= SPIN_PARK_SHORTEST_TURN_NS && spin_park_choose_pace(lock, history) && familiar &&
        !(SPIN_PARK_PEEK(lock->part.flags) & SPIN_PARK_SLEEPERS))
        spin_park_stay_away(history);
    else
        spin_park_stand_back(lock, history);
    if (spin_park_spin(lock, self, spin_ns, terms)) {
        int32_t doubt_ns = history->doubt_ns - spin_ns / 16 - 16;
        history->doubt_ns = doubt_ns > 0 ? doubt_ns : 0;
        return true;
    }
    history->doubt_ns += spin_ns - spin_ns / 2;
    history->since_ns = 0;
    return spin_park_sleep(lock, self, spin_ns / 2, terms);
}

/* For a caller that keeps its own waiter, after a failed first attempt. */
static inline void spin_park_wait(spin_park *lock, struct spin_park_waiter *self)
{
    const struct spin_park_terms terms = {false, 0, NULL};
    spin_park_wait_on_terms(lock, self, terms);
}

static inline struct spin_park_waiter *spin_park_this_thread(void)
{
    static __thread struct spin_park_waiter self;
    return &self;
}

static inline void spin_park_lock(spin_park *lock)
{
    if (__builtin_expect(!spin_park_take(lock, SPIN_PARK_FREE), 0))
        spin_park_wait(lock, spin_park_this_thread());
}

/* False if that time comes first. The clock is CLOCK_MONOTONIC or CLOCK_REALTIME. */
static inline bool spin_park_timedlock(spin_park *lock, clockid_t clock,
                                       const struct timespec *until)
{
    const struct spin_park_terms terms = {false, clock, until};
    return spin_park_take(lock, SPIN_PARK_FREE) ||
           spin_park_wait_on_terms(lock, spin_park_this_thread(), terms);
}

static inline void spin_park_count_release(spin_park *lock)
{
    __atomic_store_n(&lock->part.releases, (uint16_t)(SPIN_PARK_PEEK(lock->part.releases) + 1),
                     __ATOMIC_RELAXED);
}

static inline uint8_t spin_park_released_state(uint8_t flags)
{
    if (__builtin_expect(!(flags & SPIN_PARK_ASKED), 1))
        return SPIN_PARK_FREE;
    return flags & SPIN_PARK_SLEEPERS ? SPIN_PARK_OFFERED_TO_SLEEPER : SPIN_PARK_OFFERED;
}

/* A wake-up on memory that has been freed meanwhile is harmless: every futex user expects spurious
 * ones. */
static __attribute__((noinline, unused)) bool spin_park_wake(spin_park *lock, uint8_t flags)
{
    bool waking = flags & (SPIN_PARK_SLEEPERS | SPIN_PARK_RELAY);
    if (waking)
        spin_park_futex(lock, FUTEX_WAKE, flags & SPIN_PARK_ASKED ? 2 : 1, NULL);
    return waking;
}

/* Returns whether it tried to wake a sleeper, which callers may ignore. */
static inline bool spin_park_unlock(spin_park *lock)
{
    spin_park_count_release(lock);
    uint8_t flags = SPIN_PARK_PEEK(lock->part.flags);
    uint16_t released = SPIN_PARK_FREE;
    /* As a branch, this keeps the exchange from waiting for the look. */
    if (__builtin_expect(flags != 0, 0))
        released = (uint16_t)(spin_park_released_state(flags) | (flags & SPIN_PARK_PATIENT) << 8);
    flags = (uint8_t)(__atomic_exchange_n(&lock->state_and_flags, released, __ATOMIC_RELEASE) >> 8);
    return __builtin_expect(flags & SPIN_PARK_CALLS, 0) && spin_park_wake(lock, flags);
}

static inline void spin_park_static_wait(spin_park *lock, struct spin_park_waiter *self)
{
    const struct spin_park_terms terms = {true, 0, NULL};
    spin_park_wait_on_terms(lock, self, terms);
}

static inline void spin_park_static_lock(spin_park *lock)
{
    if (__builtin_expect(!spin_park_take(lock, SPIN_PARK_FREE), 0))
        spin_park_static_wait(lock, spin_park_this_thread());
}

static inline bool spin_park_static_unlock(spin_park *lock)
{
    spin_park_count_release(lock);
    __atomic_store_n(&lock->part.state, spin_park_released_state(SPIN_PARK_PEEK(lock->part.flags)),
                     __ATOMIC_RELEASE);
    /* If the compiler moved the look up, preemption could stretch the race without limit. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return __builtin_expect(SPIN_PARK_PEEK(lock->part.flags) & SPIN_PARK_CALLS, 0) &&
           spin_park_wake(lock, spin_park_lower(lock, SPIN_PARK_CALLS));
}

#endif
