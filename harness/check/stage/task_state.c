#include "harness/check/stage/task_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LINE_BYTES = 1024 };

/* The first line that begins with `start`. */
static bool read_task_line(pid_t pid, pid_t tid, const char *name, const char *start,
                           char line[LINE_BYTES])
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, tid, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, LINE_BYTES, file))
        found = strncmp(line, start, strlen(start)) == 0;
    fclose(file);
    return found;
}

bool task_state_read(pid_t pid, pid_t tid, struct task_state *state)
{
    char line[LINE_BYTES];
    if (!read_task_line(pid, tid, "stat", "", line))
        return false;
    /* The command name may itself contain brackets and spaces. */
    const char *fields = strrchr(line, ')');
    char letter = 0;
    long user_ticks = 0;
    long system_ticks = 0;
    if (!fields || sscanf(fields, ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld", &letter,
                          &user_ticks, &system_ticks) != 3)
        return false;
    state->asleep = letter == 'S';

    if (!read_task_line(pid, tid, "status", "voluntary_ctxt_switches:", line) ||
        sscanf(line, "%*s %" SCNd64, &state->sleeps) != 1)
        return false;

    /* The exact figure needs a kernel built with CONFIG_SCHED_INFO. */
    long long exact_ns = 0;
    if (read_task_line(pid, tid, "schedstat", "", line) && sscanf(line, "%lld", &exact_ns) == 1 &&
        exact_ns > 0)
        state->cpu_ns = exact_ns;
    else
        state->cpu_ns = (user_ticks + system_ticks) * (1000000000 / sysconf(_SC_CLK_TCK));
    return true;
}
