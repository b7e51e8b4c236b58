#include "harness/sources/postgres/tool.h"

#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUN_DEADLINE_NS (300 * NS_PER_S)
/* A server gives its backends five seconds to quit before it kills them. */
#define STOP_DEADLINE_NS (10 * NS_PER_S)

enum { KEPT_OUTPUT_BYTES = 8192, LAST_WORDS_BYTES = 600, MOST_DESCRIPTORS = 8 };

/* Variables such as PGHOSTADDR or PGDATA would point a program at somebody's real cluster. */
static void prepare_environment(const struct tool *tool, const struct folder *folder)
{
    struct words names = {0};
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "PG", 2) == 0)
            words_add(&names, keep_format("%.*s", (int)strcspn(*entry, "="), *entry));
    for (size_t i = 0; i < names.count; i++)
        unsetenv(names.items[i]);
    setenv("LC_ALL", "C", true);
    setenv("TMPDIR", folder->path, true);
    if (tool->server_options)
        setenv("PGOPTIONS", tool->server_options, true);
}

/* By way of high numbers, so that no descriptor is overwritten before it has been copied. */
static void prepare_descriptors(const struct tool *tool, const struct folder *folder)
{
    int wanted[MOST_DESCRIPTORS] = {open("/dev/null", O_RDONLY), tool->output, tool->output};
    int count = STDERR_FILENO + 1;
    for (int i = 0; i < tool->inherited_count; i++)
        wanted[count++] = tool->inherited[i];
    wanted[count++] = folder->lease;
    for (int i = 0; i < count; i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD, count);
    for (int i = 0; i < count; i++)
        dup2(wanted[i], i);
    closefrom(count);
}

static _Noreturn void become_tool(struct tool *tool, const struct folder *folder, pid_t coordinator)
{
    setsid(); /* what the terminal sends is for the coordinator to act on */
    prepare_descriptors(tool, folder);
    prepare_environment(tool, folder);
    signal(tool->stop_signal, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* In this order, since a change of user cancels the signal. */
    if (folder_enter_as_owner(folder) && prctl(PR_SET_PDEATHSIG, tool->stop_signal) == 0 &&
        getppid() == coordinator) {
        words_add(&tool->arguments, NULL);
        execvp(tool->arguments.items[0], (char *const *)tool->arguments.items);
    }
    dprintf(STDERR_FILENO, "user %u cannot run it in %s: %s\n", geteuid(), folder->path,
            strerror(errno));
    _exit(EXIT_FAILURE);
}

bool tool_start(struct tool *tool, const struct folder *folder, struct error *error)
{
    pid_t coordinator = getpid();
    tool->stop_signal = tool->stop_signal ?: SIGTERM;
    tool->output = memfd_create("output", MFD_CLOEXEC);
    bool has_output = tool->output >= 0 && fcntl(tool->output, F_SETFL, O_APPEND) == 0;
    tool->pid = has_output ? fork() : -1;
    if (tool->pid == 0)
        become_tool(tool, folder, coordinator);
    if (tool->pid > 0)
        return true;
    error_set(error, "cannot start %s: %s", tool->arguments.items[0], strerror(errno));
    tool->pid = 0;
    tool_stop(tool);
    return false;
}

bool tool_running(struct tool *tool)
{
    if (tool->pid && waitpid(tool->pid, &tool->status, WNOHANG) != 0)
        tool->pid = 0;
    return tool->pid != 0;
}

const char *tool_stop(struct tool *tool)
{
    if (tool_running(tool)) {
        kill(tool->pid, tool->stop_signal);
        kill(tool->pid, SIGCONT);
    }
    for (int64_t deadline_ns = lb_now_ns() + STOP_DEADLINE_NS; tool_running(tool);) {
        if (lb_now_ns() > deadline_ns)
            kill(-tool->pid, SIGKILL);
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
    }
    if (tool->output < 0)
        return "";
    off_t end = lseek(tool->output, 0, SEEK_END);
    size_t count = (size_t)MIN(end, KEPT_OUTPUT_BYTES);
    char *output = KEEP(char, count + 1);
    bool readable = pread(tool->output, output, count, end - (off_t)count) >= 0;
    close(tool->output);
    tool->output = -1;
    return readable ? output : "";
}

const char *tool_run(struct tool *tool, const struct folder *folder, struct events *events,
                     struct error *error)
{
    if (!tool_start(tool, folder, error))
        return NULL;
    int64_t deadline_ns = lb_now_ns() + RUN_DEADLINE_NS;
    while (tool_running(tool) && !events->interrupt && lb_now_ns() < deadline_ns)
        events_wait(events, deadline_ns);
    bool ended = !tool_running(tool);
    const char *output = tool_stop(tool);
    if (ended && tool->status == 0)
        return output;
    if (ended)
        error_set(error, "%s failed: %s", tool->arguments.items[0], last_words(output));
    else
        error_set(error, "%s %s", tool->arguments.items[0],
                  events->interrupt ? "was interrupted" : "did not finish in five minutes");
    return NULL;
}

const char *last_words(const char *output)
{
    size_t length = strlen(output);
    if (length > LAST_WORDS_BYTES) {
        output += length - LAST_WORDS_BYTES;
        const char *next_line = strchr(output, '\n');
        output = next_line && next_line[1] ? next_line + 1 : output;
    }
    struct words lines = {0};
    for (char *rest = keep_text(output), *line = NULL; (line = strsep(&rest, "\n"));)
        if (*trim(line))
            words_add(&lines, trim(line));
    return lines.count > 0 ? words_join(&lines, " | ") : "it printed nothing";
}
