#include "harness/cli/commands.h"
#include "harness/cli/plan_preview.h"
#include "harness/report/report_folder.h"
#include "harness/study/library.h"
#include "harness/study/study_run.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define LONGEST_BUDGET_NS (NS_PER_S * 3600 * 24)

struct agenda {
    const struct invocation *invocation;
    enum format format;
    bool several; /* each study then has its own folder within the one named */
    const char *folder;
    struct study_design *designs;
    size_t design_count;
};

static const char *default_folder(const char *name)
{
    char date[32];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime(&now));
    return keep_format("%s-%s", name, date);
}

static const char *folder_of(const struct agenda *agenda, const struct study *study)
{
    return agenda->several ? keep_format("%s/%s", agenda->folder, study->name) : agenda->folder;
}

static const char *run_path_of(const struct agenda *agenda, const struct study *study)
{
    return keep_format("%s/run.jsonl", folder_of(agenda, study));
}

static bool add_design(struct agenda *agenda, struct study_design design, const char *name,
                       struct error *error)
{
    struct error cause;
    design.study = study_find(name, &cause);
    if (design.study && design_study(&design, &cause))
        *APPEND(agenda->designs, agenda->design_count) = design;
    else if (design.impossible && agenda->several)
        fprintf(stderr, "harness: leaving out %s\n", cause.message);
    else
        return FAIL(error, "%s", cause.message);
    return true;
}

/* Everything that can be refused is refused here, before the first study takes its time. */
static bool draw_up(struct agenda *agenda, const char *name, struct error *error)
{
    const struct invocation *invocation = agenda->invocation;
    struct request *overrides = KEEP(struct request, 1);
    *overrides = request_empty();
    struct study_design design = {.overrides = overrides};
    if (!parse_time(option_value(invocation, "budget") ?: "2min", NS_PER_S, LONGEST_BUDGET_NS,
                    &design.budget_ns, error))
        return FAIL_WITHIN(error, "--budget");
    if (!invocation_format(invocation, &agenda->format, error) ||
        !invocation_request(invocation, overrides, error))
        return false;
    agenda->several = strcmp(name, "all") == 0;
    if (agenda->several && agenda->format != FORMAT_TEXT)
        return FAIL(error,
                    "--format needs a single study; use it with 'harness report' afterwards");
    design.topology = topology_load(overrides->cpus, error);
    struct words names = agenda->several ? builtin_study_names() : WORDS(name);
    bool ok = design.topology != NULL;
    for (size_t i = 0; ok && i < names.count; i++)
        ok = add_design(agenda, design, names.items[i], error);
    return ok;
}

static bool prepare_folders(struct agenda *agenda, struct error *error)
{
    agenda->folder =
        option_value(agenda->invocation, "dir")
            ?: default_folder(agenda->several ? "studies" : agenda->designs->study->name);
    static const char *const written[] = {"run.jsonl", "report.html", "report.md", "summary.txt"};
    for (size_t i = 0; i < agenda->design_count; i++) {
        const char *folder = folder_of(agenda, agenda->designs[i].study);
        for (size_t j = 0; j < COUNT_OF(written); j++)
            if (access(keep_format("%s/%s", folder, written[j]), F_OK) == 0 &&
                !option_value(agenda->invocation, "overwrite"))
                return FAIL(error, "%s/%s already exists; choose another --dir, or add --overwrite",
                            folder, written[j]);
    }
    return make_folders(agenda->folder, error);
}

static bool present(const struct agenda *agenda, const struct study *study,
                    const struct run_record *run, struct error *error)
{
    const struct analysis *analysis = analyse(run);
    if (agenda->format == FORMAT_TEXT)
        render_text(summary_of(analysis), stdout);
    else
        show_run(analysis, agenda->format, stdout);
    fflush(stdout);
    if (!write_report_folder(analysis, folder_of(agenda, study), error))
        return false;
    fprintf(stderr, "harness: the full report is %s/report.html\n", folder_of(agenda, study));
    return true;
}

static int run_study(const struct agenda *agenda, struct study_design *design, struct error *error)
{
    struct execution execution = {
        .topology = design->topology,
        .command_line = agenda->invocation->command_line,
        .path = run_path_of(agenda, design->study),
        .overwrite = option_value(agenda->invocation, "overwrite") != NULL,
    };
    bool ok = make_folders(folder_of(agenda, design->study), error) &&
              study_run(&execution, design, error);
    struct error later;
    if (execution.run && execution.run->trial_count > 0)
        ok = present(agenda, design->study, execution.run, ok ? error : &later) && ok;
    return execution_exit_status(&execution, ok, error);
}

static int print_study(const char *name, struct error *error)
{
    const struct study *study = study_find(name, error);
    if (study)
        fputs(study->text, stdout);
    return study ? EXIT_DONE : EXIT_USAGE;
}

int study_command(const struct invocation *invocation, struct error *error)
{
    if (invocation->operands.count != 1) {
        struct words names = builtin_study_names();
        error_set(error, "study needs one file or name: %s or all", words_join(&names, ", "));
        return EXIT_USAGE;
    }
    if (option_value(invocation, "print"))
        return print_study(invocation->operands.items[0], error);
    struct agenda agenda = {.invocation = invocation};
    bool dry_run = option_value(invocation, "dry-run") != NULL;
    if (!draw_up(&agenda, invocation->operands.items[0], error) ||
        (!dry_run && !prepare_folders(&agenda, error)))
        return EXIT_USAGE;
    int worst = EXIT_DONE;
    for (size_t i = 0; i < agenda.design_count; i++) {
        struct study_design *design = &agenda.designs[i];
        fputs(i > 0 ? "\n\n" : "", stdout);
        if (dry_run)
            preview_plans(design->plans, design->plan_count, agenda.format, stdout);
        int status = dry_run ? EXIT_DONE : run_study(&agenda, design, error);
        if (status == EXIT_USAGE || status > EXIT_SIGNAL_BASE)
            return status;
        worst = MAX(worst, status);
    }
    return worst;
}
