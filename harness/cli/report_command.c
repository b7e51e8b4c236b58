#include "harness/cli/commands.h"
#include "harness/results/reader.h"
#include "harness/run/execution.h"

int report_command(const struct invocation *invocation, struct error *error)
{
    struct request request = request_empty();
    enum format format = FORMAT_TEXT;
    if (!invocation_format(invocation, &format, error) ||
        !invocation_request(invocation, &request, error))
        return EXIT_USAGE;
    if (invocation->operands.count != 1) {
        error_set(error, "report needs a file that --output wrote");
        return EXIT_USAGE;
    }
    struct run_record *run = read_run_file(invocation->operands.items[0], error);
    if (!run)
        return EXIT_USAGE;
    if (option_value(invocation, "metric"))
        run->metric = request.metric;
    if (option_value(invocation, "margin"))
        run->margin = request.margin;
    show_run(analyse(run), format, stdout);
    return run_exit_status(run);
}
