#include "harness/sources/command/command.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/plugins.h"
#include "harness/catalog/stand_ins.h"
#include "harness/host/cpu_time.h"
#include "harness/host/line_transfer.h"
#include "harness/sources/command/launch.h"
#include "harness/sources/command/score.h"
#include "harness/support/files.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define DEFAULT_BUDGET_NS (30 * NS_PER_S)
/* Once the baseline's time is known, a trial that takes so many times as long has hung. */
enum { HUNG_FACTOR = 30, FEWEST_DEFAULT_ROUNDS = 5 };
#define SHORTEST_DEADLINE_NS (10 * NS_PER_S)

static const struct lb_workload command_workload = {
    LB_WORKLOAD_HEADER,
    .name = "command",
    .summary = "your own program, given after --",
    .operation = "run",
};

struct commands {
    const struct topology *topology;
    int64_t *baseline_ns; /* the longest so far, by group */
};

static const char *why_it_cannot_serve(const struct lb_primitive *primitive)
{
    if (primitive == &native_primitive)
        return NULL;
    if (primitive->capabilities & LB_NO_EXCLUSION)
        return "it does not lock, so the program would break";
    return primitive_unavailable(primitive)
               ?: primitive->capabilities & LB_TRY
                  ? NULL
                  : "it has no try operation, which a program's trylock and timed locks need";
}

static struct words locks_of(const struct request *request)
{
    if (request->primitives.count == 0)
        return strcmp(request->compare, "plugin") == 0 ? request->primitives
                                                       : WORDS("native", "futex-spin", "spin-park");
    if (!words_contain(&request->primitives, "all"))
        return request->primitives;
    struct words every = catalog_expand_for_threads(&request->primitives);
    struct words serving =
        strcmp(request->primitives.items[0], "all") == 0 && !words_contain(&every, "native")
            ? WORDS("native")
            : (struct words){0};
    struct error said_later;
    for (size_t i = 0; i < every.count; i++)
        if (words_contain(&request->primitives, every.items[i]) ||
            !why_it_cannot_serve(catalog_find_primitive(every.items[i], &said_later)))
            words_add(&serving, every.items[i]);
    return serving;
}

static bool complete(struct request *request, struct error *error)
{
    static const char *const of_windows[] = {"duration", "warmup", "wait-window", "window-scale"};
    for (size_t i = 0; i < COUNT_OF(of_windows); i++)
        if (request_option(request, of_windows[i]))
            return FAIL(error, "a command runs to its end, so --%s does not apply", of_windows[i]);
    if (request->workloads.count > 1)
        return FAIL(error, "a command is the workload, so leave out --workload");
    const char *score = request_option(request, "score");
    bool lower = request_option(request, "lower-is-better");
    if (lower && !score)
        return FAIL(error, "--lower-is-better goes with --score");
    if (score && (!request_option(request, "metric") || request->metric->needs_score))
        request->metric = lower                          ? LOWER_SCORE
                          : request->metric->needs_score ? request->metric
                                                         : HIGHER_SCORE;
    if (request->metric->needs_waits)
        return FAIL(error, "a command is judged by its wall time, by --metric=cpu or by --score");
    if (!command_has_placeholder(request) && request->workers.count > 0)
        return FAIL(error,
                    "--workers needs " WORKERS_PLACEHOLDER " in one of the command's arguments");
    if (!command_has_placeholder(request))
        words_add(&request->workers, "1");
    request->primitives = locks_of(request);
    request->default_budget_ns = DEFAULT_BUDGET_NS;
    request->fewest_rounds = request->budget_ns == AUTOMATIC ? FEWEST_DEFAULT_ROUNDS : 1;
    bool preloaded =
        request->primitives.count != 1 || strcmp(request->primitives.items[0], "native") != 0;
    return command_check(request, preloaded, error) && (!score || score_check(score, error));
}

static bool fit(struct plan_cell *cell, const struct request *request,
                const struct topology *topology, struct error *error)
{
    (void)topology;
    struct request *kept = KEEP(struct request, 1);
    *kept = *request;
    cell->source_data = kept;
    cell->overhead_ns = 20 * NS_PER_MS; /* only the first trial can tell */
    const char *obstacle = why_it_cannot_serve(cell->spec.lock.primitive);
    return !obstacle || FAIL(error, "%s", obstacle);
}

static bool name_lock(struct preload *preload, const struct lock_choice *lock, struct error *error)
{
    const struct plugin *plugin = plugin_defining(lock->primitive);
    if (!preload_open(preload, &replacer_library, sizeof(struct replacement_control),
                      !plugin         ? NULL
                      : plugin->build ? plugin->build->binary
                                      : plugin->path,
                      error))
        return false;
    struct replacement_control *control = (struct replacement_control *)preload->control;
    snprintf(control->primitive, sizeof control->primitive, "%s", lock->primitive->name);
    control->in_plugin = plugin != NULL;
    memcpy(control->params, lock->values, sizeof control->params);
    return true;
}

static void add_counts(struct trial_result *result, const struct replacement_control *control)
{
    double *tallies = result->tallies;
    tallies[TALLY_CONTENDED] = tallies[TALLY_NATIVE_ACQUISITIONS] = 0;
    for (uint32_t i = 0; i < MIN(control->common.slots_taken, COUNT_SLOTS); i++) {
        tallies[TALLY_REPLACED_ACQUISITIONS] += (double)control->counts[i].replaced;
        tallies[TALLY_CONTENDED] += (double)control->counts[i].contended;
        tallies[TALLY_NATIVE_ACQUISITIONS] += (double)control->counts[i].left_native;
    }
    tallies[TALLY_ACQUISITIONS] = tallies[TALLY_REPLACED_ACQUISITIONS];
}

static void conclude(const struct launch *launch, struct trial_result *result)
{
    const struct program_usage *usage = &launch->program.usage;
    const char *pattern = request_option(launch->request, "score");
    struct error no_score;
    if (launch->failure ||
        (pattern && !score_find(pattern, launch->program.output, &result->score, &no_score))) {
        trial_result_note(result, TRIAL_CRASHED, launch->failure ?: no_score.message);
        return;
    }
    double *tallies = result->tallies;
    tallies[TALLY_OPERATIONS] = tallies[TALLY_SAMPLED_OPERATIONS] = 1;
    tallies[TALLY_SECONDS] = (double)(usage->ended_ns - usage->started_ns) / 1e9;
    tallies[TALLY_CPU_NS] = tallies[TALLY_OWN_BUSY_NS] =
        (double)(usage->user_ns + usage->system_ns);
    tallies[TALLY_CONTEXT_SWITCHES] = (double)usage->context_switches;
    tallies[TALLY_REPLACED_ACQUISITIONS] = 0;
    if (launch->preload)
        add_counts(result, (const struct replacement_control *)launch->preload->control);
}

static bool measure(struct launch *launch, struct trial_result *result, struct error *error)
{
    hwloc_const_cpuset_t cpus = launch->topology->usable;
    result->cpus = cpu_set_text(cpus);
    result->transfer_before_ns = line_transfer_ns(cpus);
    struct cpu_time before = cpu_time_read(cpus);
    if (!launch_run(launch, error))
        return false;
    struct cpu_time after = cpu_time_read(cpus);
    result->tallies[TALLY_HOST_BUSY_NS] = after.busy_ns - before.busy_ns;
    result->tallies[TALLY_STEAL_NS] = after.steal_ns - before.steal_ns;
    conclude(launch, result);
    return true;
}

static bool run(void *state, const struct plan_cell *cell, struct trial_order order,
                struct trial_result *result, struct error *error)
{
    (void)order;
    struct commands *commands = state;
    const struct request *request = cell->source_data;
    int64_t *baseline_ns = &commands->baseline_ns[cell->group];
    struct preload preload;
    struct launch launch = {
        .request = request,
        .topology = commands->topology,
        .workers = cell->spec.workers,
        .deadline_ns = request->deadline_ns != AUTOMATIC ? request->deadline_ns
                       : *baseline_ns > 0 ? MAX(SHORTEST_DEADLINE_NS, HUNG_FACTOR * *baseline_ns)
                                          : DEFAULT_DEADLINE_NS,
        .preload = cell->spec.lock.primitive == &native_primitive ? NULL : &preload,
    };
    result->delay_instruction = cell->spec.lock.primitive->delay_instruction;
    bool ok = (!launch.preload || name_lock(&preload, &cell->spec.lock, error)) &&
              launch_prepare(&launch, error) && measure(&launch, result, error);
    if (launch.preload)
        preload_close(&preload);
    if (ok && cell->identity.arm == 0 && result->status == TRIAL_OK)
        *baseline_ns = MAX(*baseline_ns, (int64_t)(result->tallies[TALLY_SECONDS] * 1e9));
    return ok;
}

static void *open_source(const struct source_opening *opening, struct error *error)
{
    (void)error;
    struct commands *commands = KEEP(struct commands, 1);
    *commands = (struct commands){opening->topology, KEEP(int64_t, opening->cell_count)};
    named_set(opening->context, "working_folder", text_value(absolute_path(".")));
    return commands;
}

static void close_source(void *state)
{
    (void)state;
}

static const struct term terms[] = {
    {"label", "the command"},
    {"kind", "a whole program"},
    {"throughput", "speed"},
    {"inverse", "wall time"},
    {"cpu", "CPU time"},
    {"trial", "A trial is one run of the command, timed from its start to its exit."},
    {"limit", "A replaced lock lies apart from the program's data and is reached through a "
              "library; the lock pthread shows what that costs."},
    {0},
};

const struct source command_source = {
    .axis = "workload",
    .value = "command",
    .options = (const char *const[]){"score", "lower-is-better", "prepare", NULL},
    .workload = &command_workload,
    .terms = terms,
    .complete = complete,
    .fit = fit,
    .open = open_source,
    .run = run,
    .close = close_source,
};
