#include "harness/sources/workers/competitors.h"

#include "harness/host/cpu_time.h"
#include "harness/sources/workers/member/busy.h"
#include "primitives/futex_call.h"

enum { STEPS_BETWEEN_LOOKS = 10000 };

static void compete(const struct crew *crew, uint32_t index)
{
    const struct arena *arena = crew->arena;
    uint64_t chain = index;
    while (atomic_load(&arena->control->phase) == PHASE_GATE)
        futex_wait(&arena->control->phase, PHASE_GATE);
    while (atomic_load(&arena->control->phase) != PHASE_STOP)
        busy_work(STEPS_BETWEEN_LOOKS, &chain);
}

bool competitors_start(struct crew *crew, const struct topology *topology, struct error *error)
{
    const union lb_value *conditions = crew->arena->spec->conditions;
    for (uint32_t i = 0; i < conditions[CONDITION_COMPETITORS].integer; i++) {
        pid_t pid = crew_fork(crew, CHILD_COMPETITOR, i, compete, error);
        /* On a CPU that no worker uses, it would compete with nothing. */
        if (!pid || !topology_bind(topology, (enum pin_policy)conditions[CONDITION_PIN].integer,
                                   i % crew->arena->members, pid, error))
            return false;
    }
    return true;
}

double competitors_cpu_ns(const struct crew *crew)
{
    double total_ns = 0;
    for (size_t i = 0; i < crew->count; i++)
        if (crew->children[i].role == CHILD_COMPETITOR)
            total_ns += process_cpu_ns(crew->children[i].pid);
    return total_ns;
}
