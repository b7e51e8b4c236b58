#include "tests/workloads/rig.h"

#include "workloads/table.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OUTER_LOCK ((struct rig_lock){16, 4})

/* For what would make the rest of a test meaningless. Unlike CUnit's assertions, any thread may. */
static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "the rig requires %s\n", what);
    abort();
}

static void *zeroed(size_t bytes)
{
    void *memory = NULL;
    require(posix_memalign(&memory, LB_SLOT_SPACING, bytes) == 0, "memory");
    return memset(memory, 0, bytes);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct rig_lock_user *user = (struct rig_lock_user *)context;
    (void)node;
    require((uintptr_t)lock % user->shape.alignment == 0, "an aligned lock");
    user->usage.held++;
    if (user->shape.size == 0)
        return;
    while (atomic_exchange((_Atomic unsigned char *)lock, 1))
        sched_yield();
    /* Data that overlaps the lock will not survive this. */
    memset((char *)lock + 1, 0xa5, user->shape.size - 1);
}

static void acquire_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    ((struct rig_lock_user *)context)->usage.shared_acquisitions++;
    acquire(lock, context, node);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct rig_lock_user *user = (struct rig_lock_user *)context;
    user->usage.tries++;
    if (!user->tries_fail)
        acquire(lock, context, node);
    return !user->tries_fail;
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct rig_lock_user *user = (struct rig_lock_user *)context;
    (void)node;
    user->usage.held--;
    if (user->shape.size > 0)
        atomic_store((_Atomic unsigned char *)lock, 0);
}

static struct lb_locker locker_for(struct rig_lock_user *user, struct rig_lock shape)
{
    static struct lb_node unused_nodes[LB_MAX_HELD];
    user->shape = shape;
    return (struct lb_locker){.acquire = acquire,
                              .release = release,
                              .acquire_shared = acquire_shared,
                              .release_shared = release,
                              .try_acquire = try_acquire,
                              .context = &user->context,
                              .nodes = unused_nodes,
                              .acquisitions = &user->usage.acquisitions};
}

__attribute__((format(printf, 2, 0))) static void
note_violation(struct rig *rig, const char *format, va_list arguments)
{
    if (atomic_fetch_add(&rig->violations, 1) == 0)
        vsnprintf(rig->first_violation, sizeof(rig->first_violation), format, arguments);
}

__attribute__((format(printf, 2, 3))) static void worker_violation(struct lb_worker *worker,
                                                                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_violation(((struct rig_worker *)worker)->rig, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 2, 3))) static void check_violation(struct lb_findings *findings,
                                                                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_violation((struct rig *)findings, format, arguments);
    va_end(arguments);
}

static size_t measure_slot(const struct rig *rig, const char *name)
{
    size_t slot = 0;
    while (rig->measure_names[slot] && strcmp(rig->measure_names[slot], name) != 0)
        require(++slot < RIG_MAX_MEASURES, "room for a measure");
    return slot;
}

static void measure(struct lb_findings *findings, const char *name, double value)
{
    struct rig *rig = (struct rig *)findings;
    size_t slot = measure_slot(rig, name);
    rig->measure_names[slot] = name;
    rig->measure_values[slot] = value;
}

double rig_measure(const struct rig *rig, const char *name)
{
    size_t slot = measure_slot(rig, name);
    return rig->measure_names[slot] ? rig->measure_values[slot] : NAN;
}

static void count_hold(struct lb_worker *worker)
{
    struct rig_worker *self = (struct rig_worker *)worker;
    if (self->lock.usage.held == 1)
        self->holds++;
    else
        self->unlocked_holds++;
}

static union lb_value parse_value(const struct lb_param *param, const char *text)
{
    if (param->type == LB_PARAM_CHOICE) {
        int64_t choice = 0;
        while (strcmp(param->choices[choice], text) != 0)
            require(param->choices[++choice] != NULL, "a known choice");
        return (union lb_value){.integer = choice};
    }
    char *unit;
    double number = strtod(text, &unit);
    if (param->type == LB_PARAM_TIME) {
        require(strcmp(unit, "ms") == 0, "a time in ms");
        number *= 1e6;
    }
    require(number >= param->minimum && number <= param->maximum, "a value within its limits");
    return param->type == LB_PARAM_REAL ? (union lb_value){.real = number}
                                        : (union lb_value){.integer = (int64_t)number};
}

static void apply_settings(struct rig *rig, const char *settings)
{
    const struct lb_param *params = rig->workload->params;
    for (size_t index = 0; params[index].name; index++)
        rig->params[index] = parse_value(&params[index], params[index].default_text);

    char name[32];
    char text[32];
    int length;
    for (; sscanf(settings, " %31[^=]=%31s%n", name, text, &length) == 2; settings += length) {
        size_t index = 0;
        while (params[index].name && strcmp(params[index].name, name) != 0)
            index++;
        require(params[index].name != NULL, "a known parameter");
        rig->params[index] = parse_value(&params[index], text);
    }
}

static struct lb_lock_type describe_lock(struct lb_primitive *primitive, struct rig_lock shape)
{
    *primitive = (struct lb_primitive){
        .capabilities = LB_TRY, .lock_size = shape.size, .lock_alignment = shape.alignment};
    return (struct lb_lock_type){.primitive = primitive};
}

struct rig *rig_plan(const char *workload, uint32_t workers, struct rig_lock lock,
                     const char *settings)
{
    const struct lb_workload *const *found = builtin_workloads;
    while (strcmp((*found)->name, workload) != 0)
        require(*++found != NULL, "a known workload");

    struct rig *rig = zeroed(sizeof(*rig));
    rig->workload = *found;
    rig->findings = (struct lb_findings){.measure = measure, .violation = check_violation};
    apply_settings(rig, settings);
    rig->lock_type = describe_lock(&rig->primitive, lock);
    rig->outer_type = describe_lock(&rig->outer_primitive, OUTER_LOCK);
    rig->trial = (struct lb_trial){
        .workers = workers,
        .threads = true,
        .params = rig->params,
        .lock = &rig->lock_type,
        .outer = rig->workload->outer_primitive ? &rig->outer_type : NULL,
    };
    if (rig->workload->helpers)
        rig->trial.helpers = rig->workload->helpers(&rig->trial);
    return rig;
}

static uint32_t head_count(const struct rig *rig)
{
    return rig->trial.workers + rig->trial.helpers;
}

static void prepare_worker(struct rig *rig, uint32_t index, struct rig_lock lock)
{
    struct rig_worker *self = &rig->workers[index];
    self->rig = rig;
    self->worker = (struct lb_worker){
        .lock = locker_for(&self->lock, lock),
        /* Without a lock under test, workers must be able to meet inside the outer one. */
        .outer = locker_for(&self->outer, lock.size == 0 ? NO_LOCK : OUTER_LOCK),
        .hold = count_hold,
        .trial = &rig->trial,
        .shared = rig->trial.shared,
        .state = lb_state_of(&rig->trial, index),
        .index = index,
        .random = index + 1,
        .stopping = &rig->stopping,
        .violation = worker_violation,
    };
}

static void start_once(struct rig_worker *self)
{
    const struct lb_workload *workload = self->rig->workload;
    if (!self->started && workload->worker_start)
        require(workload->worker_start(&self->worker) == 0, "worker_start to succeed");
    self->started = true;
}

struct rig *rig_start(const char *workload, uint32_t workers, struct rig_lock lock,
                      const char *settings)
{
    struct rig *rig = rig_plan(workload, workers, lock, settings);
    struct lb_trial *trial = &rig->trial;
    require(head_count(rig) <= RIG_MAX_WORKERS, "fewer workers");
    require(!rig->workload->refuse || !rig->workload->refuse(trial), "settings that can run");

    trial->state_stride = lb_round_up(rig->workload->worker_state_size(trial), LB_SLOT_SPACING);
    trial->states = zeroed(head_count(rig) * trial->state_stride);
    trial->shared = zeroed(rig->workload->shared_size(trial));
    require(rig->workload->set_up(trial, &rig->findings) == 0, "set_up to succeed");
    for (uint32_t index = 0; index < head_count(rig); index++)
        prepare_worker(rig, index, lock);
    return rig;
}

void rig_free(struct rig *rig)
{
    free(rig->trial.shared);
    free(rig->trial.states);
    free(rig);
}

bool rig_step(struct rig *rig, uint32_t worker)
{
    struct rig_worker *self = &rig->workers[worker];
    start_once(self);
    bool completed = rig->workload->step(&self->worker);
    require(self->lock.usage.held + self->outer.usage.held == 0, "a step to release its locks");
    rig->operations[worker] += completed;
    return completed;
}

void rig_rounds(struct rig *rig, uint32_t rounds)
{
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t worker = 0; worker < head_count(rig); worker++)
            rig_step(rig, worker);
    }
}

static uint32_t pending_intruder;

static void intrude(struct lb_worker *worker)
{
    worker->hold = count_hold;
    require(rig_step(((struct rig_worker *)worker)->rig, pending_intruder), "an intrusion");
}

void rig_race(struct rig *rig, uint32_t worker, uint32_t intruder)
{
    pending_intruder = intruder;
    rig->workers[worker].worker.hold = intrude;
    rig_step(rig, worker);
    require(rig->workers[worker].worker.hold == count_hold, "a critical section to race with");
}

static void finish(struct rig_worker *self)
{
    start_once(self);
    if (self->rig->workload->worker_finish)
        self->rig->workload->worker_finish(&self->worker);
}

void rig_finish(struct rig *rig)
{
    for (uint32_t worker = 0; worker < head_count(rig); worker++)
        finish(&rig->workers[worker]);
}

static void *run_until_stopped(void *argument)
{
    struct rig_worker *self = argument;
    while (!lb_stopping(&self->worker))
        rig_step(self->rig, self->worker.index);
    finish(self);
    return NULL;
}

void rig_run_threads(struct rig *rig, uint64_t operations)
{
    pthread_t threads[RIG_MAX_WORKERS];
    uint32_t count = head_count(rig);
    for (uint32_t index = 1; index < count; index++)
        require(pthread_create(&threads[index], NULL, run_until_stopped, &rig->workers[index]) == 0,
                "a thread");

    while (rig->operations[0] < operations && atomic_load(&rig->violations) == 0)
        rig_step(rig, 0);
    atomic_store(&rig->stopping, 1);
    finish(&rig->workers[0]);
    for (uint32_t index = 1; index < count; index++)
        pthread_join(threads[index], NULL);
}

/* An expectation of NULL means no violation. */
static bool check_gives(struct rig *rig, const char *expected)
{
    rig->workload->check(&rig->trial, rig->operations, &rig->findings);
    bool violated = atomic_exchange(&rig->violations, 0) > 0;
    bool matches = expected ? violated && strstr(rig->first_violation, expected) : !violated;
    if (!matches)
        fprintf(stderr, "expected \"%s\", got \"%s\"\n", expected ? expected : "",
                violated ? rig->first_violation : "");
    return matches;
}

bool rig_refusal_is(struct rig *rig, const char *part_of_reason)
{
    const char *reason = rig->workload->refuse(&rig->trial);
    rig_free(rig);
    return part_of_reason ? reason && strstr(reason, part_of_reason) : !reason;
}

bool rig_passes(struct rig *rig)
{
    return check_gives(rig, NULL);
}

bool rig_reports(struct rig *rig, const char *part_of_first_violation)
{
    return check_gives(rig, part_of_first_violation);
}
