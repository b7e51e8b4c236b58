#include "harness/check/conformance.h"
#include "harness/cli/commands.h"
#include "harness/plan/plan.h"
#include "harness/report/render/document.h"
#include "harness/sources/table.h"
#include "harness/support/memory.h"

/* Returns how many checks failed. Each lock is printed as it ends, since a hang takes a while. */
static size_t check_lock(const struct plan *plan, const struct plan_cell *cell)
{
    static const char *const outcomes[] = {"ok", "FAILED", "skipped"};
    const struct trial_spec *spec = &cell->spec;
    struct conformance_subject subject = {
        .primitive = spec->lock.primitive,
        .params = spec->lock.values,
        .isolation = spec->conditions[CONDITION_ISOLATION].integer == ISOLATION_THREAD
                         ? CONFORMANCE_THREADS
                         : CONFORMANCE_PROCESSES,
    };
    struct words title = WORDS(subject.primitive->name);
    for (size_t i = 0; i < plan->request.setting_count; i++) {
        const char *name = plan->request.settings[i].name;
        struct value value = identity_axis_value(&cell->identity, name);
        if (value.kind != VALUE_UNKNOWN)
            words_add(&title, keep_format("%s=%s", name, value_text(value)));
    }
    struct document document = {0};
    struct table *table = document_add_table(&document, "l", WORDS(words_join(&title, " "), ""));
    size_t failures = 0;
    for (const struct conformance_check *check = conformance_checks; check->name; check++) {
        struct error reason = {{0}};
        enum conformance_verdict verdict = conformance_run(check, &subject, &reason);
        failures += verdict == CONFORMANCE_FAILED;
        const char *detail = verdict == CONFORMANCE_PASSED ? check->summary : reason.message;
        table_add_row(table, WORDS(keep_format("  %s", check->name),
                                   keep_format("%s: %s", outcomes[verdict], detail)));
    }
    render_text(&document, stdout);
    fflush(stdout);
    return failures;
}

static bool check_isolation(const struct request *request, struct error *error)
{
    for (const struct source *const *source = request->sources; (*source)->axis; source++)
        if (request_uses(request, *source))
            return FAIL(error, "check runs in processes or threads, not %ss", (*source)->value);
    return true;
}

/* The plan is made only to expand "all" and the parameters' lists in the usual way. */
int check_command(const struct invocation *invocation, struct error *error)
{
    if (!option_value(invocation, "primitive")) {
        error_set(error, "check needs --primitive=NAME, or --primitive=all");
        return EXIT_USAGE;
    }
    struct request request = request_empty(trial_sources);
    struct plan plan;
    const struct topology *topology = topology_load(NULL, error);
    if (!topology || !invocation_request(invocation, &request, error) ||
        !request_set(&request, "workers", "1", error) || !check_isolation(&request, error) ||
        !plan_make(&plan, &request, topology, error))
        return EXIT_USAGE;

    struct words failed = {0};
    for (size_t i = 0; i < plan.cell_count; i++)
        if (check_lock(&plan, &plan.cells[i]) > 0)
            words_add_once(&failed, plan.cells[i].spec.lock.primitive->name);
    if (failed.count == 0) {
        puts("\nEvery check that applies has passed.");
        return EXIT_DONE;
    }
    error_set(error, "%s failed the conformance suite", words_in_prose(&failed, "and"));
    return EXIT_VIOLATION;
}
