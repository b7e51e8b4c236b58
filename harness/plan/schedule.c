#include "harness/plan/schedule.h"

#include <stdlib.h>

struct draw {
    const struct plan *plan;
    uint64_t seed;
};

static uint64_t lot(uint64_t seed, uint64_t number)
{
    uint64_t state = lb_random(&seed) + number;
    return lb_random(&state);
}

uint64_t schedule_round_seed(const struct plan *plan, uint32_t round)
{
    return lot(plan->seed, round);
}

static int by_lot(const void *left, const void *right, void *state)
{
    const struct draw *draw = state;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    const struct plan_cell *cells = draw->plan->cells;
    /* Even numbers draw for groups and odd ones for cells, which keeps the two independent. */
    bool same_group = cells[a].group == cells[b].group;
    uint64_t lot_a = lot(draw->seed, same_group ? 2 * a + 1 : 2 * cells[a].group);
    uint64_t lot_b = lot(draw->seed, same_group ? 2 * b + 1 : 2 * cells[b].group);
    return (lot_a > lot_b) - (lot_a < lot_b);
}

void schedule_cells(const struct plan *plan, uint32_t round, size_t *cells, size_t count)
{
    struct draw draw = {plan, schedule_round_seed(plan, round)};
    qsort_r(cells, count, sizeof *cells, by_lot, &draw);
}

void schedule_round(const struct plan *plan, uint32_t round, size_t *order)
{
    for (size_t i = 0; i < plan->cell_count; i++)
        order[i] = i;
    schedule_cells(plan, round, order, plan->cell_count);
}
