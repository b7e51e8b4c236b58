#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

void add_host(struct document *document, const struct named_values *context)
{
    const char *hypervisor = named_text(context, "hypervisor", NULL);
    double quota = named_number(context, "cpu_quota");
    document_add(document, BLOCK_BULLET,
                 "Host: %s, %s, usable CPUs: %s%s%s; Linux %s, preemption %s.",
                 named_text(context, "cpu_model", "unknown CPU"), named_text(context, "arch", "?"),
                 format_number(named_number(context, "usable_cpus")),
                 isnan(quota) ? "" : keep_format(", with a quota of %g", quota),
                 hypervisor ? keep_format(", hypervisor %s", hypervisor) : "",
                 named_text(context, "kernel", "?"), named_text(context, "preemption", "unknown"));
    const char *policy = named_text(context, "scheduling.inherited_policy", "other");
    double nice = named_number(context, "scheduling.nice");
    if (strcmp(policy, "other") != 0 || fabs(nice) > 0)
        document_add(document, BLOCK_BULLET,
                     "It was started with the scheduling policy %s and nice %.0f%s.", policy, nice,
                     strcmp(policy, named_text(context, "scheduling.workers_policy", policy)) == 0
                         ? ""
                         : "; the policy was reset to the normal one");
    document_add(document, BLOCK_BULLET, "Build: Lockbench %s, %s, %s, %s; atomics: %s.",
                 named_text(context, "version", "?"), named_text(context, "compiler", "?"),
                 named_text(context, "compiler_flags", "?"), named_text(context, "libc", "?"),
                 named_text(context, "atomics", "?"));
}

/* The parameters that a label leaves out because every cell of that workload or lock shares them.
 */
static void add_fixed_params(struct document *document, const struct run_record *run)
{
    struct steady_params fixed = steady_params_of(run, NULL);
    struct numbering texts = {0};
    struct words *owners = KEEP(struct words, fixed.owners.texts.count); /* by text */
    for (size_t i = 0; i < fixed.owners.texts.count; i++) {
        struct words labels = {0};
        for (size_t j = 0; j < fixed.by_owner[i].count; j++)
            if (fixed.by_owner[i].items[j].value.kind != VALUE_UNKNOWN)
                words_add(&labels, param_label(run, fixed.by_owner[i].items[j]));
        const char *text = words_join(&labels, " ");
        const char *operation = run_operation_of(run, fixed.owners.texts.items[i]);
        if (operation)
            text = keep_format("%s%sone operation is a %s", text, *text ? "; " : "", operation);
        if (*text)
            words_add(&owners[number_of(&texts, text)], fixed.owners.texts.items[i]);
    }
    for (size_t i = 0; i < texts.texts.count; i++)
        document_add(document, BLOCK_BULLET, "%s: %s.", words_join(&owners[i], ", "),
                     texts.texts.items[i]);
}

static void add_trials(struct document *document, const struct run_record *run)
{
    double shortest_s = NAN;
    double longest_s = NAN;
    double steal_ns = 0;
    const char *no_counters = named_text(&run->context, "hardware_counters_unavailable", NULL);
    for (size_t i = 0; i < run->trial_count; i++) {
        const double *tallies = run->trials[i]->tallies;
        shortest_s = fmin(shortest_s, tallies[TALLY_SECONDS]);
        longest_s = fmax(longest_s, tallies[TALLY_SECONDS]);
        steal_ns += fmax(tallies[TALLY_STEAL_NS], 0);
        no_counters = no_counters ? no_counters : run->trials[i]->hardware_problem;
    }
    if (run->trial_count > 0)
        document_add(document, BLOCK_BULLET,
                     "%s from %s, in shuffled rounds, with windows of %s to %s. Steal time: %s.",
                     counted(run->trial_count, "trial"), named_text(&run->context, "date", "?"),
                     format_time(shortest_s * 1e9), format_time(longest_s * 1e9),
                     format_time(steal_ns));
    if (no_counters)
        document_add(document, BLOCK_BULLET, "Hardware counters are missing: %s.", no_counters);
}

static void add_dispatch(struct document *document, const struct run_record *run)
{
    size_t inlined = 0;
    for (size_t i = 0; i < run->trial_count; i++)
        inlined += strcmp(run->trials[i]->dispatch ?: "", "inlined") == 0;
    if (inlined > 0)
        document_add(document, BLOCK_BULLET, "The lock was inlined in the loop in %s.",
                     inlined == run->trial_count
                         ? "every trial"
                         : keep_format("%s, and called in the rest; no comparison mixes the two "
                                       "unless that is its subject",
                                       counted(inlined, "trial")));
}

static void add_moves(struct document *document, const struct analysis *analysis)
{
    struct named_values moved = {0};
    for (size_t i = 0; i < analysis->run->cell_count; i++) {
        const char *lock = analysis->cells[i].record->identity.primitive;
        named_set(
            &moved, lock,
            integer_value(named_get(&moved, lock).integer + (int64_t)analysis->cells[i].moved));
    }
    struct words counts = {0};
    for (size_t i = 0; i < moved.count; i++)
        words_add(&counts,
                  keep_format("%s %s", moved.items[i].name, value_text(moved.items[i].value)));
    document_add(document, BLOCK_BULLET, "Trials during which the placement changed: %s.",
                 words_join(&counts, ", "));
}

const char *repeating_command(const struct run_record *run)
{
    if (run->study && run->study->command)
        return run->study->command;
    struct words arguments = {0};
    struct words command = {0};
    for (size_t i = 0; i < run->plans->arguments.count; i++) {
        const char *argument = run->plans->arguments.items[i];
        if (strstr(argument, "--command=") == argument)
            words_add(&command, shell_quoted(argument + strlen("--command=")));
        else
            words_add(&arguments, strcmp(argument, "--lower-is-better=") == 0
                                      ? "--lower-is-better"
                                      : shell_quoted(argument));
    }
    if (command.count > 0)
        words_add(&arguments, "--");
    words_add_all(&arguments, &command);
    return keep_format("harness %s", words_join(&arguments, " "));
}

void add_context(struct document *document, const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    document_add(document, BLOCK_HEADING, "What ran");
    if (run->cell_count > 0)
        document_add(document, BLOCK_BULLET, "Delay instruction: %s.",
                     delay_instructions_phrase(run));
    add_fixed_params(document, run);
    add_host(document, &run->context);
    add_trials(document, run);
    add_dispatch(document, run);
    if (analysis->regimes.count > 0)
        add_moves(document, analysis);
    document_add(document, BLOCK_PARAGRAPH, "To repeat it:");
    document_add(document, BLOCK_COMMAND, "%s", repeating_command(run));
}
