/* Whom each queue lock serves next. In the fixture, odd workers are on one NUMA node and even on
 * another. */
#include "tests/primitives/rig.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"

enum { HOLDER, WORKERS = 5 };

static const char *expected_order;

/* A lock that chose another waiter would never let the expected one in. */
static bool serves_in_order(struct fixture *fixture)
{
    bool ok = fixture_run(fixture, HOLDER, &step_acquire, 0);
    for (uint32_t worker = 1; ok && worker < WORKERS; worker++)
        ok = joins_queue(fixture, worker, &step_acquire, FIXTURE_PATIENCE_NS);
    ok = ok && fixture_run(fixture, HOLDER, &step_release, 0);
    for (const char *digit = expected_order; ok && *digit; digit++)
        ok = fixture_await(fixture, (uint32_t)(*digit - '0')) &&
             fixture_run(fixture, (uint32_t)(*digit - '0'), &step_release, 0);
    return ok;
}

static bool serves(const char *lock, const char *order)
{
    expected_order = order;
    return performs(lock, WORKERS, serves_in_order);
}

static void numa_locks_serve_the_holders_node_first(void)
{
    CU_ASSERT(serves("mcs", "1234"));
    CU_ASSERT(serves("cna", "2413"));
    CU_ASSERT(serves("cohort", "2413"));
}

static void reciprocating_serves_a_batch_backwards(void)
{
    CU_ASSERT(serves("reciprocating", "4321"));
}

static void malthusian_sets_waiters_aside_and_recalls_the_latest(void)
{
    CU_ASSERT(serves("malthusian", "2431"));
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(numa_locks_serve_the_holders_node_first),
        TEST_CASE(reciprocating_serves_a_batch_backwards),
        TEST_CASE(malthusian_sets_waiters_aside_and_recalls_the_latest),
    };
    return RUN_SUITE("queue order", cases);
}
