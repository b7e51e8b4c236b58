#include "harness/catalog/plugins.h"
#include "harness/catalog/proximity.h"
#include "harness/cli/commands.h"
#include "harness/report/render/document.h"
#include "harness/sources/table.h"
#include "harness/support/names.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static bool load_plugins(const struct words *paths, struct words cflags, struct error *error)
{
    bool compiles = false;
    plugins_use_cflags(words_join(&cflags, " "));
    for (size_t i = 0; i < paths->count; i++) {
        compiles |= is_plugin_source(paths->items[i]);
        if (!plugins_load(paths->items[i], error))
            return false;
    }
    return compiles || cflags.count == 0 || FAIL(error, "--cflags goes with --plugin=FILE.c");
}

static int dispatch(int argc, char **argv, struct error *error)
{
    static command_function *const commands[] = {
        [COMMAND_RUN] = run_command,
        [COMMAND_LIST] = list_command,
        [COMMAND_REPORT] = report_command,
        [COMMAND_STUDY] = study_command,
        [COMMAND_CHECK] = check_command,
        [COMMAND_DOCTOR] = doctor_command,
        [COMMAND_PROFILE] = profile_program_command,
    };
    struct invocation invocation;
    if (!invocation_parse(&invocation, argc, argv, error))
        return EXIT_USAGE;
    struct words plugins = option_values(&invocation, "plugin");
    if (plugins.count > 0 && invocation.command != COMMAND_LIST &&
        !restart_beside_plugins(argc, argv))
        fputs("harness: plugins lie far from the built-in code here, which may slow them\n",
              stderr);
    if (names_match(option_value(&invocation, "compare") ?: "", "plugin") ||
        option_value(&invocation, "resume"))
        plugins_allow_rivals();
    if (!load_plugins(&plugins, option_values(&invocation, "cflags"), error))
        return EXIT_USAGE;
    sources_add_to_catalog(trial_sources);
    return commands[invocation.command](&invocation, error);
}

/*
 * A result file would otherwise be given a closed stream's descriptor, and with it the warnings.
 * The stand-in is read-only, so writing to the stream still fails.
 */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(int argc, char **argv)
{
    occupy_closed_streams();
    /* A failed write is then an error with a name, and the finished trials are still shown. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct error error = {{0}};
    int status = dispatch(argc, argv, &error);
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    /* The reader has had enough, as head does. */
    if (!written && errno == EPIPE && status == EXIT_DONE)
        return EXIT_SIGNAL_BASE + SIGPIPE;
    if (!written)
        fprintf(stderr, "harness: cannot write to standard output: %s\n", strerror(errno));
    if (*error.message)
        fprintf(stderr, "harness: %s\n", printable(error.message));
    return written || status != EXIT_DONE ? status : EXIT_USAGE;
}
