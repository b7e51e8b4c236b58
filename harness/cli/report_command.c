#include "harness/analysis/selection.h"
#include "harness/cli/commands.h"
#include "harness/report/content/side_by_side.h"
#include "harness/report/plots/figure_size.h"
#include "harness/report/report_folder.h"
#include "harness/results/reader.h"
#include "harness/run/execution.h"
#include "harness/support/memory.h"

#include <string.h>
#include <sys/param.h>

static bool check_output(const struct invocation *invocation, struct view view, struct error *error)
{
    const char *folder = option_value(invocation, "dir");
    const char *size = option_value(invocation, "figure-size");
    if (folder && (invocation->operands.count > 1 || option_value(invocation, "format")))
        return FAIL(error,
                    "--dir writes one run in every format, so give one file and no --format");
    if (size && !folder && !view.format->illustrated)
        return FAIL(error, "--figure-size goes with --dir or --format=html");
    return !size || figure_size_set(size, error) || FAIL_WITHIN(error, "--figure-size");
}

int report_command(const struct invocation *invocation, struct error *error)
{
    struct request request = request_empty(NULL);
    struct presentation presentation;
    if (!invocation_presentation(invocation, &presentation, error) ||
        !invocation_request(invocation, &request, error))
        return EXIT_USAGE;
    const struct words *paths = &invocation->operands;
    if (paths->count == 0 || paths->count > MAX_RUNS_COMPARED) {
        error_set(error, "report needs a file that --output wrote, or up to %d of them",
                  MAX_RUNS_COMPARED);
        return EXIT_USAGE;
    }
    const char *folder = option_value(invocation, "dir");
    if (!check_output(invocation, presentation.view, error))
        return EXIT_USAGE;
    struct run_set runs = {KEEP(const struct analysis *, paths->count), paths->count};
    int worst = EXIT_DONE;
    for (size_t i = 0; i < paths->count; i++) {
        struct run_record *run = read_run_file(
            paths->items[i], strcmp(presentation.view.format->name, "json") == 0, error);
        if (!run ||
            !select_cells(run, &request.primitives, option_value(invocation, "baseline"), error))
            return EXIT_USAGE;
        /* Verdicts can stand side by side only if they answer the same question. */
        const struct run_record *first = i > 0 ? runs.items[0]->run : run;
        run->metric = option_value(invocation, "metric") ? request.metric : first->metric;
        run->margin = option_value(invocation, "margin") ? request.margin : first->margin;
        runs.items[i] = analyse(run);
        worst = MAX(worst, run_exit_status(run));
    }
    if (!folder)
        show_runs(&runs, presentation.view, stdout);
    else if (!write_report_folder(runs.items[0], folder, error))
        return EXIT_USAGE;
    for (size_t i = 0; i < runs.count; i++)
        worst = gated_status(&presentation, worst, runs.items[i], error);
    return worst;
}
