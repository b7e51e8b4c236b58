#include "harness/process/child.h"

#include "harness/process/events.h"
#include "harness/support/memory.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct child *existing; /* the newest first */
static pid_t parent;

const char *explain_start_failure(int error_number)
{
    return keep_format("%s%s", strerror(error_number),
                       error_number == EAGAIN
                           ? " (a limit on processes or memory: see ulimit -a and pids.max)"
                           : "");
}

bool child_follow_parent(int orphan_signal)
{
    return prctl(PR_SET_PDEATHSIG, orphan_signal) == 0 && getppid() == parent;
}

static _Noreturn void become_child(int orphan_signal, child_job *job, void *argument)
{
    existing = NULL;
    events_reset();
    if (orphan_signal != 0 && !child_follow_parent(orphan_signal))
        _exit(EXIT_FAILURE);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGQUIT);
    if (orphan_signal == 0)
        sigfillset(&blocked);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    job(argument);
    _exit(EXIT_SUCCESS);
}

bool child_start(struct child *child, int orphan_signal, child_job *job, void *argument,
                 struct error *error)
{
    if (!events_watch_children(error))
        return false;
    fflush(NULL); /* sanitizers flush a child's copy of the buffers even in _exit */
    parent = getpid();
    pid_t pid = fork();
    if (pid < 0)
        return FAIL(error, "%s", explain_start_failure(errno));
    if (pid == 0)
        become_child(orphan_signal, job, argument);
    *child = (struct child){.pid = pid, .exists = true, .next = existing};
    existing = child;
    return true;
}

static struct child **link_to(pid_t pid)
{
    struct child **link = &existing;
    while (*link && (*link)->pid != pid)
        link = &(*link)->next;
    return link;
}

void child_abandon(struct child *child)
{
    if (child->exists)
        *link_to(child->pid) = child->next;
    child->exists = false;
}

void children_poll(void)
{
    int status = 0;
    for (pid_t pid = 0; existing && (pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
        struct child *child = *link_to(pid);
        if (!child)
            continue;
        child->status = status;
        child->stopped = WIFSTOPPED(status);
        if (!child->stopped)
            child_abandon(child);
    }
}

bool child_running(const struct child *child)
{
    children_poll();
    return child->exists;
}

bool child_await(const struct child *child, int64_t until_ns, bool interruptible)
{
    while (child_running(child) && lb_now_ns() < until_ns && !(interruptible && events_interrupt()))
        events_wait(until_ns);
    return !child->exists;
}

void children_kill(struct child *children, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (children[i].exists)
            kill(children[i].pid, SIGKILL);
    for (size_t i = count; i-- > 0;) {
        if (children[i].exists)
            TEMP_FAILURE_RETRY(waitpid(children[i].pid, &children[i].status, 0));
        child_abandon(&children[i]);
    }
}

const char *child_fate(const struct child *child)
{
    if (WIFSTOPPED(child->status))
        return keep_format("was stopped by %s", signal_name(WSTOPSIG(child->status)));
    if (WIFSIGNALED(child->status))
        return keep_format("was killed by %s", signal_name(WTERMSIG(child->status)));
    return keep_format("exited with status %d", WEXITSTATUS(child->status));
}
