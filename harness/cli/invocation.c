#include "harness/cli/invocation.h"

#include "build_facts.h"
#include "harness/cli/options.h"
#include "harness/plan/spelling.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"

#include <argp.h>
#include <string.h>

/* argp would give a smaller key a short option. */
enum { FIRST_KEY = 256 };

const char *argp_program_version = "Lockbench " BUILD_VERSION;

static const struct option_entry *entry_named(const char *name)
{
    for (size_t i = 0; i < option_entry_count; i++)
        if (option_entries[i].name && strcmp(option_entries[i].name, name) == 0)
            return &option_entries[i];
    return NULL;
}

/* argp would accept abbreviations, which any new option can break, and would suggest nothing. */
static struct words command_names(void)
{
    struct words names = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        words_add(&names, command_entries[i].name);
    return names;
}

/* argp would accept abbreviations, which any new option can break, and would suggest nothing. */
static bool add_option(struct words *spelled, const char *argument, bool *value_follows,
                       struct error *error)
{
    struct words names = WORDS("--help", "--usage", "--version");
    for (size_t i = 0; i < option_entry_count; i++)
        if (option_entries[i].name)
            words_add(&names, keep_format("--%s", option_entries[i].name));
    char *value = keep_text(argument);
    size_t position = 0;
    if (!name_choose(&names, "option", strsep(&value, "="), &position, error))
        return false;
    const char *name = names.items[position];
    const struct option_entry *entry = entry_named(name + strlen("--"));
    bool is_flag = !entry || !entry->argument;
    struct words states = words_of(LB_OFF_ON);
    size_t on = 1;
    if (is_flag && value && !name_choose(&states, "value", value, &on, error))
        return FAIL_WITHIN(error, "%s", name);
    if (on)
        words_add(spelled, value && !is_flag ? keep_format("%s=%s", name, value) : name);
    *value_follows = !is_flag && !value && !entry->argument_optional;
    return true;
}

/* The arguments with each option in its own spelling, and the command that they name. */
static bool spell_arguments(struct words *spelled, enum command *command, int argc, char **argv,
                            struct error *error)
{
    const char *first_operand = NULL;
    bool verbatim = true;
    int i = 0;
    for (; i < argc && (verbatim || strcmp(argv[i], "--") != 0); i++) {
        const char *argument = argv[i];
        if (!verbatim &&
            (strcmp(argument, "-h") == 0 || (!first_operand && names_match(argument, "help"))))
            argument = "--help";
        if (!verbatim && strncmp(argument, "--", 2) == 0) {
            if (!add_option(spelled, argument, &verbatim, error))
                return false;
            continue;
        }
        if (!verbatim && *argument == '-' && argument[1] && strchr("cjtT", argument[1]))
            return FAIL(error, "unknown option '%.2s'; did you mean '--%s'?", argument,
                        argument[1] == 'T' ? "budget" : "workers");
        if (!verbatim && !first_operand && *argument != '-')
            first_operand = argument;
        words_add(spelled, argument);
        verbatim = false;
    }
    if (i + 1 == argc)
        return FAIL(error, "give the command after --, as in: -- pigz -k big.tar");
    for (; i < argc; i++)
        words_add(spelled, argv[i]);
    struct words names = command_names();
    size_t position = words_find(&names, name_among(&names, first_operand ?: "run"));
    *command = position < names.count ? (enum command)position : COMMAND_RUN;
    return true;
}

static error_t on_argument(int key, char *text, struct argp_state *state)
{
    struct invocation *invocation = state->input;
    /* After "--", only report and study have operands. Otherwise it is the user's command. */
    const char *first = invocation->operands.count > 0 ? invocation->operands.items[0] : "run";
    if (key == ARGP_KEY_ARG && state->quoted && state->next > state->quoted &&
        (names_match(first, "run") || names_match(first, "profile"))) {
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

/* A command's help shows only its own options, which are few enough to need no headings. */
static void run_argp(struct invocation *invocation, enum command command, struct words arguments)
{
    struct argp_option *options = KEEP(struct argp_option, option_entry_count + 1);
    struct argp_option *next = options;
    const char *heading = NULL;
    for (size_t i = 0; i < option_entry_count; i++) {
        const struct option_entry *entry = &option_entries[i];
        if (!entry->name) {
            heading = entry->help;
            continue;
        }
        bool shown = command == COMMAND_RUN || entry->commands & FOR_COMMAND(command);
        if (heading && command == COMMAND_RUN)
            next++->doc = heading;
        heading = NULL;
        *next++ = (struct argp_option){
            .name = entry->name,
            .key = FIRST_KEY + (int)i,
            .arg = entry->argument,
            .flags =
                (entry->argument_optional ? OPTION_ARG_OPTIONAL : 0) | (shown ? 0 : OPTION_HIDDEN),
            .doc = entry->help,
        };
    }
    argp_err_exit_status = EXIT_USAGE;
    struct argp parser = {.options = options,
                          .parser = on_argument,
                          .args_doc = command_entries[command].usage,
                          .doc = command_entries[command].help};
    words_add(&arguments, NULL);
    argp_parse(&parser, (int)arguments.count - 1, (char **)arguments.items, ARGP_IN_ORDER, NULL,
               invocation);
}

static bool take_command(struct invocation *invocation, struct error *error)
{
    struct words *operands = &invocation->operands;
    struct words names = command_names();
    size_t command = COMMAND_RUN;
    if (operands->count > 0) {
        if (!name_choose(&names, "command", operands->items[0], &command, error))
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
    struct words spelled = {0};
    enum command command = COMMAND_RUN;
    if (!spell_arguments(&spelled, &command, argc, argv, error))
        return false;
    run_argp(invocation, command, spelled);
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
        if (!option->shapes_plan)
            continue;
        const char *value = standard_spelling(option->name, option->value,
                                              option_value(invocation, "compare"), error);
        if (!value)
            return FAIL_WITHIN(error, "--%s", option->name);
        if (!request_set(request, option->name, value, error))
            return false;
    }
    return true;
}
