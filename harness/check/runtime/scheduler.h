/*
 * Workers as coroutines, of which one runs at a time.
 *
 * A worker that comes to the same access a third time, with nothing written by another meanwhile,
 * is spinning, and makes way. It runs again after such a write. It may also be left to go on alone,
 * since many spins end by themselves; one that did not is remembered as endless.
 */
#ifndef LOCKBENCH_HARNESS_CHECK_RUNTIME_SCHEDULER_H
#define LOCKBENCH_HARNESS_CHECK_RUNTIME_SCHEDULER_H

#include "harness/check/runtime/search.h"

enum worker_state {
    UNSTARTED,
    RUNNABLE,
    SPINNING,
    ASLEEP,
    AWAITING_REST,
    AWAITING_OTHERS,
    FINISHED
};
enum waking { WOKEN, WOKEN_SPURIOUSLY, INTERRUPTED, TIMED_OUT };

/* What a worker sleeps on. A wake-up reaches it if the first two are equal, and the bits overlap.
 */
struct sleep {
    const void *address;
    unsigned scope;
    uint32_t bits;
    unsigned early; /* a bit for each other way of waking that may happen */
    const void *code;
};

struct program {
    unsigned workers;
    unsigned started; /* the others wait for start_worker */
    void (*body)(void);
    void (*switching)(unsigned from, unsigned to); /* optional */
    /* Must call `found`. Nobody can move, and some worker has not finished. */
    void (*stuck)(void);
};

extern unsigned self;  /* the running worker */
extern bool executing; /* otherwise the lock is being set up, and its accesses are simply made */

enum outcome execute(const struct program *program);
/* During set-up, it ends the process instead. */
_Noreturn void end_execution(enum outcome outcome);
_Noreturn void found(enum finding finding, const void *code, const void *other_code,
                     const char *format, ...) __attribute__((format(printf, 4, 5)));
bool some_spin_ends(void);

/* Like `choose`, but a worker that spins on alone has no choices, and a void execution ends. */
int decide(uint32_t options, int usual);
bool spinning_alone(void);
#define STEP(code, ...) (spinning_alone() ? (void)0 : NARRATE(self, code, __VA_ARGS__))

/* Before each atomic access or call: another worker may run here. */
void arrive(const void *code, const void *address);
/* The access that followed changed a value. */
void changed_memory(void);
/* What the worker has seen so far says nothing on whether it spins. */
void forget_visits(void);
/* For what takes time and is no place to switch. */
void spend(uint64_t effort);
int64_t read_clock_ns(void);
void pass_time(int64_t duration_ns);

enum waking sleep_on(struct sleep sleep);
/* Any of the matching sleepers may be the ones. Returns how many woke. */
int wake_sleepers(struct sleep sleep, int most);
void start_worker(unsigned worker);
/* AWAITING_REST ends when nobody else can move, and AWAITING_OTHERS by start_worker. */
void await(enum worker_state state);

enum worker_state state_of(unsigned worker);
const void *waiting_place(unsigned worker);
/* Whose stack the address is in, or EXPLORED_WORKERS. */
unsigned stack_owner(const void *address);

#endif
