#include "harness/plan/cell.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/params.h"
#include "harness/host/mapping.h"
#include "harness/sources/postgres/installation.h"
#include "harness/sources/workers/member/arena.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/postgres.h"
#include "primitives/table.h"
#include "workloads/table.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define DEFAULT_WINDOW_NS (25 * NS_PER_MS)
/* About the longest that the scheduler lets a busy process keep a wanted CPU. */
#define TIME_SLICE_NS (4 * NS_PER_MS)
/* Twice the longest sleep of PostgreSQL's spinlock. */
#define DEFAULT_DEADLINE_NS (2 * NS_PER_S)

enum { FEWEST_OPERATIONS_IN_WINDOW = 20 };

static const char *value_on(const struct point *point, const char *axis)
{
    for (size_t i = 0; i < point->axes->count; i++)
        if (strcmp(point->axes->items[i].name, axis) == 0)
            return point->axes->items[i].values.items[point->positions[i]];
    return NULL;
}

static bool parse_workers(const char *text, uint32_t usable_cpus, uint32_t *workers,
                          struct error *error)
{
    size_t length = strlen(text);
    int64_t count = 0;
    if (text[length - 1] == 'x') {
        double per_cpu = 0;
        if (!parse_real(keep_format("%.*s", (int)length - 1, text), 0.001, MAX_WORKERS, &per_cpu,
                        error))
            return FAIL_WITHIN(error, "--workers=%s", text);
        count = MAX(1, llround(per_cpu * usable_cpus));
        if (count > MAX_WORKERS)
            return FAIL(error, "--workers: %s is more than the limit of %d", text, MAX_WORKERS);
    } else if (!parse_integer(text, 1, MAX_WORKERS, &count, error)) {
        return FAIL_WITHIN(error, "--workers");
    }
    *workers = (uint32_t)count;
    return true;
}

/* Overrides the defaults, and records the first `always_named` values and any other that is set. */
static bool apply_settings(const struct point *point, const struct lb_param *params,
                           union lb_value *values, size_t always_named, json_t *record,
                           struct error *error)
{
    for (size_t i = 0; i < param_count(params); i++) {
        const char *text = value_on(point, params[i].name);
        if (text && !param_parse(&params[i], text, &values[i], error))
            return false;
        if (text || i < always_named)
            json_object_set_new(record, params[i].name, param_to_json(&params[i], values[i]));
    }
    return true;
}

static bool choose_lock(struct lock_choice *choice, const char *name, struct error *error)
{
    choice->primitive = catalog_find_primitive(name, error);
    return choice->primitive && param_defaults(choice->primitive->params, choice->values, error);
}

static bool choose_defaults(struct trial_spec *spec, const struct point *point, struct error *error)
{
    const struct lb_workload *workload = catalog_find_workload(value_on(point, "workload"), error);
    if (!workload || !choose_lock(&spec->lock, value_on(point, "primitive"), error) ||
        (workload->outer_primitive &&
         !choose_lock(&spec->outer, workload->outer_primitive, error)) ||
        !param_defaults(workload->params, spec->workload_values, error) ||
        !param_defaults(condition_params, spec->conditions, error))
        return false;
    spec->workload = workload;
    spec->conditions[CONDITION_THINK].integer = workload->default_think_ns;
    return true;
}

bool cell_at(struct plan_cell *cell, const struct point *point, uint32_t usable_cpus,
             struct error *error)
{
    *cell = (struct plan_cell){0};
    struct trial_spec *spec = &cell->spec;
    if (!choose_defaults(spec, point, error) ||
        !parse_workers(value_on(point, "workers"), usable_cpus, &spec->workers, error))
        return false;
    const struct lb_primitive *primitive = spec->lock.primitive;
    cell->identity = keep_json(json_pack("{si ss ss si s{} s{}}", "arm", 0, "primitive",
                                         primitive->name, "workload", spec->workload->name,
                                         "workers", spec->workers, "params", "primitive_params"));
    json_t *params = json_object_get(cell->identity, "params");
    json_t *primitive_params = json_object_get(cell->identity, "primitive_params");
    if (!apply_settings(point, spec->workload->params, spec->workload_values, LB_MAX_PARAMS, params,
                        error) ||
        !apply_settings(point, condition_params, spec->conditions, CONDITION_THINK + 1, params,
                        error) ||
        !apply_settings(point, primitive->params, spec->lock.values, LB_MAX_PARAMS,
                        primitive_params, error))
        return false;
    if (spec->conditions[CONDITION_ISOLATION].integer != ISOLATION_BACKEND)
        json_object_del(params, condition_params[CONDITION_SERVER].name);
    size_t compared = point->axes->count - 1;
    if (cell_axis_value(cell->identity, point->axes->items[compared].name))
        put_number(cell->identity, "arm", (double)point->positions[compared]);
    return true;
}

static int64_t or_automatic(int64_t asked_ns, int64_t automatic_ns)
{
    return asked_ns == AUTOMATIC ? automatic_ns : asked_ns;
}

static int64_t mean_hold_ns(const union lb_value *conditions)
{
    bool stalls = conditions[CONDITION_DISTURB].integer >= DISTURB_STALL;
    double stall_ns =
        (double)conditions[CONDITION_STALL].integer * conditions[CONDITION_DISTURB_CHANCE].real;
    return conditions[CONDITION_HOLD].integer + (stalls ? (int64_t)stall_ns : 0);
}

/* With more members than CPUs, a window must be long enough for each to get its turns. */
static void choose_phases(struct plan_cell *cell, const struct request *request, size_t cpus)
{
    struct trial_spec *spec = &cell->spec;
    size_t runnable = cell->members + (size_t)spec->conditions[CONDITION_COMPETITORS].integer;
    int64_t turn_ns = TIME_SLICE_NS * (int64_t)howmany(runnable, MIN(cpus, cell->members));
    int64_t hold_ns = mean_hold_ns(spec->conditions);
    int64_t think_ns = spec->conditions[CONDITION_THINK].integer;
    double rate = spec->conditions[CONDITION_RATE].real;
    int64_t operation_ns = MAX(hold_ns + think_ns, rate > 0 ? (int64_t)(1e9 / rate) : 0);
    int64_t window_ns =
        MAX(MAX(DEFAULT_WINDOW_NS, 3 * turn_ns), FEWEST_OPERATIONS_IN_WINDOW * operation_ns);
    spec->duration_ns =
        or_automatic(request->duration_ns, (int64_t)((double)window_ns * request->window_scale));
    spec->warmup_ns = or_automatic(request->warmup_ns, spec->duration_ns / 5);
    spec->wait_window_ns = or_automatic(
        request->wait_window_ns, spec->duration_ns / (request->metric == METRIC_P99 ? 1 : 5));
    spec->deadline_ns =
        or_automatic(request->deadline_ns,
                     DEFAULT_DEADLINE_NS + 4 * (hold_ns + think_ns) * (int64_t)cell->members);
}

static const char *objection_to_pages(const struct arena *arena)
{
    enum page_kind kind = (enum page_kind)arena->spec->conditions[CONDITION_PAGES].integer;
    struct mapping mapping;
    struct error cause;
    if (kind == PAGES_SMALL)
        return NULL;
    if (!mapping_create(&mapping, arena->bytes, kind, &cause))
        return keep_text(cause.message);
    mapping_destroy(&mapping);
    return NULL;
}

static const char *objection(const struct arena *arena, const struct request *request)
{
    const struct trial_spec *spec = arena->spec;
    double rate = spec->conditions[CONDITION_RATE].real;
    size_t memory_limit = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 2;
    if (rate > 0 && rate < 1)
        return "--rate must be 0 or at least 1";
    if (rate > 0 && spec->workload->interdependent)
        return "its workers wait for one another, so arrivals cannot be planned with --rate";
    if (rate > 0 && request->metric == METRIC_CPU)
        return "with --rate, CPU time goes on waiting for arrivals, so --metric=cpu means nothing";
    if (request->metric == METRIC_P99 && request->wait_window_ns == 0 && rate == 0)
        return "--metric=p99 needs a wait window";
    if (arena->bytes > memory_limit)
        return keep_format("it needs %zu MiB of shared memory, and the limit is half of this "
                           "host's memory, %zu MiB",
                           arena->bytes >> 20, memory_limit >> 20);
    const char *refusal = spec->workload->refuse ? spec->workload->refuse(&arena->trial) : NULL;
    return refusal ? refusal : objection_to_pages(arena);
}

static bool is_built_in(const struct trial_spec *spec)
{
    const struct lb_primitive *const *primitive = builtin_primitives;
    while (*primitive && *primitive != spec->lock.primitive)
        primitive++;
    const struct lb_workload *const *workload = builtin_workloads;
    while (*workload && *workload != spec->workload)
        workload++;
    return *primitive && *workload;
}

static bool choose_server(struct trial_spec *spec, const struct request *request,
                          struct error *error)
{
    const struct words *pg_configs = &request->pg_configs;
    size_t position = (size_t)spec->conditions[CONDITION_SERVER].integer;
    if (spec->conditions[CONDITION_ISOLATION].integer != ISOLATION_BACKEND) {
        if (is_postgres_lock(spec->lock.primitive->name))
            return FAIL(error, POSTGRES_LOCK_OBSTACLE);
        return pg_configs->count == 0 || request_uses_backends(request) ||
               FAIL(error, "--pg-config goes with --isolation=backend");
    }
    if (!is_built_in(spec))
        return FAIL(error, "backends have only the built-in locks and workloads, and no plugins");
    if (spec->conditions[CONDITION_PAGES].integer == PAGES_HUGE)
        return FAIL(error, "backends cannot be given explicit huge pages");
    if (position >= MAX(pg_configs->count, 1))
        return FAIL(error, "that server needs %zu installations in --pg-config", position + 1);
    spec->server = installation_find(pg_configs->count ? pg_configs->items[position] : NULL, error);
    return spec->server != NULL;
}

bool cell_fit(struct plan_cell *cell, const struct request *request,
              const struct topology *topology, struct error *error)
{
    if (!choose_server(&cell->spec, request, error))
        return FAIL_WITHIN(error, "cannot run %s", cell_description(cell));
    struct arena arena;
    arena_lay_out(&arena, &cell->spec, NULL);
    const char *reason = objection(&arena, request);
    if (reason)
        return FAIL(error, "cannot run %s: %s", cell_description(cell), reason);
    cell->members = arena.members;
    choose_phases(cell, request,
                  topology->orders[cell->spec.conditions[CONDITION_PIN].integer].count);
    return true;
}

int64_t cell_estimated_ns(const struct plan_cell *cell)
{
    const struct trial_spec *spec = &cell->spec;
    int64_t overhead_ns = spec->server ? 2 * NS_PER_MS * (cell->members + 4)
                                       : NS_PER_MS + 400 * NS_PER_US * cell->members;
    return spec->warmup_ns + spec->wait_window_ns + spec->duration_ns + overhead_ns;
}

const char *cell_description(const struct plan_cell *cell)
{
    return keep_format("%s on %s with %s", cell->spec.lock.primitive->name,
                       cell->spec.workload->name, counted(cell->spec.workers, "worker"));
}
