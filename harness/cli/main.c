#include "harness/cli/commands.h"
#include "harness/views/document.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static int dispatch(int argc, char **argv, struct error *error)
{
    static command_function *const commands[] = {
        [COMMAND_RUN] = run_command,       [COMMAND_LIST] = list_command,
        [COMMAND_REPORT] = report_command, [COMMAND_STUDY] = study_command,
        [COMMAND_CHECK] = check_command,   [COMMAND_DOCTOR] = doctor_command,
    };
    struct invocation invocation;
    if (!invocation_parse(&invocation, argc, argv, error))
        return EXIT_USAGE;
    return commands[invocation.command](&invocation, error);
}

int main(int argc, char **argv)
{
    /* A failed write is then an error with a name, and the finished trials are still shown. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct error error = {{0}};
    int status = dispatch(argc, argv, &error);
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (!written)
        fprintf(stderr, "harness: cannot write to standard output: %s\n", strerror(errno));
    if (*error.message)
        fprintf(stderr, "harness: %s\n", printable(error.message));
    return written || status != EXIT_DONE ? status : EXIT_USAGE;
}
