/* The order of trials, and where each round puts things in memory. */
#include "harness/plan/schedule.h"
#include "harness/sources/table.h"
#include "harness/sources/workers/member/arena.h"
#include "harness/support/memory.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { ARMS = 3, GROUPS = 4, CELLS = ARMS * GROUPS, ROUNDS = 6000 };

static struct plan plan_with_seed(const char *seed)
{
    struct words arguments =
        words_of((const char *const[]){"--primitive=ttas-isb,pthread,lwlock", "--workers=1,2,3,4",
                                       keep_format("--seed=%s", seed), NULL});
    struct request request = request_empty(trial_sources);
    struct plan plan = {0};
    struct error error;
    const struct topology *topology = topology_load(NULL, &error);
    if (!topology || !request_replay(&request, &arguments, &error) ||
        !plan_make(&plan, &request, topology, &error) || plan.cell_count != CELLS)
        abort();
    return plan;
}

static void a_round_runs_every_cell_once_with_rivals_back_to_back(void)
{
    struct plan plan = plan_with_seed("1");
    for (uint32_t round = 0; round < 100; round++) {
        size_t order[CELLS];
        unsigned seen = 0;
        schedule_round(&plan, round, order);
        for (size_t i = 0; i < CELLS; i++) {
            seen |= 1U << order[i];
            CU_ASSERT_EQUAL(plan.cells[order[i]].spec.workers,
                            plan.cells[order[i - i % ARMS]].spec.workers);
        }
        CU_ASSERT_EQUAL(seen, (1U << CELLS) - 1);
    }
}

/* Each count is 500 with a standard deviation of 21. */
static void no_cell_favours_any_position(void)
{
    struct plan plan = plan_with_seed("2");
    int counts[CELLS][CELLS] = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        size_t order[CELLS];
        schedule_round(&plan, round, order);
        for (size_t i = 0; i < CELLS; i++)
            counts[order[i]][i]++;
    }
    for (size_t cell = 0; cell < CELLS; cell++)
        for (size_t position = 0; position < CELLS; position++)
            CU_ASSERT(abs(counts[cell][position] - ROUNDS / CELLS) < 90);
}

static void the_seed_alone_fixes_the_order(void)
{
    struct plan plans[] = {plan_with_seed("3"), plan_with_seed("3"), plan_with_seed("4")};
    size_t orders[COUNT_OF(plans)][CELLS];
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        schedule_round(&plans[i], 7, orders[i]);
    CU_ASSERT(memcmp(orders[0], orders[1], sizeof orders[0]) == 0);
    CU_ASSERT(memcmp(orders[0], orders[2], sizeof orders[0]) != 0);
}

static void lay_out(struct arena *arena, struct plan *plan, size_t cell, uint32_t round)
{
    struct trial_spec *spec = &plan->cells[cell].spec;
    spec->seed = schedule_round_seed(plan, round);
    arena_lay_out(arena, spec, NULL);
    arena_lay_out(arena, spec, keep_block(aligned_alloc(LB_SLOT_SPACING, arena->bytes)));
}

static void the_data_moves_between_rounds_but_not_between_arms(void)
{
    struct plan plan = plan_with_seed("5");
    struct words offsets = {0};
    for (uint32_t round = 0; round < 20; round++) {
        struct arena arenas[ARMS];
        for (size_t arm = 0; arm < ARMS; arm++) {
            lay_out(&arenas[arm], &plan, arm, round);
            CU_ASSERT_EQUAL((char *)arenas[arm].trial.shared - arenas[arm].base,
                            (char *)arenas[0].trial.shared - arenas[0].base);
        }
        words_add_once(&offsets,
                       keep_format("%td", (char *)arenas[0].trial.shared - arenas[0].base));
    }
    CU_ASSERT(offsets.count >= 8);
}

static void what_each_worker_writes_lies_256_bytes_apart(void)
{
    struct plan plan = plan_with_seed("6");
    struct arena arena;
    lay_out(&arena, &plan, CELLS - 1, 0);
    for (uint32_t i = 0; i < arena.members; i++) {
        const char *starts[] = {(char *)&arena.slots[i], (char *)&arena.wait_logs[i],
                                lb_state_of(&arena.trial, i),
                                lb_lock_state_of(&arena.lock.init_context, i)};
        for (size_t j = 0; j < COUNT_OF(starts); j++)
            CU_ASSERT_EQUAL((starts[j] - arena.base) % 256, 0);
    }
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(a_round_runs_every_cell_once_with_rivals_back_to_back),
        TEST_CASE(no_cell_favours_any_position),
        TEST_CASE(the_seed_alone_fixes_the_order),
        TEST_CASE(the_data_moves_between_rounds_but_not_between_arms),
        TEST_CASE(what_each_worker_writes_lies_256_bytes_apart),
    };
    return RUN_SUITE("schedule", cases);
}
