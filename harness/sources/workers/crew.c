#include "harness/sources/workers/crew.h"

#include "harness/run/events.h"
#include "harness/support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void crew_begin(struct crew *crew, const struct arena *arena, struct cluster *cluster)
{
    size_t most = arena->members + (size_t)arena->spec->conditions[CONDITION_COMPETITORS].integer;
    *crew = (struct crew){arena, cluster, allocated(calloc(most, sizeof(struct child))), 0};
}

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

static const char *name_of(const struct child *child)
{
    if (child->role == CHILD_OF_THREADS)
        return "the parent of the worker threads";
    return keep_format("%s %u", child->role == CHILD_MEMBER ? "worker" : "competitor",
                       child->index);
}

const char *explain_start_failure(int error_number)
{
    return keep_format("%s%s", strerror(error_number),
                       error_number == EAGAIN
                           ? " (a limit on processes or memory: see ulimit -a and pids.max)"
                           : "");
}

pid_t crew_fork(struct crew *crew, enum child_role role, uint32_t index, child_job *job,
                struct error *error)
{
    pid_t coordinator = getpid();
    struct child child = {fork(), role, index};
    if (child.pid < 0) {
        const char *cause = explain_start_failure(errno);
        error_set(error, "cannot start %s: %s", name_of(&child), cause);
        return 0;
    }
    if (child.pid == 0) {
        become_child(coordinator);
        job(crew, index);
        _exit(EXIT_SUCCESS);
    }
    crew->children[crew->count++] = child;
    return child.pid;
}

static const char *fate(int status)
{
    if (WIFSTOPPED(status))
        return keep_format("was stopped by %s", signal_name(WSTOPSIG(status)));
    if (WIFSIGNALED(status))
        return keep_format("was killed by %s", signal_name(WTERMSIG(status)));
    return keep_format("exited early with status %d", WEXITSTATUS(status));
}

static bool has_done_its_part(const struct arena *arena, const struct child *child)
{
    if (child->role == CHILD_MEMBER)
        return atomic_load(&arena->slots[child->index].state) >= MEMBER_FINISHED;
    if (child->role == CHILD_OF_THREADS)
        return atomic_load(&arena->control->finished) == arena->members ||
               atomic_load(&arena->control->failed_member_plus_one) > 0;
    return atomic_load(&arena->control->phase) == PHASE_STOP;
}

bool crew_all_alive(struct crew *crew, struct error *casualty)
{
    int status = 0;
    pid_t pid = 0;
    /* Only this process group: a server, which has its own, is reaped by its cluster. */
    while ((pid = waitpid(0, &status, WNOHANG | WUNTRACED)) > 0) {
        for (struct child *child = crew->children; child < crew->children + crew->count; child++) {
            if (child->pid != pid)
                continue;
            if (!WIFSTOPPED(status))
                child->pid = 0;
            if (!has_done_its_part(crew->arena, child))
                return FAIL(casualty, "%s (process %d) %s", name_of(child), pid, fate(status));
        }
    }
    return true;
}

void crew_end(struct crew *crew)
{
    for (size_t i = 0; i < crew->count; i++)
        if (crew->children[i].pid)
            kill(crew->children[i].pid, SIGKILL);
    for (size_t i = 0; i < crew->count; i++)
        if (crew->children[i].pid)
            waitpid(crew->children[i].pid, NULL, 0);
    free(crew->children);
}
