/*
 * The shared memory of one trial, and how the coordinator and its members talk through it.
 * A member is a worker or one of the workload's helpers.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_ARENA_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_ARENA_H

#include "harness/host/hardware_counters.h"
#include "harness/plan/trial_spec.h"
#include "harness/sources/workers/member/wait_log.h"

#include <sys/types.h>

/* The load is unbroken from PHASE_WARMUP until PHASE_STOP. */
enum phase { PHASE_GATE, PHASE_WARMUP, PHASE_WAITS, PHASE_MEASURE, PHASE_COOLDOWN, PHASE_STOP };

enum member_state { MEMBER_STARTING, MEMBER_READY, MEMBER_FINISHED, MEMBER_FAILED };

enum { MESSAGE_BYTES = 256 };

struct control {
    /* Written by the coordinator, and read after every step. */
    _Alignas(LB_SLOT_SPACING) _Atomic uint32_t phase;
    _Atomic uint32_t stopping;
    int64_t started_ns; /* when the gate opened */
    /* Members count themselves in here, and the last one wakes the coordinator. */
    _Alignas(LB_SLOT_SPACING) _Atomic uint32_t ready;
    _Atomic uint32_t finished;
    _Atomic uint32_t failed_member_plus_one;
    _Atomic int thread_errno; /* why the threads could not all be created */
};

/* A member's own counts at the moment when it saw the measured window open or close. */
struct window_mark {
    bool taken;
    uint64_t operations;
    uint64_t voluntary_switches;
    uint64_t involuntary_switches;
    uint64_t page_faults;
    uint64_t disturbance_attempts;
    uint64_t disturbances;
    struct hardware_counts hardware;
};

/* Written by one member. The coordinator reads plain fields after `state` or the member's death. */
struct member_slot {
    _Alignas(LB_SLOT_SPACING) _Atomic uint64_t operations;
    _Atomic uint64_t acquisitions;
    struct lb_lock_counters counters;
    _Atomic uint32_t state;
    pid_t pid;
    pid_t tid;
    int32_t spin_budget; /* as it was at the end */
    int hardware_errno;
    uint32_t numa_node; /* written by the coordinator, before the gate opens */
    double hold_achieved_ns;
    struct window_mark opened;
    struct window_mark closed;
    char failure[MESSAGE_BYTES];
    char violation[MESSAGE_BYTES];
};

/* One primitive's memory for each member: its state, then its nodes. */
struct lock_area {
    struct lb_lock_context init_context;
    struct lb_lock_type type;
    size_t nodes_offset;
};

/* Private pointers into the mapping. It points into itself too, so it must not be copied. */
struct arena {
    const struct trial_spec *spec;
    uint32_t members;
    char *base;
    size_t bytes;
    size_t common_bytes;   /* from the base: what any member may touch under a lock */
    size_t offset_bytes;   /* how far this round shifts the workload's data */
    int wakeup_descriptor; /* an eventfd that wakes the coordinator */
    struct control *control;
    struct member_slot *slots;
    struct wait_log *wait_logs;
    struct lock_area lock;
    struct lock_area outer;
    struct lb_trial trial;
    size_t copy_stride; /* of the data, with nothing shared */
};

/* With a NULL base it only works out the sizes and the trial's description. */
void arena_lay_out(struct arena *arena, const struct trial_spec *spec, void *base);
/* The trial as that member sees it: with nothing shared, one of its own. */
struct lb_trial arena_trial_of(const struct arena *arena, uint32_t member);

#endif
