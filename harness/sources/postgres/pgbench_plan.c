#include "harness/sources/postgres/pgbench_plan.h"

#include "harness/catalog/params.h"
#include "harness/catalog/stand_ins.h"
#include "harness/support/files.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"
#include "harness/support/quantity.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>

#define WINDOW_NS (300 * NS_PER_MS)
#define WINDOW_NS_PER_CLIENT (10 * NS_PER_MS) /* each has to connect first */
#define LONGEST_WINDOW_NS (600 * NS_PER_S)
#define DEFAULT_BUDGET_NS (60 * NS_PER_S)

static const char *const scripts[] = {"select-only", "tpcb-like", "simple-update", "FILE", NULL};

static const struct lb_param params[] = {
    [PGBENCH_SCRIPT] = {"script", "one of pgbench's own, or the path of a file", LB_PARAM_CHOICE,
                        "select-only", .choices = scripts},
    [PGBENCH_SCALE] = {"scale", "the size of the tables, in 100,000 accounts", LB_PARAM_INTEGER,
                       "1", .minimum = 1, .maximum = 10000},
    [PGBENCH_PROTOCOL] = {"protocol", "how statements are sent", LB_PARAM_CHOICE, "simple",
                          .choices = (const char *const[]){"simple", "extended", "prepared", NULL}},
    [PGBENCH_PGSS] = {"pgss", "pg_stat_statements is not loaded, is on, or tracks planning too",
                      LB_PARAM_CHOICE, "on",
                      .choices = (const char *const[]){"off", "on", "planning", NULL}},
    {.name = NULL},
};

const struct lb_workload pgbench_workload = {
    LB_WORKLOAD_HEADER,
    .name = "pgbench",
    .summary = "real pgbench on a private server; --set also takes the server's own settings",
    .operation = "transaction",
    .params = params,
};

static bool matches_any(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, FNM_CASEFOLD) != 0)
        patterns++;
    return *patterns != NULL;
}

/* Any other word is more likely a slip of the hand than one of the server's settings. */
static bool is_server_setting(const char *name)
{
    return matches_any(name, (const char *const[]){"*_*", "*.*", "autovacuum", "datestyle", "fsync",
                                                   "geqo", "jit", "port", "timezone", NULL});
}

bool pgbench_takes_text(const char *name)
{
    return strcmp(name, "script") == 0 || strcmp(name, "patch") == 0 || is_server_setting(name);
}

static struct words patch_labels(const struct words *patches)
{
    struct words paths = {0};
    for (size_t i = 0; i < patches->count; i++)
        if (strcmp(patches->items[i], NO_PATCH) != 0)
            words_add(&paths, patches->items[i]);
    struct words ends = distinguishing_ends(&paths);
    struct words labels = {0};
    for (size_t i = 0; i < patches->count; i++) {
        size_t position = words_find(&paths, patches->items[i]);
        const char *end = position < paths.count ? ends.items[position] : NO_PATCH;
        words_add(&labels,
                  position < paths.count && strcmp(end, NO_PATCH) == 0 ? "./" NO_PATCH : end);
    }
    return labels;
}

bool pgbench_complete(struct request *request, struct error *error)
{
    struct words patches = request_values(request, "patch");
    bool from_source = request_option(request, "pg-source");
    if (patches.count > 0 && !from_source)
        return FAIL(error, "--patch needs the source to apply it to, as in --pg-source=DIR");
    if (from_source && request_option(request, "pg-config"))
        return FAIL(error, "give either installed servers, with --pg-config, or --pg-source");
    if (request->wait_window_ns != AUTOMATIC && !request->confirms && request->workloads.count == 1)
        return FAIL(error, "pgbench times every transaction, so leave out --wait-window");
    if (request->primitives.count == 0)
        words_add(&request->primitives, native_primitive.name);
    if (request->workers.count == 0)
        words_add(&request->workers, "1x");
    request->default_budget_ns = DEFAULT_BUDGET_NS;
    bool chosen = request_option(request, "compare");
    struct words labels = patch_labels(&patches);
    /* A lone patch, with nothing else to compare, is held against none. */
    if (labels.count == 1 && !chosen && request->primitives.count == 1 &&
        strcmp(labels.items[0], NO_PATCH) != 0)
        labels = WORDS(NO_PATCH, labels.items[0]);
    if (labels.count > 0 && request_axis(request, "patch").count == 0)
        *APPEND(request->settings, request->setting_count) = (struct axis){"patch", labels};
    if (!chosen && request_axis(request, "patch").count > 1)
        request->compare = "patch";
    else if (!chosen && request_axis(request, "server").count > 1)
        request->compare = "server";
    return true;
}

bool pgbench_is_installed(const struct request *request, struct error *error)
{
    return request_option(request, "pg-source") ||
           installations_are_present(request, installation_has_pgbench, error);
}

/* How many earlier arms are this very server. */
static size_t copy_number(const struct plan_cell *cell, const struct request *request)
{
    struct words arms = strcmp(request->compare, "primitive") == 0 ? request->primitives
                        : strcmp(request->compare, "patch") == 0   ? request_axis(request, "patch")
                                                                   : (struct words){0};
    size_t copy = 0;
    for (size_t i = 0; cell->identity.arm < arms.count && i < cell->identity.arm; i++)
        copy += strcmp(arms.items[i], arms.items[cell->identity.arm]) == 0;
    return copy;
}

static bool choose_recipe(struct server_recipe *recipe, const struct plan_cell *cell,
                          const struct request *request, struct error *error)
{
    struct words patches = request_values(request, "patch");
    words_add(&patches, NO_PATCH);
    struct words labels = patch_labels(&patches);
    const char *patch = named_text(&cell->identity.params, "patch", NO_PATCH);
    size_t position = 0;
    if (!name_choose(&labels, "patch", patch, &position, error))
        return FAIL_WITHIN(error, "name patches with --patch");
    recipe->patch = patches.items[position];
    struct words label = {0};
    if (patches.count > 1 || cell->spec.lock.primitive == &native_primitive)
        words_add(&label, patch);
    if (cell->spec.lock.primitive != &native_primitive)
        words_add(&label, recipe->variant);
    recipe->label = words_join(&label, " with ");
    return recipe_check(recipe, error);
}

static bool choose_server(struct pgbench_cell *own, const struct plan_cell *cell,
                          const struct request *request, struct error *error)
{
    const struct lb_primitive *lock = cell->spec.lock.primitive;
    struct server_recipe *recipe = &own->recipe;
    *recipe = (struct server_recipe){
        .source = request_option(request, "pg-source"),
        .variant = lock->name,
        .copy = copy_number(cell, request),
        .label = condition_params[CONDITION_SERVER].choices[server_position(cell)]};
    union lb_value defaults[LB_MAX_PARAMS];
    if (!param_defaults(lock->params, defaults, error))
        return false;
    for (size_t i = 0; i < param_count(lock->params); i++)
        if (defaults[i].integer != cell->spec.lock.values[i].integer)
            return FAIL(error,
                        "a server is built with the default '%s'; to change it, write a --patch",
                        lock->params[i].name);
    if (!recipe->source &&
        (lock != &native_primitive || named_find(&cell->identity.params, "patch")))
        return FAIL(
            error,
            "an installed server has only its own locks; --pg-source=DIR builds one with another");
    own->installation = recipe->source ? NULL : installation_of_cell(cell, request, error);
    if (recipe->source ? !choose_recipe(recipe, cell, request, error)
                       : !own->installation || !installation_has_pgbench(own->installation, error))
        return false;
    if (recipe->copy > 0)
        recipe->label = keep_format("%s #%zu", recipe->label, recipe->copy + 1);
    return true;
}

static bool choose_settings(struct pgbench_cell *own, const struct plan_cell *cell,
                            struct error *error)
{
    static const char *const reserved[] = {"listen_addresses",
                                           "port",
                                           "unix_socket_*",
                                           "data_directory",
                                           "config_file",
                                           "hba_file",
                                           "ident_file",
                                           "external_pid_file",
                                           NULL};
    int64_t mode = cell->spec.workload_values[PGBENCH_PGSS].integer;
    struct words libraries = {0};
    if (mode != PGSS_MODE_OFF)
        words_add(&libraries, "pg_stat_statements");
    if (mode != PGSS_MODE_OFF && own->installation &&
        !installation_has_library(own->installation, "pg_stat_statements"))
        return FAIL(error,
                    "%s lacks pg_stat_statements: install its contrib, or use --set=pgss=off",
                    own->installation->description);
    if (mode == PGSS_MODE_PLANNING)
        words_add(&own->settings, "--pg_stat_statements.track_planning=on");
    for (size_t i = 0; i < cell->identity.params.count; i++) {
        const struct named_value *param = &cell->identity.params.items[i];
        /* The server reads a hyphen in a name as an underscore. */
        if (is_server_setting(param->name) &&
            (matches_any(param->name, reserved) || strchr(param->name, '-')))
            return FAIL(error, "'%s' cannot be set: the server has to stay private and throwaway",
                        param->name);
        if (strcasecmp(param->name, "shared_preload_libraries") == 0)
            words_add(&libraries, value_text(param->value));
        else if (is_server_setting(param->name))
            words_add(&own->settings,
                      keep_format("--%s=%s", param->name, value_text(param->value)));
    }
    words_add(&own->settings,
              keep_format("--shared_preload_libraries=%s", words_join(&libraries, ",")));
    return true;
}

static bool choose_script(struct pgbench_cell *own, const struct plan_cell *cell,
                          struct error *error)
{
    struct words names = words_of(scripts);
    names.count--;
    size_t position = 0;
    struct error unknown;
    own->script = named_text(&cell->identity.params, "script", "");
    own->script_is_file = !name_choose(&names, "script", own->script, &position, &unknown);
    own->script = own->script_is_file ? own->script : names.items[position];
    return !own->script_is_file || access(own->script, R_OK) == 0 ||
           FAIL(error, "cannot read a file '%s', and as a name: %s", own->script, unknown.message);
}

static bool choose_cpus(struct cpu_order *cpus, const char *option, const struct request *request,
                        const struct topology *topology, struct error *error)
{
    const char *list = request_option(request, option);
    const struct topology *chosen = list ? topology_load(list, error) : topology;
    if (!chosen)
        return FAIL_WITHIN(error, "--%s", option);
    *cpus = chosen->orders[PIN_COMPACT];
    return hwloc_bitmap_isincluded(chosen->usable, topology->usable) ||
           FAIL(error, "--%s must lie within --cpus", option);
}

bool pgbench_fit(struct plan_cell *cell, const struct request *request,
                 const struct topology *topology, struct error *error)
{
    struct pgbench_cell *own = KEEP(struct pgbench_cell, 1);
    struct trial_spec *spec = &cell->spec;
    cell->source_data = own;
    double window_ns =
        (double)MAX(WINDOW_NS, WINDOW_NS_PER_CLIENT * spec->workers) * request->window_scale;
    spec->duration_ns =
        request->duration_ns != AUTOMATIC ? request->duration_ns : (int64_t)window_ns;
    spec->warmup_ns = request->warmup_ns != AUTOMATIC ? request->warmup_ns
                                                      : MAX(20 * NS_PER_MS, spec->duration_ns / 15);
    spec->deadline_ns = request->deadline_ns != AUTOMATIC ? request->deadline_ns : 20 * NS_PER_S;
    cell->overhead_ns = 30 * NS_PER_MS + 2 * NS_PER_MS * spec->workers;
    if (spec->duration_ns + spec->warmup_ns > LONGEST_WINDOW_NS)
        return FAIL(error, "pgbench logs every transaction, so a trial is limited to %s",
                    format_exact_time(LONGEST_WINDOW_NS));
    return choose_server(own, cell, request, error) && choose_settings(own, cell, error) &&
           choose_script(own, cell, error) &&
           choose_cpus(&own->server_cpus, "server-cpus", request, topology, error) &&
           choose_cpus(&own->client_cpus, "client-cpus", request, topology, error);
}
