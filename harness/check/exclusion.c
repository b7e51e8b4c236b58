/* Mutual exclusion: of one lock, of locks held together, and with too few CPUs. */
#include "harness/check/checks.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"
#include "harness/check/stress.h"
#include "harness/support/memory.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

enum { HOLDER, RIVAL, SECOND_RIVAL };
enum { OUTER, INNER, UNRELATED };

/* Two, so that preemption and true parallelism both occur. */
enum { CROWDED_CPUS = 2 };
/* Beyond what any kernel is built for. A cpu_set_t stops at 1024. */
enum { MOST_CPUS = 65536 };
_Static_assert((int)FIXTURE_MAX_WORKERS > CROWDED_CPUS, "workers must outnumber CPUs");

/* The second half catches a lock that is handed over without being marked as held. */
bool check_exclusion(struct fixture *fixture)
{
    return fixture_run(fixture, HOLDER, &step_acquire, 0) &&
           fixture_block(fixture, RIVAL, &step_acquire, 0) &&
           fixture_run(fixture, HOLDER, &step_release, 0) && fixture_await(fixture, RIVAL) &&
           fixture_block(fixture, HOLDER, &step_write, 0) &&
           fixture_run(fixture, RIVAL, &step_release, 0) && fixture_await(fixture, HOLDER) &&
           stress(fixture, STRESS_WRITES);
}

static bool release_in_order(struct fixture *fixture, uint32_t first, uint32_t second)
{
    return fixture_run(fixture, HOLDER, &step_acquire, OUTER) &&
           fixture_run(fixture, HOLDER, &step_acquire, INNER) &&
           fixture_run(fixture, RIVAL, &step_write, UNRELATED) &&
           fixture_block(fixture, RIVAL, &step_write, first) &&
           fixture_block(fixture, SECOND_RIVAL, &step_write, second) &&
           fixture_run(fixture, HOLDER, &step_release, first) && fixture_await(fixture, RIVAL) &&
           fixture_await_blocked(fixture, SECOND_RIVAL, FIXTURE_PATIENCE_NS) &&
           fixture_run(fixture, HOLDER, &step_release, second) &&
           fixture_await(fixture, SECOND_RIVAL);
}

bool check_nesting(struct fixture *fixture)
{
    return release_in_order(fixture, INNER, OUTER) && release_in_order(fixture, OUTER, INNER) &&
           stress(fixture, STRESS_NESTED_WRITES);
}

/* Starts from the controller's CPU, so that suites running side by side spread out. */
static bool crowd_workers(struct fixture *fixture)
{
    size_t bytes = CPU_ALLOC_SIZE(MOST_CPUS);
    cpu_set_t *allowed = keep_array(bytes, 1);
    cpu_set_t *chosen = keep_array(bytes, 1);
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, bytes, allowed) != 0)
        return FAIL(fixture->error, "cannot read the CPU affinity: %s", strerror(errno));
    for (size_t i = 0; i < MOST_CPUS && CPU_COUNT_S(bytes, chosen) < CROWDED_CPUS; i++) {
        size_t cpu = ((size_t)current + i) % MOST_CPUS;
        if (CPU_ISSET_S(cpu, bytes, allowed))
            CPU_SET_S(cpu, bytes, chosen);
    }
    for (uint32_t i = 0; i < fixture->worker_count; i++)
        if (sched_setaffinity(fixture->workers[i].tid, bytes, chosen) != 0)
            return FAIL(fixture->error, "cannot confine worker %u: %s", i, strerror(errno));
    return true;
}

bool check_oversubscription(struct fixture *fixture)
{
    bool shared_mode = fixture_claims(fixture, LB_SHARED_MODE);
    return crowd_workers(fixture) &&
           stress(fixture, shared_mode ? STRESS_READS_AND_WRITES : STRESS_WRITES);
}
