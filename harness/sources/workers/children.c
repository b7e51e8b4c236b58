#include "harness/sources/workers/children.h"

#include "harness/host/cpu_time.h"
#include "harness/sources/workers/member/busy.h"
#include "harness/support/memory.h"
#include "primitives/futex_call.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>

/* The default of 8 MiB would use up a limited address space with few workers. */
#define THREAD_STACK_BYTES ((size_t)512 << 10)
enum { STEPS_BETWEEN_LOOKS = 10000 };

struct member_thread {
    pthread_t thread;
    const struct arena *arena;
    uint32_t index;
};

static void *run_thread(void *argument)
{
    const struct member_thread *self = argument;
    member_run(self->arena, self->index);
    return NULL;
}

/* The threads have a process of their own, so that one that hangs or crashes can be killed. */
static void run_threads(const struct arena *arena)
{
    struct member_thread *threads = KEEP(struct member_thread, arena->members);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    for (uint32_t i = 0; i < arena->members; i++) {
        threads[i] = (struct member_thread){.arena = arena, .index = i};
        int cause = pthread_create(&threads[i].thread, &attributes, run_thread, &threads[i]);
        if (cause != 0) {
            atomic_store(&arena->control->thread_errno, cause);
            _exit(EXIT_FAILURE);
        }
    }
    for (uint32_t i = 0; i < arena->members; i++)
        pthread_join(threads[i].thread, NULL);
}

static void compete(const struct arena *arena)
{
    uint64_t chain = 0;
    while (atomic_load(&arena->control->phase) == PHASE_GATE)
        futex_wait(&arena->control->phase, PHASE_GATE);
    while (atomic_load(&arena->control->phase) != PHASE_STOP)
        busy_work(STEPS_BETWEEN_LOOKS, &chain);
}

/* A child's copy of `started` is its own position. */
static void run_child(void *argument)
{
    const struct trial_children *children = argument;
    if (children->started >= children->member_count)
        compete(children->arena);
    else if (children->remote)
        children->remote->client(children->remote->state, children->arena, children->started);
    else if (children->arena->trial.threads)
        run_threads(children->arena);
    else
        member_run(children->arena, children->started);
}

static const char *name_of(const struct trial_children *children, uint32_t position)
{
    if (position >= children->member_count)
        return keep_format("competitor %u", position - children->member_count);
    return children->arena->trial.threads ? "the parent of the worker threads"
                                          : keep_format("worker %u", position);
}

bool trial_children_start(struct trial_children *children, const struct topology *topology,
                          struct error *error)
{
    const struct arena *arena = children->arena;
    const union lb_value *conditions = arena->spec->conditions;
    children->member_count = arena->trial.threads ? 1 : arena->members;
    uint32_t count = children->member_count + (uint32_t)conditions[CONDITION_COMPETITORS].integer;
    children->items = KEEP(struct child, count);
    while (children->started < count) {
        uint32_t position = children->started;
        if (!child_start(&children->items[position], SIGKILL, run_child, children, error))
            return FAIL_WITHIN(error, "cannot start %s", name_of(children, position));
        children->started++;
        /* On a CPU that no worker uses, it would compete with nothing. */
        if (position >= children->member_count &&
            !topology_bind(topology, (enum pin_policy)conditions[CONDITION_PIN].integer,
                           (position - children->member_count) % arena->members,
                           children->items[position].pid, error))
            return false;
    }
    return true;
}

static bool has_done_its_part(const struct trial_children *children, uint32_t position)
{
    const struct arena *arena = children->arena;
    if (position >= children->member_count)
        return atomic_load(&arena->control->phase) == PHASE_STOP;
    if (arena->trial.threads)
        return atomic_load(&arena->control->finished) == arena->members ||
               atomic_load(&arena->control->failed_member_plus_one) > 0;
    return atomic_load(&arena->slots[position].state) >= MEMBER_FINISHED;
}

bool trial_children_alive(const struct trial_children *children, struct error *death)
{
    children_poll();
    for (uint32_t i = 0; i < children->started; i++) {
        const struct child *child = &children->items[i];
        if ((!child->exists || child->stopped) && !has_done_its_part(children, i))
            return FAIL(death, "%s (process %d) %s", name_of(children, i), child->pid,
                        WIFEXITED(child->status)
                            ? keep_format("exited early with status %d", WEXITSTATUS(child->status))
                            : child_fate(child));
    }
    return true;
}

double competitors_cpu_ns(const struct trial_children *children)
{
    double total_ns = 0;
    for (uint32_t i = children->member_count; i < children->started; i++)
        total_ns += process_cpu_ns(children->items[i].pid);
    return total_ns;
}
