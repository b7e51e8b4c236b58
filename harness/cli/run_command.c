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
                        const struct format *format, struct error *error)
{
    if (execution->run && (succeeded || execution->run->trial_count > 0))
        show_run(analyse(execution->run), format, stdout);
    return execution_exit_status(execution, succeeded, error);
}

int run_command(const struct invocation *invocation, struct error *error)
{
    struct request request = request_empty(trial_sources);
    const struct format *format = TEXT_FORMAT;
    if (!invocation_format(invocation, &format, error) ||
        !invocation_request(invocation, &request, error))
        return EXIT_USAGE;
    struct execution execution = {
        .command_line = invocation->command_line,
        .path = option_value(invocation, "output"),
        .overwrite = option_value(invocation, "overwrite") != NULL,
    };
    if (option_value(invocation, "resume"))
        return show_outcome(&execution, resume(&execution, invocation, &request, error), format,
                            error);
    struct plan plan;
    execution.topology = topology_load(request.cpus, error);
    if (!execution.topology || !plan_make(&plan, &request, execution.topology, error))
        return EXIT_USAGE;
    if (option_value(invocation, "dry-run")) {
        format->preview(&plan, 1, stdout);
        return EXIT_DONE;
    }
    return show_outcome(&execution, execute_plan(&execution, &plan, error), format, error);
}
