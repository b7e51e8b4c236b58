/* A member's private state, and its life from start to finish. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_MEMBER_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_MEMBER_H

#include "harness/sources/workers/member/arena.h"
#include "harness/sources/workers/member/disturbance.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>

/* Cuts a member's sleep short once the trial is over. It does nothing else. */
#define NUDGE_SIGNAL SIGUSR2

struct member;

/* Callbacks get only the context, and find their member behind it. */
struct member_lock_context {
    struct lb_lock_context context;
    struct member *member;
};

struct member {
    /* First, so that a callback can cast its argument. Aligned to keep threads' members apart. */
    _Alignas(LB_SLOT_SPACING) struct lb_worker worker;
    const struct arena *arena;
    uint32_t index;
    struct lb_trial trial;
    bool timing; /* waits and operations */
    struct member_slot *slot;
    struct wait_log *wait_log; /* NULL for a helper */
    uint32_t phase;            /* the last one that it saw */
    int32_t spin_budget;
    uint64_t hold_steps;
    uint64_t think_steps;
    uint64_t busy_chain;
    struct disturbance disturbance;
    uint64_t random;
    struct member_lock_context lock_context;
    struct member_lock_context outer_context;
    struct lb_locker untimed_lock;
    struct lb_lock_counters outer_counters; /* kept, but not reported */
    _Atomic uint64_t outer_acquisitions;
    struct hardware_counters hardware;
    sigjmp_buf on_failure;
};

static inline struct member *member_of(struct lb_lock_context *context)
{
    return ((struct member_lock_context *)context)->member;
}

/* Runs one member in the calling thread. The outcome is left in its slot. */
void member_run(const struct arena *arena, uint32_t index);
/* Ends the trial as crashed. The first member to do so is the one that is reported. */
void member_report_failure(const struct arena *arena, uint32_t index, const char *message);
/* Fills a buffer of MESSAGE_BYTES, unless it already holds a message. */
void keep_first_message(char *message, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#endif
