#include "harness/run/events.h"
#include "harness/run/launcher.h"
#include "harness/support/memory.h"
#include "harness/worker/member.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The kernel kills the child when the coordinator ends, even by SIGKILL. */
static void become_child(pid_t coordinator)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != coordinator)
        _exit(EXIT_FAILURE);
    /* What the terminal sends to the whole group is for the coordinator to act on. */
    sigset_t from_terminal;
    sigemptyset(&from_terminal);
    sigaddset(&from_terminal, SIGINT);
    sigaddset(&from_terminal, SIGQUIT);
    sigprocmask(SIG_SETMASK, &from_terminal, NULL);
}

static bool start(struct crew *crew, struct error *error)
{
    const struct arena *arena = crew->arena;
    pid_t coordinator = getpid();
    crew->pids = allocated(calloc(arena->members, sizeof *crew->pids));
    for (; crew->count < arena->members; crew->count++) {
        pid_t pid = fork();
        if (pid < 0)
            return FAIL(error, "cannot start worker %u of %u: %s%s", crew->count, arena->members,
                        strerror(errno),
                        errno == EAGAIN ? " (a limit on processes: see ulimit -u and pids.max)"
                                        : "");
        if (pid == 0) {
            become_child(coordinator);
            member_run(arena, crew->count);
            _exit(EXIT_SUCCESS);
        }
        crew->pids[crew->count] = pid;
    }
    return true;
}

static const char *fate(int status)
{
    if (WIFSTOPPED(status))
        return keep_format("was stopped by %s", signal_name(WSTOPSIG(status)));
    if (WIFSIGNALED(status))
        return keep_format("was killed by %s", signal_name(WTERMSIG(status)));
    return keep_format("exited early with status %d", WEXITSTATUS(status));
}

static bool all_alive(struct crew *crew, struct error *casualty)
{
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0) {
        uint32_t index = 0;
        while (index < crew->count && crew->pids[index] != pid)
            index++;
        if (index == crew->count)
            continue;
        if (!WIFSTOPPED(status))
            crew->pids[index] = 0;
        if (atomic_load(&crew->arena->slots[index].state) < MEMBER_FINISHED)
            return FAIL(casualty, "worker %u (process %d) %s", index, pid, fate(status));
    }
    return true;
}

static void stop(struct crew *crew)
{
    for (uint32_t i = 0; i < crew->count; i++)
        if (crew->pids[i])
            kill(crew->pids[i], SIGKILL);
    for (uint32_t i = 0; i < crew->count; i++)
        if (crew->pids[i])
            waitpid(crew->pids[i], NULL, 0);
    free(crew->pids);
}

const struct launcher process_launcher = {start, all_alive, stop};
