#include "harness/catalog/catalog.h"
#include "harness/catalog/plugins.h"
#include "harness/check/explore.h"
#include "harness/cli/commands.h"
#include "harness/plan/plan.h"
#include "harness/report/content/checks.h"
#include "harness/report/export/json_checks.h"
#include "harness/sources/table.h"
#include "harness/support/memory.h"

#include <inttypes.h>
#include <string.h>

struct checking {
    bool prints;
    uint64_t seed;
    const char *replay;
    struct check_result *results;
    size_t count;
    struct words failed;
    struct words unexplored;
    /* Of the lock at hand. */
    struct conformance_subject subject;
    struct named_values settings;
    size_t first;
};

static void record(struct checking *checking, struct check_result result)
{
    result.primitive = checking->subject.primitive->name;
    result.settings = checking->settings;
    result.replay = result.schedule.count > 0 ? checking->replay : NULL;
    if (result.status == CHECK_FAILED)
        words_add_once(&checking->failed, result.primitive);
    if (checking->prints)
        print_check(&result, checking->count == checking->first, stdout);
    *APPEND(checking->results, checking->count) = result;
}

static void skip(struct checking *checking, const char *name, const char *reason)
{
    record(checking,
           (struct check_result){.name = name, .status = CHECK_SKIPPED, .message = reason});
}

/* After one hang, each further check would only wait as long again. */
static void run_native_checks(struct checking *checking)
{
    bool hung = false;
    for (const struct conformance_check *check = conformance_checks; check->name; check++) {
        struct error reason = {"the lock has hung already"};
        enum check_status status =
            hung ? CHECK_SKIPPED : conformance_run(check, &checking->subject, &reason);
        hung |= status == CHECK_FAILED && conformance_hung(&reason);
        record(checking, (struct check_result){.name = check->name,
                                               .status = status,
                                               .message = status == CHECK_PASSED
                                                              ? check->summary
                                                              : keep_text(reason.message)});
    }
}

static void run_explored_checks(struct checking *checking)
{
    const struct lb_primitive *primitive = checking->subject.primitive;
    struct error reason;
    const char *obstacle = primitive_unavailable(primitive);
    const char *module = obstacle ? NULL : explorable_module(primitive, &reason);
    struct check_result first = {.name = explored_checks->name,
                                 .status = CHECK_SKIPPED,
                                 .message = obstacle ?: reason.message};
    if (module)
        first = explore(explored_checks, &checking->subject, module, checking->seed);
    if (first.status == CHECK_SKIPPED) {
        first.message = keep_format("memory ordering was not checked: %s", first.message);
        words_add_once(&checking->unexplored, primitive->name);
    }
    record(checking, first);
    for (const struct explored_check *check = explored_checks + 1; check->name; check++) {
        if (check->claims & ~primitive->capabilities)
            skip(checking, check->name, "not claimed");
        else if (first.status != CHECK_PASSED)
            skip(checking, check->name, "it needs a pass of explore");
        else
            record(checking, explore(check, &checking->subject, module, checking->seed));
    }
}

static void check_lock(struct checking *checking, const struct plan *plan,
                       const struct plan_cell *cell)
{
    const struct trial_spec *spec = &cell->spec;
    checking->subject = (struct conformance_subject){
        .primitive = spec->lock.primitive,
        .params = spec->lock.values,
        .isolation = spec->conditions[CONDITION_ISOLATION].integer == ISOLATION_THREAD
                         ? CONFORMANCE_THREADS
                         : CONFORMANCE_PROCESSES,
    };
    checking->settings = (struct named_values){0};
    checking->first = checking->count;
    for (size_t i = 0; i < plan->request.setting_count; i++) {
        const char *name = plan->request.settings[i].name;
        struct value value = identity_axis_value(&cell->identity, name);
        if (value.kind != VALUE_UNKNOWN)
            named_set(&checking->settings, name, value);
    }
    run_native_checks(checking);
    run_explored_checks(checking);
}

static bool check_isolation(const struct request *request, struct error *error)
{
    for (const struct source *const *source = request->sources; (*source)->axis; source++)
        if (request_uses(request, *source))
            return FAIL(error, "check runs in processes or threads, not %ss", (*source)->value);
    return true;
}

static bool choose_locks(struct request *request, struct error *error)
{
    for (size_t i = 0, given = request->primitives.count; !given && i < request->plugins.count;
         i++) {
        const struct plugin *plugin = plugin_at(request->plugins.items[i]);
        for (size_t j = 0; plugin && j < plugin->primitive_count; j++)
            words_add_once(&request->primitives, plugin->primitives[j]->name);
    }
    struct error said_by_the_plan;
    for (size_t i = 0;
         i < request->primitives.count && request_axis(request, "isolation").count == 0; i++) {
        const struct lb_primitive *lock =
            catalog_find_primitive(request->primitives.items[i], &said_by_the_plan);
        if (lock && (lock->capabilities & LB_THREADS_ONLY))
            request_set(request, "isolation", "thread", error);
    }
    return request->primitives.count > 0 ||
           FAIL(error, "check needs --primitive=NAME, --primitive=all, or a --plugin with a lock");
}

static const char *answer_of(const struct checking *checking)
{
    if (checking->failed.count > 0)
        return keep_format("%s failed the conformance suite",
                           words_in_prose(&checking->failed, "and"));
    if (checking->unexplored.count > 0)
        return keep_format(
            "Every check that ran has passed, but memory ordering was not checked for %s.",
            words_in_prose(&checking->unexplored, "and"));
    return "Every check that applies has passed. A departure is a preemption, a stale load, a "
           "reordered store, or a "
           "spurious wake-up or failure; schedules beyond the bounds were only sampled.";
}

/* The plan is made only to expand "all" and the parameters' lists in the usual way. */
int check_command(const struct invocation *invocation, struct error *error)
{
    struct request request = request_empty(trial_sources);
    struct presentation presentation;
    struct plan plan;
    const struct topology *topology = topology_load(NULL, error);
    if (!topology || !invocation_presentation(invocation, &presentation, error) ||
        !invocation_request(invocation, &request, error) || !choose_locks(&request, error) ||
        !request_set(&request, "workers", "1", error) || !check_isolation(&request, error) ||
        !plan_make(&plan, &request, topology, error))
        return EXIT_USAGE;
    struct checking checking = {.prints = presentation.view.format == TEXT_FORMAT,
                                .seed = 1,
                                .replay = invocation->command_line};
    if (!checking.prints && strcmp(presentation.view.format->name, "json") != 0) {
        error_set(error, "check's --format is text or json");
        return EXIT_USAGE;
    }
    if (option_value(invocation, "seed"))
        checking.seed = (uint64_t)request.seed;
    else
        checking.replay = keep_format("%s --seed=%" PRIu64, checking.replay, checking.seed);
    for (size_t i = 0; i < plan.cell_count; i++)
        check_lock(&checking, &plan, &plan.cells[i]);
    struct document answer = {0};
    document_add(&answer, BLOCK_PARAGRAPH, "%s", answer_of(&checking));
    if (!checking.prints)
        export_checks(checking.results, checking.count, answer_of(&checking), stdout);
    if (checking.failed.count > 0) {
        error_set(error, "%s", answer_of(&checking));
        return EXIT_VIOLATION;
    }
    if (checking.prints) {
        putchar('\n');
        render_text(&answer, stdout);
    }
    return EXIT_DONE;
}
