#include "harness/cli/commands.h"
#include "harness/report/report_folder.h"
#include "harness/sources/table.h"
#include "harness/study/library.h"
#include "harness/study/study_run.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

struct study_batch {
    const struct invocation *invocation;
    struct presentation presentation;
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

static const char *folder_of(const struct study_batch *batch, const struct study *study)
{
    return batch->several ? keep_format("%s/%s", batch->folder, study->name) : batch->folder;
}

static const char *run_path_of(const struct study_batch *batch, const struct study *study)
{
    return keep_format("%s/run.jsonl", folder_of(batch, study));
}

static bool add_design(struct study_batch *batch, struct study_design design, const char *name,
                       struct error *error)
{
    struct error cause;
    design.study = study_find(name, &cause);
    if (design.study && design_study(&design, &cause))
        *APPEND(batch->designs, batch->design_count) = design;
    else if (design.impossible && batch->several)
        fprintf(stderr, "harness: leaving out %s\n", cause.message);
    else
        return FAIL(error, "%s", cause.message);
    return true;
}

/* Everything that can be refused is refused here, before the first study takes its time. */
static bool design_batch(struct study_batch *batch, const char *name, struct error *error)
{
    const struct invocation *invocation = batch->invocation;
    struct request *overrides = KEEP(struct request, 1);
    *overrides = request_empty(trial_sources);
    struct study_design design = {.overrides = overrides};
    if (!invocation_presentation(invocation, &batch->presentation, error) ||
        !invocation_request(invocation, overrides, error))
        return false;

    batch->several = names_match(name, "all");
    if (batch->several && batch->presentation.view.format != TEXT_FORMAT)
        return FAIL(error,
                    "--format needs a single study; use it with 'harness report' afterwards");
    design.topology = topology_load(overrides->cpus, error);
    struct words names = batch->several ? builtin_study_names() : WORDS(name);
    bool ok = design.topology != NULL;
    for (size_t i = 0; ok && i < names.count; i++)
        ok = add_design(batch, design, names.items[i], error);
    for (size_t i = 0; ok && i < overrides->arguments.count; i++) {
        bool taken = false;
        for (size_t j = 0; j < batch->design_count; j++)
            taken |= words_contain(&batch->designs[j].taken, overrides->arguments.items[i]);
        ok = taken || FAIL(error, "%s means nothing to any part of %s",
                           overrides->arguments.items[i], batch->several ? "these studies" : name);
    }
    return ok;
}

static bool prepare_folders(struct study_batch *batch, struct error *error)
{
    batch->folder = option_value(batch->invocation, "dir")
                        ?: default_folder(batch->several ? "studies" : batch->designs->study->name);
    static const char *const written[] = {"run.jsonl", "report.html", "report.md", "summary.txt"};
    for (size_t i = 0; i < batch->design_count; i++) {
        const char *folder = folder_of(batch, batch->designs[i].study);
        for (size_t j = 0; j < COUNT_OF(written); j++)
            if (access(keep_format("%s/%s", folder, written[j]), F_OK) == 0 &&
                !option_value(batch->invocation, "overwrite"))
                return FAIL(error, "%s/%s already exists; choose another --dir, or add --overwrite",
                            folder, written[j]);
    }
    return make_folders(batch->folder, error);
}

static bool present(const struct study_batch *batch, const struct study *study,
                    const struct analysis *analysis, struct error *error)
{
    show_run(analysis, batch->presentation.view, stdout);
    fflush(stdout);
    if (!write_report_folder(analysis, folder_of(batch, study), error))
        return false;
    fprintf(stderr, "harness: the full report is %s/report.html\n", folder_of(batch, study));
    return true;
}

static int run_study(const struct study_batch *batch, struct study_design *design,
                     struct error *error)
{
    struct execution execution = {
        .topology = design->topology,
        .command_line = batch->invocation->command_line,
        .path = run_path_of(batch, design->study),
        .overwrite = option_value(batch->invocation, "overwrite") != NULL,
    };
    bool ok = make_folders(folder_of(batch, design->study), error) &&
              study_run(&execution, design, error);
    struct error later;
    const struct analysis *analysis =
        execution.run && execution.run->trial_count > 0 ? analyse(execution.run) : NULL;
    if (analysis)
        ok = present(batch, design->study, analysis, ok ? error : &later) && ok;
    return gated_status(&batch->presentation, execution_exit_status(&execution, ok, error),
                        analysis, error);
}

/* A failed gate is the mildest of the failures, though its number is the highest. */
static int worse_status(int a, int b)
{
    return (a == EXIT_GATE_FAILED || b == EXIT_GATE_FAILED) && MIN(a, b) != EXIT_DONE ? MIN(a, b)
                                                                                      : MAX(a, b);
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
    if (option_value(invocation, "print") &&
        invocation->option_count > 1 + option_values(invocation, "plugin").count) {
        error_set(error, "--print shows the study's file as it is, and takes no other option");
        return EXIT_USAGE;
    }
    if (option_value(invocation, "print"))
        return print_study(invocation->operands.items[0], error);
    struct study_batch batch = {.invocation = invocation};
    bool dry_run = option_value(invocation, "dry-run") != NULL;
    if (!design_batch(&batch, invocation->operands.items[0], error) ||
        (!dry_run && !prepare_folders(&batch, error)))
        return EXIT_USAGE;
    int worst = EXIT_DONE;
    for (size_t i = 0; i < batch.design_count; i++) {
        struct study_design *design = &batch.designs[i];
        fputs(i > 0 ? "\n\n" : "", stdout);
        fflush(stdout);
        if (design->overrides->budget_ns == AUTOMATIC)
            fprintf(stderr,
                    "harness: %s takes up to %.3g min on this host; --budget changes that\n",
                    design->study->name, (double)design->budget_ns / 60e9);
        if (dry_run)
            batch.presentation.view.format->preview(design->plans, design->plan_count, stdout);
        int status = dry_run ? EXIT_DONE : run_study(&batch, design, error);
        if (status == EXIT_USAGE || status > EXIT_SIGNAL_BASE)
            return status;
        worst = worse_status(worst, status);
    }
    return worst;
}
