/*
 * An operation belongs to the phase in which it ends: a member reads the phase after each step, and
 * marks its counts when that has changed. All members thus share one window, even those that are
 * off their CPU when it opens or closes.
 */
#include "harness/sources/workers/member/load.h"

#include "harness/host/clock.h"
#include "harness/sources/workers/member/busy.h"
#include "harness/sources/workers/member/wait_timer.h"
#include "harness/support/quantity.h"
#include "primitives/table.h"

#include <math.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* An idle open-loop worker sleeps until this long before its next arrival, then polls the clock. */
#define WAKE_AHEAD_NS (100 * NS_PER_US)
#define LONGEST_NAP_NS (10 * NS_PER_MS)

static void take_mark(struct member *member, struct window_mark *mark, uint64_t operations)
{
    /* Others see a running task's CPU time as of the last tick, unless it has just asked. */
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){0});
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    mark->operations = operations;
    mark->voluntary_switches = (uint64_t)usage.ru_nvcsw;
    mark->involuntary_switches = (uint64_t)usage.ru_nivcsw;
    mark->page_faults = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
    mark->disturbance_attempts = member->disturbance.attempts;
    mark->disturbances = member->disturbance.effects;
    if (member->hardware.count > 0 && member->slot->hardware_errno == 0)
        member->slot->hardware_errno = hardware_counters_read(&member->hardware, &mark->hardware);
    /* A member can be killed at any instruction, and a half-written mark must not count. */
    atomic_signal_fence(memory_order_seq_cst);
    mark->taken = true;
}

/* `operations` leaves out the step that has just ended, which belongs to the new phase. */
static void follow_phase(struct member *member, uint64_t operations)
{
    uint32_t phase = atomic_load(&member->arena->control->phase);
    if (phase >= PHASE_MEASURE && member->phase < PHASE_MEASURE) {
        wait_timer_stop(member);
        take_mark(member, &member->slot->opened, operations);
    }
    if (phase >= PHASE_COOLDOWN && member->phase < PHASE_COOLDOWN)
        take_mark(member, &member->slot->closed, operations);
    member->phase = phase;
}

typedef bool step_function(struct lb_worker *worker);

static bool step_and_tidy(struct lb_worker *worker)
{
    struct member *member = (struct member *)worker;
    disturbance_tidy(&member->disturbance);
    return member->arena->spec->workload->step(worker);
}

static step_function *untimed_step_of(const struct member *member)
{
    return member->disturbance.fresh_pages ? step_and_tidy : member->arena->spec->workload->step;
}

static bool timed_step(struct lb_worker *worker)
{
    struct member *member = (struct member *)worker;
    return time_step(member, untimed_step_of(member));
}

static step_function *step_of(const struct member *member)
{
    return member->timing ? timed_step : untimed_step_of(member);
}

static void think(void *worker)
{
    struct member *member = worker;
    busy_work(member->think_steps, &member->busy_chain);
}

static void hold(void *worker)
{
    ((struct lb_worker *)worker)->hold(worker);
}

static void run_inlined(struct member *member, struct lb_stretch stretch)
{
    const struct trial_spec *spec = member->arena->spec;
    struct lb_worker *worker = &member->worker;
    inlined_loop_of(spec->lock.primitive)(&(struct lb_loop){
        .lock = worker->shared,
        .counter = (uint64_t *)((char *)worker->shared +
                                spec->workload->sole_counter_offset(worker->trial)),
        .context = worker->lock.context,
        .node = worker->lock.nodes,
        .phase = stretch.phase,
        .current = stretch.current,
        .operations = stretch.operations,
        .hold = worker->hold ? hold : NULL,
        .think = member->think_steps ? think : NULL,
        .worker = worker});
}

/* Like lb_repeat_step, which it leaves to the workload when nothing comes between steps. */
static bool run_stretch(struct member *member, struct lb_stretch stretch)
{
    const struct lb_workload *workload = member->arena->spec->workload;
    step_function *const step = step_of(member);
    if (member->arena->spec->inlined && step == workload->step) {
        run_inlined(member, stretch);
        return true;
    }
    if (workload->repeat && step == workload->step && member->think_steps == 0)
        return workload->repeat(&member->worker, stretch);
    for (;;) {
        bool completed = step(&member->worker);
        /* Orders nothing: follow_phase reads the phase again, in full order. */
        if (atomic_load_explicit(stretch.phase, memory_order_relaxed) != stretch.current)
            return completed;
        lb_count(stretch.operations, completed);
        if (member->think_steps != 0 && completed)
            busy_work(member->think_steps, &member->busy_chain);
    }
}

static void run_closed_loop(struct member *member)
{
    _Atomic uint64_t *operations = &member->slot->operations;
    while (member->phase != PHASE_STOP) {
        bool completed = run_stretch(
            member, (struct lb_stretch){&member->arena->control->phase, member->phase, operations});
        follow_phase(member, atomic_load(operations));
        lb_count(operations, completed);
        if (completed && member->phase != PHASE_STOP)
            busy_work(member->think_steps, &member->busy_chain);
    }
}

static bool arrival_is_due(int64_t arrival_ns)
{
    int64_t ahead_ns = arrival_ns - lb_now_ns();
    if (ahead_ns > WAKE_AHEAD_NS) {
        struct timespec nap = {.tv_nsec = MIN(ahead_ns - WAKE_AHEAD_NS, LONGEST_NAP_NS)};
        nanosleep(&nap, NULL);
    }
    return ahead_ns <= 0;
}

/* Poisson arrivals, planned without regard to how the worker is keeping up. */
static void run_open_loop(struct member *member, double rate)
{
    const struct arena *arena = member->arena;
    struct wait_log *log = member->wait_log;
    double mean_gap_ns = 1e9 * arena->spec->workers / rate;
    int64_t origin_ns = arena->control->started_ns;
    double planned_ns = 0;
    uint64_t operations = 0;
    prctl(PR_SET_TIMERSLACK, 1);
    while (member->phase != PHASE_STOP) {
        planned_ns -= mean_gap_ns * log1p(-lb_random_fraction(&member->random));
        int64_t arrival_ns = origin_ns + (int64_t)fmin(planned_ns, 0x1p60);
        if (member->phase < PHASE_COOLDOWN)
            log->open_since_ns = arrival_ns;
        bool completed = false;
        while (!completed && member->phase != PHASE_STOP) {
            completed = arrival_is_due(arrival_ns) && step_of(member)(&member->worker);
            int64_t latency_ns = completed ? elapsed_ns(arrival_ns) : 0;
            follow_phase(member, operations);
            if (completed && member->phase >= PHASE_WAITS && member->phase < PHASE_COOLDOWN)
                histogram_add(&log->histogram, (uint64_t)latency_ns);
        }
        operations += completed;
        /* Orders nothing: the coordinator wants only a recent count. */
        atomic_store_explicit(&member->slot->operations, operations, memory_order_relaxed);
        busy_work(member->think_steps, &member->busy_chain);
    }
}

void load_run(struct member *member)
{
    const struct trial_spec *spec = member->arena->spec;
    double rate = spec->conditions[CONDITION_RATE].real;
    bool is_worker = member->wait_log != NULL;
    if (is_worker && rate == 0 && spec->wait_window_ns > 0)
        wait_timer_start(member);
    follow_phase(member, 0);
    if (is_worker && rate > 0)
        run_open_loop(member, rate);
    else
        run_closed_loop(member);
}
