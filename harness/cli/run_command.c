#include "harness/cli/commands.h"
#include "harness/run/execution.h"
#include "harness/sources/table.h"

#include <string.h>

static bool resume(struct execution *execution, const struct invocation *invocation,
                   const struct request *request, struct error *error)
{
    const char *path = option_value(invocation, "resume");
    if (*path && execution->path && strcmp(path, execution->path) != 0)
        return FAIL(error, "--resume adds to the file that it reads, so leave out --output");
    if (execution->overwrite || option_value(invocation, "dry-run"))
        return FAIL(error, "--resume goes with neither --overwrite nor --dry-run");
    execution->path = *path ? path : execution->path;
    if (!execution->path)
        return FAIL(error, "--resume needs the saved run, as in --resume=run.jsonl");
    return execute_rest(execution, request, error);
}

static int show_outcome(const struct execution *execution, bool succeeded,
                        const struct presentation *presentation, struct error *error)
{
    const struct analysis *analysis =
        execution->run && (succeeded || execution->run->trial_count > 0) ? analyse(execution->run)
                                                                         : NULL;
    if (analysis)
        show_run(analysis, presentation->view, stdout);
    return gated_status(presentation, execution_exit_status(execution, succeeded, error), analysis,
                        error);
}

static bool has_something_to_judge(const struct plan *plan, const struct presentation *presentation,
                                   struct error *error)
{
    for (size_t i = 0; i < plan->cell_count; i++)
        if (plan->cells[i].identity.arm > 0)
            return true;
    return !presentation->gate ||
           FAIL(error, "--fail-if needs a comparison, so give two locks or --compare");
}

int run_command(const struct invocation *invocation, struct error *error)
{
    struct request request = request_empty(trial_sources);
    struct presentation presentation;
    if (!invocation_presentation(invocation, &presentation, error) ||
        !invocation_request(invocation, &request, error))
        return EXIT_USAGE;
    struct execution execution = {
        .command_line = invocation->command_line,
        .path = option_value(invocation, "output"),
        .overwrite = option_value(invocation, "overwrite") != NULL,
    };
    if (option_value(invocation, "resume"))
        return show_outcome(&execution, resume(&execution, invocation, &request, error),
                            &presentation, error);
    struct plan plan;
    execution.topology = topology_load(request.cpus, error);
    if (!execution.topology || !plan_make(&plan, &request, execution.topology, error) ||
        !has_something_to_judge(&plan, &presentation, error))
        return EXIT_USAGE;
    if (option_value(invocation, "dry-run")) {
        presentation.view.format->preview(&plan, 1, stdout);
        return EXIT_DONE;
    }
    return show_outcome(&execution, execute_plan(&execution, &plan, error), &presentation, error);
}
