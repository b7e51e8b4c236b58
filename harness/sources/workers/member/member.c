#include "harness/sources/workers/member/member.h"

#include "harness/sources/workers/member/busy.h"
#include "harness/sources/workers/member/load.h"
#include "primitives/futex_call.h"

#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>

enum { SMALLEST_PAGE_BYTES = 4096 };

void member_report_failure(const struct arena *arena, uint32_t index, const char *message)
{
    struct member_slot *slot = &arena->slots[index];
    snprintf(slot->failure, sizeof slot->failure, "%s", message);
    atomic_compare_exchange_strong(&arena->control->failed_member_plus_one, &(uint32_t){0},
                                   index + 1);
    atomic_store(&slot->state, MEMBER_FAILED);
    eventfd_write(arena->wakeup_descriptor, 1);
}

void keep_first_message(char *message, const char *format, va_list arguments)
{
    if (!*message)
        vsnprintf(message, MESSAGE_BYTES, format, arguments);
}

static _Noreturn void fail_member(struct member *member, const char *message)
{
    member_report_failure(member->arena, member->index, message);
    siglongjmp(member->on_failure, 1);
}

static void fail_from_lock(struct lb_lock_context *context, const char *message)
{
    fail_member(member_of(context), message);
}

static void fail_from_workload(struct lb_worker *worker, const char *message)
{
    fail_member((struct member *)worker, message);
}

static void require_started(struct member *member, const char *name, int error_number)
{
    if (error_number == 0)
        return;
    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message, "%s could not start: %s", name, strerror(error_number));
    fail_member(member, message);
}

__attribute__((format(printf, 2, 3))) static void note_violation(struct lb_worker *worker,
                                                                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_first_message(((struct member *)worker)->slot->violation, format, arguments);
    va_end(arguments);
}

static void hold(struct lb_worker *worker)
{
    struct member *member = (struct member *)worker;
    if (member->hold_steps > 0)
        busy_work(member->hold_steps, &member->busy_chain);
    disturbance_tick(&member->disturbance);
}

static struct lb_locker start_lock(struct member *member, const struct lock_area *area,
                                   struct member_lock_context *own,
                                   struct lb_lock_counters *counters,
                                   _Atomic uint64_t *acquisitions)
{
    const struct lb_primitive *primitive = area->type.primitive;
    struct lb_lock_context *context = &own->context;
    own->member = member;
    *context = area->init_context;
    context->worker = member->index;
    context->state = lb_lock_state_of(context, context->worker);
    context->counters = counters;
    context->spin_budget = &member->spin_budget;
    context->random = lb_random(&member->random);
    context->fail = fail_from_lock;
    if (primitive->worker_start)
        require_started(member, primitive->name, primitive->worker_start(context));
    bool shared_mode = primitive->capabilities & LB_SHARED_MODE;
    return (struct lb_locker){
        .acquire = primitive->acquire,
        .release = primitive->release,
        .acquire_shared = shared_mode ? primitive->acquire_shared : primitive->acquire,
        .release_shared = shared_mode ? primitive->release_shared : primitive->release,
        .try_acquire = primitive->try_acquire,
        .context = context,
        .nodes = (struct lb_node *)((char *)context->state + area->nodes_offset),
        .acquisitions = acquisitions,
    };
}

static void finish_lock(const struct lock_area *area, struct member_lock_context *own)
{
    if (area->type.primitive && area->type.primitive->worker_finish)
        area->type.primitive->worker_finish(&own->context);
}

/* Page tables are private, so each process has to touch each page for itself. */
static void prefault(const void *start, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += SMALLEST_PAGE_BYTES)
        (void)*((const volatile char *)start + offset);
}

static void prepare(struct member *member, const struct arena *arena, uint32_t index)
{
    const struct trial_spec *spec = arena->spec;
    member->arena = arena;
    member->index = index;
    member->trial = arena_trial_of(arena, index);
    member->slot = &arena->slots[index];
    member->spin_budget = spec->spin_budget;
    uint64_t mixed_index = index;
    member->random = spec->seed ^ lb_random(&mixed_index);
    member->hold_steps =
        busy_steps(spec->conditions[CONDITION_HOLD].integer, spec->busy_steps_per_ns);
    if (index < spec->workers) {
        member->wait_log = &arena->wait_logs[index];
        member->think_steps =
            busy_steps(spec->conditions[CONDITION_THINK].integer, spec->busy_steps_per_ns);
    }
    member->worker = (struct lb_worker){
        .trial = &member->trial,
        .shared = member->trial.shared,
        .state = lb_state_of(&arena->trial, index),
        .index = spec->unshared ? 0 : index,
        .random = lb_random(&member->random),
        .stopping = &arena->control->stopping,
        .violation = note_violation,
        .fail = fail_from_workload,
    };
}

static void on_nudge(int signal_number)
{
    (void)signal_number;
}

static void start(struct member *member)
{
    const struct arena *arena = member->arena;
    const struct lb_workload *workload = arena->spec->workload;
    struct member_slot *slot = member->slot;
    slot->pid = getpid();
    slot->tid = gettid();
    sigaction(NUDGE_SIGNAL, &(struct sigaction){.sa_handler = on_nudge}, NULL);
    if (arena->spec->unshared)
        prefault(member->trial.shared, arena->copy_stride);
    else if (arena->spec->conditions[CONDITION_PREFAULT].integer)
        prefault(arena->base, arena->common_bytes);
    prefault(member->worker.state, arena->trial.state_stride);
    require_started(
        member, "the disturbance",
        disturbance_start(&member->disturbance, arena->spec, lb_random(&member->random)));
    if (member->hold_steps > 0 || member->disturbance.countdown > 0)
        member->worker.hold = hold;
    member->worker.lock = start_lock(member, &arena->lock, &member->lock_context, &slot->counters,
                                     &slot->acquisitions);
    member->untimed_lock = member->worker.lock;
    if (arena->trial.outer)
        member->worker.outer = start_lock(member, &arena->outer, &member->outer_context,
                                          &member->outer_counters, &member->outer_acquisitions);
    if (workload->worker_start)
        require_started(member, workload->name, workload->worker_start(&member->worker));
    if (arena->spec->count_hardware)
        slot->hardware_errno = hardware_counters_open(&member->hardware, hardware_events);
}

static void finish(struct member *member)
{
    const struct arena *arena = member->arena;
    if (arena->spec->workload->worker_finish)
        arena->spec->workload->worker_finish(&member->worker);
    finish_lock(&arena->lock, &member->lock_context);
    finish_lock(&arena->outer, &member->outer_context);
    member->slot->spin_budget = member->spin_budget;
    if (member->index == 0 && member->hold_steps > 0)
        member->slot->hold_achieved_ns = busy_sample_ns(member->hold_steps);
}

static void announce(struct member *member, enum member_state state, _Atomic uint32_t *tally)
{
    atomic_store(&member->slot->state, state);
    if (atomic_fetch_add(tally, 1) + 1 == member->arena->members)
        eventfd_write(member->arena->wakeup_descriptor, 1);
}

static void live(struct member *member)
{
    struct control *control = member->arena->control;
    if (sigsetjmp(member->on_failure, 0) != 0)
        return;
    start(member);
    announce(member, MEMBER_READY, &control->ready);
    while (atomic_load(&control->phase) == PHASE_GATE)
        futex_wait(&control->phase, PHASE_GATE);
    member->lock_context.context.numa_node = member->outer_context.context.numa_node =
        member->slot->numa_node;
    load_run(member);
    finish(member);
    announce(member, MEMBER_FINISHED, &control->finished);
}

void member_run(const struct arena *arena, uint32_t index)
{
    struct member member = {0};
    prepare(&member, arena, index);
    live(&member);
    hardware_counters_close(&member.hardware);
    disturbance_finish(&member.disturbance);
}
