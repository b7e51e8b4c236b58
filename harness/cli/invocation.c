#include "harness/cli/invocation.h"

#include "build_facts.h"
#include "harness/cli/options.h"
#include "harness/support/memory.h"

#include <argp.h>
#include <string.h>

/* argp would give a smaller key a short option. */
enum { FIRST_KEY = 256 };

const char *argp_program_version = "Lockbench " BUILD_VERSION;

static const char *const command_names[] = {"run",   "list",   "report",  "study",
                                            "check", "doctor", "profile", NULL};

static const struct option_entry *entry_named(const char *name)
{
    for (size_t i = 0; i < option_entry_count; i++)
        if (option_entries[i].name && strcmp(option_entries[i].name, name) == 0)
            return &option_entries[i];
    return NULL;
}

/* argp would accept abbreviations, which any new option can break, and would suggest nothing. */
static bool check_spelling(int argc, char **argv, struct error *error)
{
    struct words names = words_of((const char *const[]){"--help", "--usage", "--version", NULL});
    for (size_t i = 0; i < option_entry_count; i++)
        if (option_entries[i].name)
            words_add(&names, keep_format("--%s", option_entries[i].name));
    if (argc > 1 && strcmp(argv[argc - 1], "--") == 0 &&
        !words_contain(&(struct words){.items = (const char **)argv, .count = (size_t)argc - 1},
                       "--"))
        return FAIL(error, "give the command after --, as in: -- pigz -k big.tar");
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        const char *name = keep_format("%.*s", (int)strcspn(argv[i], "="), argv[i]);
        size_t position = 0;
        if (strncmp(name, "--", 2) == 0 && !words_choose(&names, "option", name, &position, error))
            return false;
    }
    return true;
}

static error_t on_argument(int key, char *text, struct argp_state *state)
{
    struct invocation *invocation = state->input;
    /* After "--", only report and study have operands. Otherwise it is the user's command. */
    const char *first = invocation->operands.count > 0 ? invocation->operands.items[0] : "run";
    if (key == ARGP_KEY_ARG && state->quoted && state->next > state->quoted &&
        (strcmp(first, "run") == 0 || strcmp(first, "profile") == 0)) {
        *APPEND(invocation->options, invocation->option_count) =
            (struct given_option){"command", text, true};
        return 0;
    }
    if (key == ARGP_KEY_ARG) {
        words_add(&invocation->operands, text);
        return 0;
    }
    if (key < FIRST_KEY || key >= FIRST_KEY + (int)option_entry_count)
        return ARGP_ERR_UNKNOWN;
    const struct option_entry *entry = &option_entries[key - FIRST_KEY];
    if (entry->argument_optional && !text && state->next < state->argc &&
        *state->argv[state->next] != '-')
        text = state->argv[state->next++];
    *APPEND(invocation->options, invocation->option_count) =
        (struct given_option){entry->name, text ? text : "", entry->shapes_plan};
    return 0;
}

static void run_argp(struct invocation *invocation, int argc, char **argv)
{
    struct argp_option *options = KEEP(struct argp_option, option_entry_count + 1);
    for (size_t i = 0; i < option_entry_count; i++) {
        const struct option_entry *entry = &option_entries[i];
        options[i] = (struct argp_option){
            .name = entry->name,
            .key = entry->name ? FIRST_KEY + (int)i : 0,
            .arg = entry->argument,
            .flags = entry->argument_optional ? OPTION_ARG_OPTIONAL : 0,
            .doc = entry->help,
        };
    }
    argp_err_exit_status = EXIT_USAGE;
    struct argp parser = {
        .options = options, .parser = on_argument, .args_doc = usage_forms, .doc = help_text};
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, invocation);
}

static bool take_command(struct invocation *invocation, struct error *error)
{
    struct words *operands = &invocation->operands;
    struct words names = words_of(command_names);
    size_t command = COMMAND_RUN;
    if (operands->count > 0) {
        if (!words_choose(&names, "command", operands->items[0], &command, error))
            return false;
        *operands = (struct words){operands->items + 1, operands->count - 1};
    }
    invocation->command = (enum command)command;
    if (operands->count > 0 && command != COMMAND_REPORT && command != COMMAND_STUDY)
        return FAIL(error, "unexpected argument '%s'%s", operands->items[0],
                    command == COMMAND_PROFILE ? "; put -- before the command" : "");
    for (size_t i = 0; i < invocation->option_count; i++)
        if (entry_named(invocation->options[i].name) &&
            !(entry_named(invocation->options[i].name)->commands & FOR_COMMAND(command)))
            return FAIL(error, "--%s does not apply to %s", invocation->options[i].name,
                        command == COMMAND_RUN ? "a plain run"
                                               : keep_format("'harness %s'", names.items[command]));
    return true;
}

bool invocation_parse(struct invocation *invocation, int argc, char **argv, struct error *error)
{
    struct words quoted = {0};
    words_add(&quoted, "harness");
    for (int i = 1; i < argc; i++)
        words_add(&quoted, shell_quoted(argv[i]));
    *invocation = (struct invocation){.command_line = words_join(&quoted, " ")};
    if (!check_spelling(argc, argv, error))
        return false;
    run_argp(invocation, argc, argv);
    return take_command(invocation, error);
}

struct words option_values(const struct invocation *invocation, const char *name)
{
    struct words values = {0};
    for (size_t i = 0; i < invocation->option_count; i++)
        if (strcmp(invocation->options[i].name, name) == 0)
            words_add(&values, invocation->options[i].value);
    return values;
}

const char *option_value(const struct invocation *invocation, const char *name)
{
    struct words values = option_values(invocation, name);
    return values.count > 0 ? values.items[values.count - 1] : NULL;
}

bool invocation_presentation(const struct invocation *invocation, struct presentation *presentation,
                             struct error *error)
{
    const char *format = option_value(invocation, "format");
    const char *gate = option_value(invocation, "fail-if");
    presentation->view = (struct view){format ? format_find(format, error) : TEXT_FORMAT,
                                       option_value(invocation, "details") != NULL};
    if (!presentation->view.format)
        return FAIL_WITHIN(error, "--format");
    presentation->gate = gate ? gate_find(gate, error) : NULL;
    return !gate || presentation->gate || FAIL_WITHIN(error, "--fail-if");
}

int gated_status(const struct presentation *presentation, int status,
                 const struct analysis *analysis, struct error *error)
{
    return status == EXIT_DONE && presentation->gate && analysis
               ? gate_status(presentation->gate, analysis, error)
               : status;
}

bool invocation_request(const struct invocation *invocation, struct request *request,
                        struct error *error)
{
    for (size_t i = 0; i < invocation->option_count; i++) {
        const struct given_option *option = &invocation->options[i];
        if (option->shapes_plan && !request_set(request, option->name, option->value, error))
            return false;
    }
    return true;
}
