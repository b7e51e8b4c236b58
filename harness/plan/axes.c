#include "harness/plan/axes.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/conditions.h"
#include "harness/catalog/params.h"
#include "harness/catalog/plugins.h"
#include "harness/plan/source.h"
#include "harness/plan/worker_counts.h"
#include "harness/support/files.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"

#include <string.h>

const char *const default_primitives[] = {"ttas-isb", "futex", "lwlock", NULL};
static const char *const default_workloads[] = {"short", NULL};
static const char *const default_workers[] = {"sweep", "4x", NULL};
static const char *const first_release_workers[] = {"1", "1x", "4x", NULL};

static struct words or_default(const struct words *given, const char *const *fallback)
{
    return given->count > 0 ? *given : words_of(fallback);
}

static void add_param_names(struct words *names, const struct lb_param *params)
{
    for (size_t i = 0; i < param_count(params); i++)
        words_add_once(names, params[i].name);
}

static bool collect_param_names(struct words *names, const struct words *primitives,
                                const struct words *workloads, struct error *error)
{
    for (size_t i = 0; i < primitives->count; i++) {
        const struct lb_primitive *primitive = catalog_find_primitive(primitives->items[i], error);
        if (!primitive)
            return false;
        add_param_names(names, primitive->params);
    }
    for (size_t i = 0; i < workloads->count; i++) {
        const struct lb_workload *workload = catalog_find_workload(workloads->items[i], error);
        if (!workload)
            return false;
        add_param_names(names, workload->params);
    }
    add_param_names(names, condition_params);
    return true;
}

/* A name that nothing declares may be one of a source's open-ended settings. */
static void add_text_settings(struct words *known, const struct request *request)
{
    for (const struct source *const *source = request->sources; *source; source++)
        for (size_t i = 0; (*source)->takes_text && i < request->setting_count; i++)
            if (request_uses(request, *source) &&
                (*source)->takes_text(request->settings[i].name) &&
                !catalog_has_param(request->settings[i].name))
                words_add_once(known, request->settings[i].name);
}

bool request_knows(const struct request *request, const char *name)
{
    struct request with_it = *request;
    with_it.settings = &(struct axis){.name = name};
    with_it.setting_count = 1;
    struct words primitives = catalog_expand_primitives(&request->primitives);
    struct words workloads = or_default(&request->workloads, default_workloads);
    workloads = catalog_expand_workloads(&workloads);
    struct words known = {0};
    struct error said_by_the_plan;
    collect_param_names(&known, &primitives, &workloads, &said_by_the_plan);
    add_text_settings(&known, &with_it);
    return words_contain(&known, name);
}

static bool check_setting(const struct words *known, const char *name, struct error *error)
{
    size_t position = 0;
    if (name_choose(known, "parameter", name, &position, error))
        return true;
    struct words owners = catalog_owners_of_param(name);
    if (owners.count > 0)
        error_set(error, "nothing in this run has the parameter '%s', which belongs to %s", name,
                  words_in_prose(&owners, "and"));
    return false;
}

static bool move_compared_last(struct axes *axes, const char *compare, struct words known,
                               struct error *error)
{
    if (strcmp(compare, "workload") == 0)
        return FAIL(error, "--compare: workloads count different operations, so their ratio would "
                           "mean nothing");
    size_t position = 0;
    words_add(&known, "primitive");
    words_add(&known, "workers");
    words_add(&known, "plugin");
    if (!name_choose(&known, "axis", compare, &position, error))
        return FAIL_WITHIN(error, "--compare");
    for (position = 0; position < axes->count; position++)
        if (strcmp(axes->items[position].name, compare) == 0)
            break;
    if (position == axes->count ||
        (axes->items[position].values.count < 2 && strcmp(compare, "primitive") != 0))
        return FAIL(error, "--compare=%s needs two or more values, as in --%s%s=A,B", compare,
                    strcmp(compare, "workers") == 0 ? "" : "set=", compare);
    struct axis compared = axes->items[position];
    for (; position + 1 < axes->count; position++)
        axes->items[position] = axes->items[position + 1];
    axes->items[position] = compared;
    return true;
}

/* Each plugin is an arm. Unless the request names locks, those that all of them define are run. */
static bool add_plugin_axis(struct axes *axes, const struct request *request,
                            struct words *primitives, struct error *error)
{
    const struct words *paths = &request->plugins;
    if (paths->count < 2)
        return FAIL(error,
                    "--compare=plugin needs two or more, as in --plugin=old.so --plugin=new.so");
    const struct plugin *first = plugin_at(paths->items[0]);
    struct words common = {0};
    for (size_t i = 0; first && i < first->primitive_count; i++) {
        size_t having = 0;
        while (having < paths->count &&
               plugin_primitive(plugin_at(paths->items[having]), first->primitives[i]->name))
            having++;
        if (having == paths->count)
            words_add(&common, first->primitives[i]->name);
    }
    if (request->primitives.count == 0 && common.count > 0)
        *primitives = common;
    *APPEND(axes->items, axes->count) = (struct axis){"plugin", distinguishing_ends(paths)};
    return true;
}

bool axes_of_request(struct axes *axes, const struct request *request,
                     const struct topology *topology, struct error *error)
{
    struct words primitives = or_default(&request->primitives, default_primitives);
    struct words workloads = or_default(&request->workloads, default_workloads);
    struct words isolations = request_axis(request, "isolation");
    bool in_threads = isolations.count == 1 && strcmp(isolations.items[0], "thread") == 0;
    struct words workers = or_default(
        &request->workers, request->of_first_release ? first_release_workers : default_workers);
    primitives = (request->of_first_release ? catalog_expand_as_first_released
                  : in_threads              ? catalog_expand_for_threads
                                            : catalog_expand_primitives)(&primitives);
    workloads = catalog_expand_workloads(&workloads);
    struct words known = {0};
    *axes = (struct axes){0};
    bool of_plugins = strcmp(request->compare, "plugin") == 0;
    if (of_plugins && !add_plugin_axis(axes, request, &primitives, error))
        return false;
    if (!collect_param_names(&known, &primitives, &workloads, error))
        return false;

    add_text_settings(&known, request);

    *APPEND(axes->items, axes->count) = (struct axis){"workload", workloads};
    for (size_t i = 0; i < request->setting_count; i++) {
        if (!check_setting(&known, request->settings[i].name, error))
            return false;
        *APPEND(axes->items, axes->count) = request->settings[i];
    }
    *APPEND(axes->items, axes->count) = (struct axis){"workers", worker_counts(&workers, topology)};
    *APPEND(axes->items, axes->count) = (struct axis){"primitive", primitives};
    return move_compared_last(axes, request->compare, known, error);
}
