#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

void add_host(struct document *document, const json_t *context)
{
    const char *hypervisor = get_text(context, "hypervisor", NULL);
    double quota = get_number(context, "cpu_quota");
    document_add(document, BLOCK_BULLET,
                 "Host: %s, %s, usable CPUs: %s%s%s; Linux %s, preemption %s.",
                 get_text(context, "cpu_model", "unknown CPU"), get_text(context, "arch", "?"),
                 format_number(get_number(context, "usable_cpus")),
                 isnan(quota) ? "" : keep_format(", with a quota of %g", quota),
                 hypervisor ? keep_format(", hypervisor %s", hypervisor) : "",
                 get_text(context, "kernel", "?"), get_text(context, "preemption", "unknown"));
    document_add(document, BLOCK_BULLET, "Build: Lockbench %s, %s, %s, %s; atomics: %s.",
                 get_text(context, "version", "?"), get_text(context, "compiler", "?"),
                 get_text(context, "compiler_flags", "?"), get_text(context, "libc", "?"),
                 get_text(context, "atomics", "?"));
}

/* The parameters that a label leaves out because every cell of that workload or lock shares them.
 */
static void add_fixed_params(struct document *document, const struct run_record *run)
{
    json_t *fixed = keep_json(json_object());
    for (size_t i = 0; i < run->cell_count; i++)
        note_steady_cell(fixed, run->cells[i]);
    json_t *owners_by_text = keep_json(json_object());
    const char *owner = NULL;
    json_t *params = NULL;
    json_object_foreach (fixed, owner, params) {
        struct words labels = {0};
        const char *operation = run_glossary(run, "operations", owner);
        const char *name = NULL;
        const json_t *value = NULL;
        json_object_foreach (params, name, value)
            if (!json_is_null(value))
                words_add(&labels, param_label(run, name, value));
        const char *text = words_join(&labels, " ");
        if (operation)
            text = keep_format("%s%sone operation is a %s", text, *text ? "; " : "", operation);
        const char *others = get_text(owners_by_text, text, NULL);
        if (*text)
            put_text(owners_by_text, text, others ? keep_format("%s, %s", others, owner) : owner);
    }
    const char *text = NULL;
    const json_t *owners = NULL;
    json_object_foreach (owners_by_text, text, owners)
        document_add(document, BLOCK_BULLET, "%s: %s.", json_string_value(owners), text);
}

static void add_trials(struct document *document, const struct run_record *run)
{
    double shortest_s = NAN;
    double longest_s = NAN;
    double steal_ns = 0;
    const char *no_counters = get_text(run->context, "hardware_counters_unavailable", NULL);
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
                     counted(run->trial_count, "trial"), get_text(run->context, "date", "?"),
                     format_time(shortest_s * 1e9), format_time(longest_s * 1e9),
                     format_time(steal_ns));
    if (no_counters)
        document_add(document, BLOCK_BULLET, "Hardware counters are missing: %s.", no_counters);
}

static void add_moves(struct document *document, const struct analysis *analysis)
{
    json_t *moved = keep_json(json_object());
    for (size_t i = 0; i < analysis->run->cell_count; i++) {
        const char *lock = analysis->cells[i].record->primitive;
        put_number(moved, lock,
                   fmax(get_number(moved, lock), 0) + (double)analysis->cells[i].moved);
    }
    struct words counts = {0};
    const char *lock = NULL;
    const json_t *count = NULL;
    json_object_foreach (moved, lock, count)
        words_add(&counts, keep_format("%s %s", lock, json_as_text(count)));
    document_add(document, BLOCK_BULLET, "Trials during which the placement changed: %s.",
                 words_join(&counts, ", "));
}

const char *repeating_command(const struct run_record *run)
{
    const char *of_study = get_text(study_of(run), "command", NULL);
    if (of_study)
        return of_study;
    struct words arguments = get_words(json_object_get(run->header, "plan"), "arguments");
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = shell_quoted(arguments.items[i]);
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
    add_host(document, run->context);
    add_trials(document, run);
    if (analysis->regimes.count > 0)
        add_moves(document, analysis);
    document_add(document, BLOCK_PARAGRAPH, "To repeat it:");
    document_add(document, BLOCK_COMMAND, "%s", repeating_command(run));
}
