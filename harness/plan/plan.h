/* The cells of a run and either how often each is tried or the time that they share. */
#ifndef LOCKBENCH_HARNESS_PLAN_PLAN_H
#define LOCKBENCH_HARNESS_PLAN_PLAN_H

#include "harness/plan/cell.h"

struct plan {
    struct request request;
    struct plan_cell *cells;
    size_t cell_count;
    uint32_t runs;       /* with a budget, an estimate */
    int64_t budget_ns;   /* 0 for a fixed number of rounds */
    uint32_t extensions; /* see struct design */
    uint64_t seed;
};

bool plan_make(struct plan *plan, const struct request *request, const struct topology *topology,
               struct error *error);

size_t plan_most_trials(const struct plan *plan);
/* One trial of every cell. */
int64_t plan_round_ns(const struct plan *plan);

struct plan_totals {
    size_t cells;
    size_t trials;
    double estimated_ns;
};

struct plan_totals plan_totals_of(const struct plan *plans, size_t count);
/* Options that give this same plan again. */
struct words plan_arguments(const struct plan *plan);
/* It carries all that a view needs to know of the descriptors, which may be gone by then. */
struct plan_record plan_record_of(const struct plan *plan);

#endif
