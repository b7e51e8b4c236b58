#include "harness/plan/request.h"

#include "harness/catalog/conditions.h"
#include "harness/catalog/params.h"
#include "harness/support/files.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"
#include "harness/support/quantity.h"

#include <string.h>
#include <sys/param.h>

#define SHORTEST_WINDOW_NS (100 * NS_PER_US)
#define LONGEST_PHASE_NS (3600 * NS_PER_S)

enum option {
    OPTION_PRIMITIVE,
    OPTION_WORKLOAD,
    OPTION_WORKERS,
    OPTION_SET,
    OPTION_COMPARE,
    OPTION_METRIC,
    OPTION_MARGIN,
    OPTION_DURATION,
    OPTION_WARMUP,
    OPTION_WAIT_WINDOW,
    OPTION_DEADLINE,
    OPTION_RUNS,
    OPTION_SEED,
    OPTION_CPUS,
    OPTION_WINDOW_SCALE,
    OPTION_PG_CONFIG,
    OPTION_BUDGET,
    OPTION_PLUGIN,
    OPTION_CFLAGS,
    OPTION_COMMAND,
    /* The rest are only kept among the arguments, for the sources that take them. */
    OPTION_FOR_SOURCE,
};

static const char *const option_names[] = {
    "primitive",    "workload",
    "workers",      "set",
    "compare",      "metric",
    "margin",       "duration",
    "warmup",       "wait-window",
    "deadline",     "runs",
    "seed",         "cpus",
    "window-scale", "pg-config",
    "budget",       "plugin",
    "cflags",       "command",
    "score",        "lower-is-better",
    "prepare",      "pg-source",
    "patch",        "server-cpus",
    "client-cpus",  NULL,
};

struct request request_empty(const struct source *const *sources)
{
    return (struct request){
        .sources = sources,
        .compare = "primitive",
        .metric = &metrics[0],
        .margin = 0.02,
        .duration_ns = AUTOMATIC,
        .window_scale = 1,
        .warmup_ns = AUTOMATIC,
        .wait_window_ns = AUTOMATIC,
        .deadline_ns = AUTOMATIC,
        .runs = AUTOMATIC,
        .budget_ns = AUTOMATIC,
        .default_budget_ns = 5 * NS_PER_S,
        .fewest_rounds = 1,
        .seed = AUTOMATIC,
    };
}

struct words request_option_names(void)
{
    struct words names = words_of(option_names);
    for (enum condition which = 0; which < CONDITION_COUNT; which++)
        words_add(&names, condition_params[which].name);
    return names;
}

struct words request_axis(const struct request *request, const char *name)
{
    for (size_t i = 0; i < request->setting_count; i++)
        if (strcmp(request->settings[i].name, name) == 0)
            return request->settings[i].values;
    return strcmp(name, "workload") == 0 ? request->workloads : (struct words){0};
}

struct words request_values(const struct request *request, const char *name)
{
    struct words values = {0};
    struct error refused_before;
    const char *start = keep_format("--%s=", name);
    for (size_t i = 0; i < request->arguments.count; i++)
        if (strncmp(request->arguments.items[i], start, strlen(start)) == 0)
            words_split(&values, request->arguments.items[i] + strlen(start), &refused_before);
    return values;
}

const char *request_option(const struct request *request, const char *name)
{
    const char *start = keep_format("--%s=", name);
    for (size_t i = request->arguments.count; i-- > 0;)
        if (strncmp(request->arguments.items[i], start, strlen(start)) == 0)
            return request->arguments.items[i] + strlen(start);
    return NULL;
}

const char *argument_subject(const char *argument)
{
    const char *name = argument + strlen(strstr(argument, "--set=") == argument ? "--set=" : "--");
    return trim(keep_format("%.*s", (int)strcspn(name, "="), name));
}

static void detach(struct words *words)
{
    struct words shared = *words;
    *words = (struct words){0};
    words_add_all(words, &shared);
}

void request_detach(struct request *request)
{
    const struct request shared = *request;
    detach(&request->primitives);
    detach(&request->workers);
    detach(&request->arguments);
    request->settings = NULL;
    request->setting_count = 0;
    for (size_t i = 0; i < shared.setting_count; i++)
        *APPEND(request->settings, request->setting_count) = shared.settings[i];
}

uint64_t request_seed(const struct request *request)
{
    uint64_t state = (uint64_t)lb_now_ns();
    return request->seed == AUTOMATIC ? lb_random(&state) % 1000000000 : (uint64_t)request->seed;
}

static bool parse_margin(const char *text, double *margin, struct error *error)
{
    return parse_real(text, 0, 0.5, margin, error) ||
           FAIL_WITHIN(error, "give a share up to a half, such as 2%% or 0.02");
}

static bool add_values(struct request *request, const char *name, const char *list,
                       struct error *error)
{
    for (size_t i = 0; i < request->setting_count; i++)
        if (strcmp(request->settings[i].name, name) == 0)
            return words_split(&request->settings[i].values, list, error);
    struct axis *setting = APPEND(request->settings, request->setting_count);
    setting->name = keep_text(name);
    return words_split(&setting->values, list, error);
}

static bool add_setting(struct request *request, const char *text, struct error *error)
{
    char *list = keep_text(text);
    const char *name = trim(strsep(&list, "="));
    if (!list || !*name)
        return FAIL(error, "'%s' is not of the form NAME=VALUE,VALUE", text);
    return add_values(request, name, list, error);
}

/* Several installations make an axis, unless an earlier option has chosen among them. */
static bool add_servers(struct request *request, const char *list, struct error *error)
{
    const struct lb_param *server = &condition_params[CONDITION_SERVER];
    struct words added = {0};
    if (!words_split(&added, list, error))
        return false;
    size_t count = request_values(request, "pg-config").count;
    size_t before = count - added.count;
    if (count > MAX_SERVERS)
        return FAIL(error, "more than the limit of %d installations", MAX_SERVERS);
    bool ok = true;
    for (size_t i = 0; i < request->setting_count; i++)
        if (before < 2 && strcmp(request->settings[i].name, server->name) == 0)
            return true;
    for (size_t i = before > 1 ? before : 0; ok && count > 1 && i < count; i++)
        ok = add_values(request, server->name, server->choices[i], error);
    return ok;
}

static bool apply(struct request *request, enum option option, const char *text,
                  struct error *error)
{
    switch (option) {
    case OPTION_PRIMITIVE:
        return words_split(&request->primitives, text, error);
    case OPTION_WORKLOAD:
        return words_split(&request->workloads, text, error);
    case OPTION_WORKERS:
        return words_split(&request->workers, text, error);
    case OPTION_SET:
        return add_setting(request, text, error);
    case OPTION_COMPARE:
        request->compare = keep_text(text);
        return true;
    case OPTION_METRIC:
        request->metric = metric_find(text, error);
        return request->metric != NULL;
    case OPTION_MARGIN:
        return parse_margin(text, &request->margin, error);
    case OPTION_DURATION:
        return parse_time(text, SHORTEST_WINDOW_NS, LONGEST_PHASE_NS, &request->duration_ns, error);
    case OPTION_PG_CONFIG:
        return add_servers(request, text, error);
    case OPTION_WINDOW_SCALE:
        return parse_real(text, 0.004, 1000, &request->window_scale, error);
    case OPTION_WARMUP:
        return parse_time(text, 0, LONGEST_PHASE_NS, &request->warmup_ns, error);
    case OPTION_WAIT_WINDOW:
        return parse_time(text, 0, LONGEST_PHASE_NS, &request->wait_window_ns, error);
    case OPTION_DEADLINE:
        return parse_time(text, NS_PER_MS, LONGEST_PHASE_NS, &request->deadline_ns, error);
    case OPTION_RUNS:
        return parse_integer(text, 1, MAX_RUNS, &request->runs, error);
    case OPTION_BUDGET:
        return parse_time(text, NS_PER_MS, LONGEST_BUDGET_NS, &request->budget_ns, error);
    case OPTION_PLUGIN:
        words_add(&request->plugins, keep_text(text));
        return true;
    case OPTION_SEED:
        return parse_integer(text, 0, INT64_MAX, &request->seed, error);
    case OPTION_CPUS:
        request->cpus = keep_text(text);
        return true;
    case OPTION_COMMAND:
        words_add_once(&request->workloads, "command");
        words_add(&request->command, keep_text(text));
        return true;
    case OPTION_CFLAGS:
    case OPTION_FOR_SOURCE:
        return true;
    }
    return false;
}

bool request_set(struct request *request, const char *name, const char *text, struct error *error)
{
    /* So that the recorded command works from any folder. */
    if (strcmp(name, "plugin") == 0 || strcmp(name, "pg-source") == 0)
        text = absolute_path(text);
    if (strcmp(name, "patch") == 0) {
        struct words paths = {0};
        if (!words_split(&paths, text, error))
            return FAIL_WITHIN(error, "--patch");
        for (size_t i = 0; i < paths.count; i++)
            if (strcasecmp(paths.items[i], "none") == 0)
                paths.items[i] = "none";
            else if (!strchr(absolute_path(paths.items[i]), ','))
                paths.items[i] = absolute_path(paths.items[i]);
        text = words_join(&paths, ",");
    }
    words_add(&request->arguments, keep_format("--%s=%s", name, text));
    if (param_find(condition_params, name))
        return add_values(request, name, text, error) || FAIL_WITHIN(error, "--%s", name);
    struct words names = words_of(option_names);
    size_t option = 0;
    if (!name_choose(&names, "option", name, &option, error))
        return false;
    return apply(request, (enum option)MIN(option, OPTION_FOR_SOURCE), text, error) ||
           FAIL_WITHIN(error, "--%s", name);
}

bool request_replay(struct request *request, const struct words *arguments, struct error *error)
{
    for (size_t i = 0; i < arguments->count; i++) {
        char *text = keep_text(arguments->items[i]);
        const char *name = strsep(&text, "=");
        if (!text || strncmp(name, "--", 2) != 0)
            return FAIL(error, "'%s' is not of the form --name=value", arguments->items[i]);
        if (!request_set(request, name + 2, text, error))
            return false;
    }
    return true;
}
