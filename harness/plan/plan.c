#include "harness/plan/plan.h"

#include "harness/catalog/params.h"
#include "harness/plan/source.h"
#include "harness/support/memory.h"
#include "harness/support/numbering.h"
#include "harness/support/quantity.h"

#include <inttypes.h>
#include <sys/param.h>

/* Without --runs: as many rounds as fit in this time, within these bounds. */
#define DEFAULT_RUN_NS (5 * NS_PER_S)
enum { FEWEST_DEFAULT_RUNS = 6, MOST_DEFAULT_RUNS = 100 };
/* Points that give equal cells are merged, so there may be more points than cells. */
enum { MAX_POINTS = 10 * MAX_CELLS };
#define LONGEST_RUN_DAYS 30
/* Generous sizes for a saved trial. */
enum { TRIAL_BYTES = 3000, TRIAL_BYTES_PER_WORKER = 8 };

static bool next_point(struct point *point)
{
    for (size_t i = point->axes->count; i-- > 0;) {
        if (++point->positions[i] < point->axes->items[i].values.count)
            return true;
        point->positions[i] = 0;
    }
    return false;
}

static bool expand(struct plan *plan, const struct axes *axes, const struct topology *topology,
                   struct error *error)
{
    double points = 1;
    for (size_t i = 0; i < axes->count; i++)
        points *= (double)axes->items[i].values.count;
    struct numbering cells = {0};
    struct numbering groups = {0};
    struct point point = {axes, KEEP(size_t, axes->count)};
    do {
        struct plan_cell cell;
        if (!cell_at(&cell, &point, &plan->request, topology->usable_count, error))
            return false;
        if (number_of(&cells, identity_key(&cell.identity)) < plan->cell_count)
            continue;
        if (points > MAX_POINTS || plan->cell_count == MAX_CELLS)
            return FAIL(error, "the lists give %.0f combinations, and the limit is %d cells",
                        points, MAX_CELLS);
        if (!cell.source->fit(&cell, &plan->request, topology, error))
            return FAIL_WITHIN(error, "cannot run %s", cell_description(&cell));
        cell.group =
            number_of(&groups, identity_pairing_key(&cell.identity, plan->request.compare));
        *APPEND(plan->cells, plan->cell_count) = cell;
    } while (next_point(&point));
    return true;
}

int64_t plan_round_ns(const struct plan *plan)
{
    int64_t total_ns = 0;
    for (size_t i = 0; i < plan->cell_count; i++)
        total_ns += cell_estimated_ns(&plan->cells[i]);
    return total_ns;
}

struct plan_totals plan_totals_of(const struct plan *plans, size_t count)
{
    struct plan_totals totals = {0};
    for (size_t i = 0; i < count; i++) {
        totals.cells += plans[i].cell_count;
        totals.trials += plans[i].cell_count * plans[i].runs;
        totals.estimated_ns += (double)plan_round_ns(&plans[i]) * plans[i].runs;
    }
    return totals;
}

/* Otherwise the run would end with results that cannot be read back. */
static bool check_result_size(const struct plan *plan, struct error *error)
{
    size_t bytes = 0;
    for (size_t i = 0; i < plan->cell_count; i++)
        bytes += TRIAL_BYTES + TRIAL_BYTES_PER_WORKER * (size_t)plan->cells[i].spec.workers;
    bytes *= plan->runs;
    return bytes <= MAX_RESULT_FILE_BYTES ||
           FAIL(error, "the results could take %zu MiB, and the limit is %zu MiB", bytes >> 20,
                MAX_RESULT_FILE_BYTES >> 20);
}

bool plan_make(struct plan *plan, const struct request *request, const struct topology *topology,
               struct error *error)
{
    *plan = (struct plan){.request = *request};
    for (size_t i = 0; i < request->arguments.count; i++)
        if (!request_takes(request, request->arguments.items[i], error))
            return false;
    struct axes axes;
    if (!axes_of_request(&axes, request, error) || !expand(plan, &axes, topology, error))
        return false;
    int64_t round_ns = MAX(1, plan_round_ns(plan));
    int64_t fitting = MIN(MAX(DEFAULT_RUN_NS / round_ns, FEWEST_DEFAULT_RUNS), MOST_DEFAULT_RUNS);
    plan->runs = (uint32_t)(request->runs == AUTOMATIC ? fitting : request->runs);
    plan->seed = request_seed(request);
    if (plan->runs * plan->cell_count > MAX_TRIALS)
        return FAIL(error, "%u runs of %s are more than the limit of %d trials", plan->runs,
                    counted(plan->cell_count, "cell"), MAX_TRIALS);
    double days = (double)round_ns * plan->runs / 86400e9;
    if (days > LONGEST_RUN_DAYS)
        return FAIL(error, "the run would take %.0f days, and the limit is %d", days,
                    LONGEST_RUN_DAYS);
    return check_result_size(plan, error);
}

struct words plan_arguments(const struct plan *plan)
{
    struct words arguments = {0};
    words_add_all(&arguments, &plan->request.arguments);
    if (plan->request.runs == AUTOMATIC)
        words_add(&arguments, keep_format("--runs=%u", plan->runs));
    if (plan->request.seed == AUTOMATIC)
        words_add(&arguments, keep_format("--seed=%" PRIu64, plan->seed));
    return arguments;
}

static void note_units(struct named_values *units, const struct lb_param *params)
{
    for (size_t i = 0; i < param_count(params); i++)
        if (params[i].type == LB_PARAM_TIME)
            named_set(units, params[i].name, text_value("ns"));
}

struct plan_record plan_record_of(const struct plan *plan)
{
    struct plan_record record = {
        .part = plan->request.part ?: "",
        .confirms = plan->request.confirms,
        .compare = plan->request.compare,
        .arguments = plan_arguments(plan),
        .cells = plan->cell_count,
        .runs = plan->runs,
        .trials = plan->cell_count * plan->runs,
    };
    note_units(&record.units, condition_params);
    for (size_t i = 0; i < plan->cell_count; i++) {
        const struct trial_spec *spec = &plan->cells[i].spec;
        note_units(&record.units, spec->lock.primitive->params);
        note_units(&record.units, spec->workload->params);
        named_set(&record.operations, spec->workload->name, text_value(spec->workload->operation));
    }
    return record;
}
