#include "harness/plan/plan.h"

#include "harness/catalog/params.h"
#include "harness/plan/source.h"
#include "harness/support/memory.h"
#include "harness/support/numbering.h"
#include "harness/support/quantity.h"
#include "primitives/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

/* A default budget grows to what so many rounds take. */
enum { FEWEST_DEFAULT_RUNS = 8 };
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
    struct numbering loads = {0};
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
        size_t loads_before = loads.texts.count;
        cell.measures_ceiling =
            number_of(&loads, identity_load_key(&cell.identity)) == loads_before;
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

/* Beyond it, the run would end with results that cannot be read back. */
size_t plan_most_trials(const struct plan *plan)
{
    size_t round_bytes = 0;
    for (size_t i = 0; i < plan->cell_count; i++)
        round_bytes += TRIAL_BYTES + TRIAL_BYTES_PER_WORKER * (size_t)plan->cells[i].spec.workers;
    return MIN(MAX_TRIALS, MAX_RESULT_FILE_BYTES / MAX(round_bytes, 1) * plan->cell_count);
}

static bool choose_rounds(struct plan *plan, int64_t round_ns, struct error *error)
{
    const struct request *request = &plan->request;
    if (request->runs != AUTOMATIC) {
        plan->runs = (uint32_t)request->runs;
        return request->budget_ns == AUTOMATIC ||
               FAIL(error, "--runs fixes the rounds and --budget lets the results decide them; "
                           "give one of the two");
    }
    double least_s = ceil((double)round_ns / 1e9 * FEWEST_DEFAULT_RUNS);
    plan->budget_ns = request->budget_ns != AUTOMATIC
                          ? request->budget_ns
                          : (int64_t)fmin(fmax((double)request->default_budget_ns, least_s * 1e9),
                                          LONGEST_BUDGET_NS);
    plan->runs = (uint32_t)MIN(plan->budget_ns / round_ns,
                               (int64_t)(plan_most_trials(plan) / MAX(plan->cell_count, 1)));
    /* A study answers for the budgets of its parts. */
    plan->runs = MAX(plan->runs, request->part != NULL);
    return plan->runs > 0 ||
           FAIL(error, "one round takes about %s, so it needs a --budget of more than that",
                format_time((double)round_ns));
}

static bool complete_request(struct request *request, struct error *error)
{
    request_detach(request);
    for (size_t i = 0; i < request->arguments.count; i++)
        if (!request_takes(request, request->arguments.items[i], error))
            return false;
    for (const struct source *const *source = request->sources; *source; source++)
        if ((*source)->complete && request_uses(request, *source) &&
            !(*source)->complete(request, error))
            return false;
    return !request->metric->needs_score || request_option(request, "score") ||
           FAIL(error, "--metric=%s needs a command and its --score", request->metric->name);
}

static bool check_conditions(const struct plan *plan, struct error *error)
{
    unsigned varied = 0;
    for (size_t i = 0; i < plan->cell_count; i++)
        varied |= plan->cells[i].source->workload ? plan->cells[i].source->conditions : ~0U;
    for (enum condition which = 0; which < CONDITION_COUNT; which++)
        if (!(varied & CONDITION_BIT(which)) &&
            request_axis(&plan->request, condition_params[which].name).count > 0)
            return FAIL(error, "'%s' applies to the models, and not to the workload %s",
                        condition_params[which].name, plan->cells->identity.workload);
    return true;
}

/* A cell in the lock's own loop would have an unfair lead over one that calls its lock. */
static void unify_dispatch(struct plan *plan)
{
    const struct lb_primitive *lacking = NULL;
    bool *some_call = KEEP(bool, plan->cell_count); /* by group */
    for (const struct plan_cell *cell = plan->cells; cell < plan->cells + plan->cell_count;
         cell++) {
        some_call[cell->group] |=
            !cell->spec.inlined && strcmp(plan->request.compare, "inlining") != 0;
        lacking = inlined_loop_of(cell->spec.lock.primitive) ? lacking : cell->spec.lock.primitive;
    }
    for (struct plan_cell *cell = plan->cells; cell < plan->cells + plan->cell_count; cell++)
        cell->spec.inlined &=
            !lacking && !some_call[cell->group] && !plan->request.of_first_release;
}

bool plan_make(struct plan *plan, const struct request *request, const struct topology *topology,
               struct error *error)
{
    *plan = (struct plan){.request = *request};
    struct axes axes;
    if (!complete_request(&plan->request, error) ||
        !axes_of_request(&axes, &plan->request, topology, error) ||
        !expand(plan, &axes, topology, error) || !check_conditions(plan, error))
        return false;
    unify_dispatch(plan);
    int64_t round_ns = MAX(1, plan_round_ns(plan));
    if (!choose_rounds(plan, round_ns, error))
        return false;
    plan->seed = request_seed(request);
    if (plan->runs * plan->cell_count > MAX_TRIALS)
        return FAIL(error, "%u runs of %s are more than the limit of %d trials", plan->runs,
                    counted(plan->cell_count, "cell"), MAX_TRIALS);
    double days = (double)round_ns * plan->runs / 86400e9;
    if (days > LONGEST_RUN_DAYS)
        return FAIL(error, "the run would take %.0f days, and the limit is %d", days,
                    LONGEST_RUN_DAYS);
    return plan->runs * plan->cell_count <= plan_most_trials(plan) ||
           FAIL(error, "the results could be too large to read back: the limit is %zu MiB",
                MAX_RESULT_FILE_BYTES >> 20);
}

struct words plan_arguments(const struct plan *plan)
{
    struct words arguments = {0};
    for (size_t i = 0; i < plan->request.arguments.count; i++) {
        const char *argument = plan->request.arguments.items[i];
        if (plan->budget_ns == 0 ||
            (strstr(argument, "--budget=") != argument && strstr(argument, "--runs=") != argument))
            words_add(&arguments, argument);
    }
    if (plan->budget_ns > 0)
        words_add(&arguments, keep_format("--budget=%s", format_exact_time(plan->budget_ns)));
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
        .sequential = plan->budget_ns > 0,
        .unfinished = plan->budget_ns > 0,
        .extensions = plan->extensions,
    };
    note_units(&record.units, condition_params);
    for (size_t i = 0; i < plan->cell_count; i++) {
        const struct trial_spec *spec = &plan->cells[i].spec;
        note_units(&record.units, spec->lock.primitive->params);
        note_units(&record.units, spec->workload->params);
        named_set(&record.operations, spec->workload->name, text_value(spec->workload->operation));
        for (const struct term *term = plan->cells[i].source->terms; term && term->name; term++)
            named_set(&record.terms, keep_format("%s.%s", spec->workload->name, term->name),
                      text_value(term->text));
    }
    return record;
}
