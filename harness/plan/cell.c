#include "harness/plan/cell.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/params.h"
#include "harness/catalog/plugins.h"
#include "harness/plan/source.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

static const char *value_on(const struct point *point, const char *axis)
{
    for (size_t i = 0; i < point->axes->count; i++)
        if (strcmp(point->axes->items[i].name, axis) == 0)
            return point->axes->items[i].values.items[point->positions[i]];
    return NULL;
}

bool parse_workers(const char *text, uint32_t usable_cpus, uint32_t *workers, struct error *error)
{
    size_t length = strlen(text);
    int64_t count = 0;
    if (strchr("xX", text[length - 1])) {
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

/* Overrides the defaults, and records those in `always_named` and any other that is set. */
static bool apply_settings(const struct point *point, const struct lb_param *params,
                           union lb_value *values, unsigned settable, unsigned always_named,
                           struct named_values *record, struct error *error)
{
    for (size_t i = 0; i < param_count(params); i++) {
        const char *text = value_on(point, params[i].name);
        if (!(settable & 1U << i))
            continue;
        if (text && !param_parse(&params[i], text, &values[i], error))
            return false;
        if (text || always_named & 1U << i)
            named_set(record, params[i].name, param_value(&params[i], values[i]));
    }
    return true;
}

static const struct source *source_at(const struct point *point, const struct source *const *source)
{
    while ((*source)->axis && !source_runs(*source, value_on(point, (*source)->axis)))
        source++;
    return *source;
}

static bool apply_workload_settings(struct plan_cell *cell, const struct point *point,
                                    struct error *error)
{
    const struct lb_param *params = cell->spec.workload->params;
    bool (*takes_text)(const char *name) = cell->source->takes_text;
    struct named_values *record = &cell->identity.params;
    unsigned typed = ~0U;
    unsigned always_named = ~0U;
    for (size_t i = 0; i < param_count(params); i++) {
        if (takes_text && takes_text(params[i].name)) {
            typed &= ~(1U << i);
            named_set(record, params[i].name, text_value(params[i].default_text));
        }
        /* Saved runs that lack it must still match new ones. */
        if (strcmp(params[i].name, "literals") == 0 && strcmp(cell->identity.workload, "pgss") == 0)
            always_named &= ~(1U << i);
    }
    for (size_t i = 0; takes_text && i < point->axes->count; i++) {
        const char *name = point->axes->items[i].name;
        if (takes_text(name) && (param_find(params, name) || !catalog_has_param(name)))
            named_set(record, name, text_value(value_on(point, name)));
    }
    return apply_settings(point, params, cell->spec.workload_values, typed, always_named, record,
                          error);
}

static bool choose_lock(struct lock_choice *choice, const struct plugin *plugin, const char *name,
                        struct error *error)
{
    choice->primitive = plugin_primitive(plugin, name) ?: catalog_find_primitive(name, error);
    return choice->primitive && param_defaults(choice->primitive->params, choice->values, error);
}

static bool choose_defaults(struct trial_spec *spec, const struct point *point,
                            const struct plugin *plugin, struct error *error)
{
    const struct lb_workload *workload =
        plugin_workload(plugin, value_on(point, "workload"))
            ?: catalog_find_workload(value_on(point, "workload"), error);
    if (!workload || !choose_lock(&spec->lock, plugin, value_on(point, "primitive"), error) ||
        (workload->outer_primitive &&
         !choose_lock(&spec->outer, plugin, workload->outer_primitive, error)) ||
        !param_defaults(workload->params, spec->workload_values, error) ||
        !param_defaults(condition_params, spec->conditions, error))
        return false;
    spec->workload = workload;
    spec->conditions[CONDITION_THINK].integer = workload->default_think_ns;
    return true;
}

bool cell_at(struct plan_cell *cell, const struct point *point, const struct request *request,
             uint32_t usable_cpus, struct error *error)
{
    *cell = (struct plan_cell){.source = source_at(point, request->sources)};
    struct trial_spec *spec = &cell->spec;
    size_t compared = point->axes->count - 1;
    const char *plugin_name =
        strcmp(request->compare, "plugin") == 0 ? value_on(point, "plugin") : NULL;
    const struct plugin *plugin =
        plugin_name ? plugin_at(request->plugins.items[point->positions[compared]]) : NULL;
    if (!choose_defaults(spec, point, plugin, error) ||
        !parse_workers(value_on(point, "workers"), usable_cpus, &spec->workers, error))
        return false;

    const struct lb_primitive *primitive = spec->lock.primitive;
    struct cell_identity *identity = &cell->identity;
    *identity = (struct cell_identity){.part = request->part ?: "",
                                       .primitive = primitive->name,
                                       .workload = spec->workload->name,
                                       .workers = spec->workers};
    if (!apply_workload_settings(cell, point, error) ||
        !apply_settings(point, condition_params, spec->conditions, cell->source->conditions,
                        CONDITION_BIT(CONDITION_HOLD) | CONDITION_BIT(CONDITION_THINK),
                        &identity->params, error) ||
        !apply_settings(point, primitive->params, spec->lock.values, ~0U, ~0U,
                        &identity->primitive_params, error))
        return false;
    if (plugin_name && !plugin_primitive(plugin, primitive->name) &&
        !plugin_workload(plugin, spec->workload->name))
        return FAIL(
            error,
            "--compare=plugin: %s defines neither %s nor %s, so there is nothing of it to compare",
            plugin_name, primitive->name, spec->workload->name);
    if (plugin_name)
        named_set(&identity->params, "plugin", text_value(plugin_name));
    if (identity_axis_value(identity, point->axes->items[compared].name).kind != VALUE_UNKNOWN)
        identity->arm = (uint32_t)point->positions[compared];
    return true;
}

bool cell_replace_lock(struct plan_cell *cell, const struct lb_primitive *primitive,
                       struct error *error)
{
    cell->spec.lock.primitive = primitive;
    cell->identity.primitive = primitive->name;
    return param_defaults(primitive->params, cell->spec.lock.values, error) &&
           apply_settings(&(struct point){.axes = &(struct axes){0}}, primitive->params,
                          cell->spec.lock.values, ~0U, ~0U, &cell->identity.primitive_params,
                          error);
}

int64_t cell_phases_ns(const struct plan_cell *cell)
{
    return cell->spec.warmup_ns + cell->spec.wait_window_ns + cell->spec.duration_ns;
}

int64_t cell_estimated_ns(const struct plan_cell *cell)
{
    return cell_phases_ns(cell) + cell->overhead_ns;
}

const char *cell_description(const struct plan_cell *cell)
{
    const char *member = "worker";
    for (const struct term *term = cell->source->terms; term && term->name; term++)
        member = strcmp(term->name, "member") == 0 ? term->text : member;
    return keep_format("%s on %s with %s", cell->spec.lock.primitive->name,
                       cell->spec.workload->name, counted(cell->spec.workers, member));
}
