/* One trial: new members on a new mapping, taken through the phases. */
#include "harness/host/cpu_time.h"
#include "harness/host/line_transfer.h"
#include "harness/host/mapping.h"
#include "harness/host/task_state.h"
#include "harness/process/events.h"
#include "harness/sources/workers/children.h"
#include "harness/sources/workers/observations.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/futex_call.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#define START_DEADLINE_NS (10 * NS_PER_S)
#define START_DEADLINE_PER_MEMBER_NS (20 * NS_PER_MS)
/* The gaps double, so that nudges cannot use up a spinlock's allowance of sleeps. */
#define FIRST_NUDGE_GAP_NS (250 * NS_PER_US)
/* Time for running members to mark an edge of the window, which updates their CPU clocks. */
#define MARKING_NS (15 * NS_PER_US)
/* The kernel is asked about each page, so only the start of large data is looked at. */
#define MOST_LOCATED_BYTES ((size_t)4 << 20)

struct trial {
    const struct trial_environment *environment;
    const struct remote_members *remote; /* or NULL */
    struct arena arena;
    struct trial_children children;
    hwloc_cpuset_t cpus;
    struct observations seen;
    struct trial_result *result;
};

static bool going_well(struct trial *trial)
{
    struct error death;
    if (events_interrupt() || events_suspended())
        return false;
    if (!trial_children_alive(&trial->children, &death))
        trial_result_note(trial->result, TRIAL_CRASHED, death.message);
    uint32_t failed = atomic_load(&trial->arena.control->failed_member_plus_one);
    if (failed > 0)
        trial_result_note(trial->result, TRIAL_CRASHED,
                          keep_format("worker %u failed: %.*s", failed - 1, MESSAGE_BYTES,
                                      trial->arena.slots[failed - 1].failure));
    return trial->result->status != TRIAL_CRASHED;
}

static bool all_counted(const struct trial *trial, const _Atomic uint32_t *tally)
{
    return tally && atomic_load(tally) == trial->arena.members;
}

/* Sleeps until a time, or until every member is in the tally. False if the trial must end. */
static bool watch(struct trial *trial, int64_t until_ns, const _Atomic uint32_t *tally)
{
    while (!all_counted(trial, tally) && lb_now_ns() < until_ns) {
        events_wait_or_wakeup(until_ns, trial->arena.wakeup_descriptor);
        if (!going_well(trial))
            return false;
    }
    return true;
}

/* False, noting who is late, unless all members have reached the state. */
static bool all_reached(struct trial *trial, enum member_state state, enum trial_status otherwise,
                        const char *verb, int64_t allowed_ns)
{
    uint32_t late = 0;
    uint32_t first = 0;
    for (uint32_t i = trial->arena.members; i-- > 0;) {
        if (atomic_load(&trial->arena.slots[i].state) != state) {
            late++;
            first = i;
        }
    }
    if (late > 0)
        trial_result_note(trial->result, otherwise,
                          keep_format("worker %u%s did not %s within %s", first,
                                      late > 1 ? keep_format(" and %u more", late - 1) : "", verb,
                                      format_time((double)allowed_ns)));
    return late == 0;
}

static bool await_ready(struct trial *trial)
{
    int64_t allowed_ns = START_DEADLINE_NS + START_DEADLINE_PER_MEMBER_NS * trial->arena.members;
    return watch(trial, lb_now_ns() + allowed_ns, &trial->arena.control->ready) &&
           all_reached(trial, MEMBER_READY, TRIAL_CRASHED, "start", allowed_ns);
}

static bool bind_members(const struct trial *trial, struct error *error)
{
    enum pin_policy policy = (enum pin_policy)trial->arena.spec->conditions[CONDITION_PIN].integer;
    for (uint32_t i = 0; i < trial->arena.members; i++) {
        trial->arena.slots[i].numa_node = topology_node_of(trial->environment->topology, policy, i);
        if (!topology_bind(trial->environment->topology, policy, i, trial->arena.slots[i].tid,
                           error))
            return false;
    }
    return true;
}

static int64_t enter_phase(const struct trial *trial, enum phase phase)
{
    atomic_store(&trial->arena.control->phase, phase);
    return lb_now_ns();
}

static struct sample take_sample(const struct trial *trial)
{
    for (int64_t until_ns = lb_now_ns() + MARKING_NS; lb_now_ns() < until_ns;)
        continue;
    struct sample sample = sample_members(&trial->arena);
    sample.competitor_cpu_ns = competitors_cpu_ns(&trial->children);
    return sample;
}

/* The coordinator may wake late, so the window is what the clock says, not what was asked. */
static bool apply_load(struct trial *trial)
{
    const struct trial_spec *spec = trial->arena.spec;
    struct control *control = trial->arena.control;
    struct observations *seen = &trial->seen;
    control->started_ns = lb_now_ns();
    enter_phase(trial, PHASE_WARMUP);
    futex_wake(&control->phase, INT_MAX);
    if (!watch(trial, lb_now_ns() + spec->warmup_ns, NULL) ||
        !watch(trial, enter_phase(trial, PHASE_WAITS) + spec->wait_window_ns, NULL))
        return false;
    seen->opened_ns = enter_phase(trial, PHASE_MEASURE);
    seen->at_opening = take_sample(trial);
    if (!watch(trial, seen->opened_ns + spec->duration_ns, NULL))
        return false;
    /* The clock has shown the window's end once, even if it has stepped back since. */
    seen->closed_ns = enter_phase(trial, PHASE_COOLDOWN);
    seen->closed_ns = MAX(seen->closed_ns, seen->opened_ns + spec->duration_ns);
    seen->at_closing = take_sample(trial);
    return true;
}

/* Cuts timed sleeps short, or with `all`, any. Returns how many members it left asleep. */
static uint32_t nudge_unfinished(const struct arena *arena, bool all)
{
    uint32_t asleep = 0;
    for (uint32_t i = 0; i < arena->members; i++) {
        const struct member_slot *slot = &arena->slots[i];
        if (atomic_load(&slot->state) != MEMBER_READY)
            continue;
        if (!all && task_sleeps_until_woken(slot->pid, slot->tid))
            asleep++;
        else
            tgkill(slot->pid, slot->tid, NUDGE_SIGNAL);
    }
    return asleep;
}

/* How often the unfinished members have gone to sleep, or -1 if one of them is awake. */
static int64_t sleeps_so_far(const struct arena *arena)
{
    int64_t sleeps = 0;
    for (uint32_t i = 0; i < arena->members; i++) {
        const struct member_slot *slot = &arena->slots[i];
        struct task_state task;
        if (atomic_load(&slot->state) != MEMBER_READY)
            continue;
        if (!task_state_read(slot->pid, slot->tid, &task) || !task.asleep ||
            !task_sleeps_until_woken(slot->pid, slot->tid))
            return -1;
        sleeps += task.sleeps;
    }
    return sleeps;
}

/* Two passes that agree show that all were asleep at one moment, with nobody left to wake them. */
static bool nobody_can_wake(const struct arena *arena, uint32_t asleep)
{
    const _Atomic uint32_t *finished = &arena->control->finished;
    if (asleep == 0 || atomic_load(finished) + asleep != arena->members)
        return false;
    int64_t sleeps = sleeps_so_far(arena);
    return sleeps >= 0 && sleeps_so_far(arena) == sleeps &&
           atomic_load(finished) + asleep == arena->members;
}

static void drain(struct trial *trial)
{
    struct control *control = trial->arena.control;
    int64_t allowed_ns = trial->arena.spec->deadline_ns;
    atomic_store(&control->stopping, 1);
    int64_t deadline_ns = enter_phase(trial, PHASE_STOP) + allowed_ns;
    uint32_t forgotten = 0;
    for (int64_t gap_ns = FIRST_NUDGE_GAP_NS; lb_now_ns() < deadline_ns; gap_ns *= 2) {
        if (!watch(trial, MIN(lb_now_ns() + gap_ns, deadline_ns), &control->finished))
            return;
        if (all_counted(trial, &control->finished))
            break;
        uint32_t asleep = nudge_unfinished(&trial->arena, forgotten > 0);
        if (nobody_can_wake(&trial->arena, asleep)) {
            forgotten = asleep;
            nudge_unfinished(&trial->arena, true);
        }
    }
    all_reached(trial, MEMBER_FINISHED, TRIAL_STALLED, "finish", allowed_ns);
    if (forgotten > 0)
        trial_result_note(trial->result, TRIAL_VIOLATION,
                          keep_format("a wake-up was lost: %s slept on, with nobody left to hold "
                                      "the lock or to wake them",
                                      counted(forgotten, "worker")));
}

static bool run_phases(struct trial *trial, struct error *error)
{
    double *tallies = trial->result->tallies;
    if (!trial_children_start(&trial->children, trial->environment->topology, error))
        return false;
    if (!await_ready(trial)) {
        int cause = atomic_load(&trial->arena.control->thread_errno);
        return cause == 0 || FAIL(error, "cannot start a thread: %s", explain_start_failure(cause));
    }
    struct error binding;
    if (!bind_members(trial, &binding))
        return !going_well(trial) || FAIL(error, "%s", binding.message);
    double steal_before_ns = cpu_time_read(trial->cpus).steal_ns;
    double throttled_before_ns = cpu_quota_throttled_ns(&trial->environment->quota);
    /* Last of all, since a hypervisor may move a CPU that is left idle. */
    trial->result->transfer_before_ns = line_transfer_ns(trial->cpus);
    if (!apply_load(trial))
        return true;
    drain(trial);
    tallies[TALLY_STEAL_NS] = cpu_time_read(trial->cpus).steal_ns - steal_before_ns;
    tallies[TALLY_THROTTLED_NS] =
        cpu_quota_throttled_ns(&trial->environment->quota) - throttled_before_ns;
    return true;
}

static bool set_up(struct trial *trial, struct error *error)
{
    const struct remote_members *remote = trial->remote;
    if (remote)
        return remote->set_up(remote->state, &trial->arena, &trial->seen.findings, error);
    int cause = 0;
    for (uint32_t i = 0; cause == 0 && i < (trial->arena.spec->unshared ? trial->arena.members : 1);
         i++) {
        struct lb_trial copy = arena_trial_of(&trial->arena, i);
        cause = trial->arena.spec->workload->set_up(
            trial->arena.spec->unshared ? &copy : &trial->arena.trial, &trial->seen.findings);
    }
    return cause == 0 || FAIL(error, "set-up failed: %s", strerror(cause));
}

static void end_members(struct trial *trial)
{
    const struct remote_members *remote = trial->remote;
    const char *death =
        remote ? remote->end(remote->state, &trial->arena, trial->children.items) : NULL;
    children_kill(trial->children.items, trial->children.started);
    if (death && trial->result->status == TRIAL_CRASHED)
        trial->result->message = keep_format("%s; %s", trial->result->message, death);
}

static bool run_in_arena(struct trial *trial, struct error *error)
{
    struct trial_result *result = trial->result;
    if (!set_up(trial, error))
        return false;
    double host_before_ns = cpu_time_read(trial->cpus).busy_ns;
    double own_before_ns = family_cpu_ns();
    bool ran = run_phases(trial, error);
    trial->seen.ended_ns = lb_now_ns();
    end_members(trial);
    result->tallies[TALLY_HOST_BUSY_NS] = cpu_time_read(trial->cpus).busy_ns - host_before_ns;
    /* Remote members are not our children, so their time cannot be told from a stranger's. */
    if (!trial->remote)
        result->tallies[TALLY_OWN_BUSY_NS] = round(family_cpu_ns() - own_before_ns);
    events_wait(0);
    if (!ran || events_interrupt() || events_suspended())
        return ran;
    result->transfer_after_ns = line_transfer_ns(trial->cpus);
    result->cpus = cpu_set_text(trial->cpus);
    observations_conclude(&trial->seen, &trial->arena);
    return true;
}

bool trial_run(const struct trial_environment *environment, const struct trial_spec *spec,
               const struct remote_members *remote, struct trial_result *result,
               struct error *error)
{
    struct trial trial = {.environment = environment,
                          .remote = remote,
                          .children = {.arena = &trial.arena, .remote = remote},
                          .seen = observations_for(result),
                          .result = result};
    arena_lay_out(&trial.arena, spec, NULL);
    struct mapping mapping;
    if (!mapping_create_in(&mapping, remote ? remote->arena_file : -1,
                           remote ? remote->arena_address : NULL, trial.arena.bytes,
                           (enum page_kind)spec->conditions[CONDITION_PAGES].integer, error))
        return false;
    arena_lay_out(&trial.arena, spec, mapping.base);
    trial.arena.wakeup_descriptor = environment->wakeup_descriptor;
    trial.cpus = topology_cpus_in_use(environment->topology,
                                      (enum pin_policy)spec->conditions[CONDITION_PIN].integer,
                                      trial.arena.members);
    enum memory_place place =
        spec->unshared ? MEMORY_BY_TOUCH
                       : (enum memory_place)spec->conditions[CONDITION_NUMA_MEMORY].integer;
    size_t common_bytes = lb_round_up(trial.arena.common_bytes, mapping.page_bytes);
    bool ran =
        topology_place_memory(environment->topology, place, mapping.base, common_bytes, error) &&
        run_in_arena(&trial, error);
    named_set(&result->details, "memory_nodes",
              text_value(topology_memory_nodes(environment->topology, mapping.base,
                                               MIN(common_bytes, MOST_LOCATED_BYTES))));
    hwloc_bitmap_free(trial.cpus);
    named_set(&result->details, "page_bytes", number_value((double)mapping.page_bytes));
    mapping_destroy(&mapping);
    return ran;
}
