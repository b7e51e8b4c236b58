/* Mutual exclusion: of one lock, of locks held together, and with too few CPUs. */
#include "harness/check/checks.h"

#include "harness/check/stage/direction.h"
#include "harness/check/stage/steps.h"
#include "harness/check/stress.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

enum { HOLDER, RIVAL, SECOND_RIVAL };
enum { OUTER, INNER, UNRELATED };

/* Two, so that preemption and true parallelism both occur. */
enum { CROWDED_CPUS = 2 };
_Static_assert((int)STAGE_MAX_WORKERS > CROWDED_CPUS, "workers must outnumber CPUs");

/* The second half catches a lock that is handed over without being marked as held. */
bool check_exclusion(struct stage *stage)
{
    return stage_run(stage, HOLDER, &step_acquire, 0) &&
           stage_block(stage, RIVAL, &step_acquire, 0) &&
           stage_run(stage, HOLDER, &step_release, 0) && stage_await(stage, RIVAL) &&
           stage_block(stage, HOLDER, &step_write, 0) &&
           stage_run(stage, RIVAL, &step_release, 0) && stage_await(stage, HOLDER) &&
           stress(stage, STRESS_WRITES);
}

static bool release_in_order(struct stage *stage, uint32_t first, uint32_t second)
{
    return stage_run(stage, HOLDER, &step_acquire, OUTER) &&
           stage_run(stage, HOLDER, &step_acquire, INNER) &&
           stage_run(stage, RIVAL, &step_write, UNRELATED) &&
           stage_block(stage, RIVAL, &step_write, first) &&
           stage_block(stage, SECOND_RIVAL, &step_write, second) &&
           stage_run(stage, HOLDER, &step_release, first) && stage_await(stage, RIVAL) &&
           stage_await_blocked(stage, SECOND_RIVAL, STAGE_PATIENCE_NS) &&
           stage_run(stage, HOLDER, &step_release, second) && stage_await(stage, SECOND_RIVAL);
}

bool check_nesting(struct stage *stage)
{
    return release_in_order(stage, INNER, OUTER) && release_in_order(stage, OUTER, INNER) &&
           stress(stage, STRESS_NESTED_WRITES);
}

/* Starts from the director's CPU, so that suites running side by side spread out. */
static bool crowd_workers(struct stage *stage)
{
    cpu_set_t allowed;
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return FAIL(stage->error, "cannot read the CPU affinity: %s", strerror(errno));
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    for (size_t i = 0; i < CPU_SETSIZE && CPU_COUNT(&chosen) < CROWDED_CPUS; i++) {
        size_t cpu = ((size_t)current + i) % CPU_SETSIZE;
        if (CPU_ISSET(cpu, &allowed))
            CPU_SET(cpu, &chosen);
    }
    for (uint32_t i = 0; i < stage->worker_count; i++)
        if (sched_setaffinity(stage->workers[i].tid, sizeof chosen, &chosen) != 0)
            return FAIL(stage->error, "cannot confine worker %u: %s", i, strerror(errno));
    return true;
}

bool check_oversubscription(struct stage *stage)
{
    bool shared_mode = stage_claims(stage, LB_SHARED_MODE);
    return crowd_workers(stage) &&
           stress(stage, shared_mode ? STRESS_READS_AND_WRITES : STRESS_WRITES);
}
