#include "harness/run/events.h"

#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <linux/sched.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's struct sched_attr, which glibc declares only from version 2.41. */
struct scheduling_request {
    uint32_t size;
    uint32_t policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns;
    uint64_t deadline_ns;
    uint64_t period_ns;
};

/*
 * Among hundreds of busy workers, a waking coordinator would queue for its CPU and overshoot the
 * window. A short slice, which any user may ask for, gets it there sooner without a larger share.
 * Children do not inherit it, and kernels before 6.12 ignore it. The flag that keeps it from them
 * would also take away a raised priority, so a user who has one goes without.
 */
static void ask_for_prompt_wakeups(void)
{
    int niceness = getpriority(PRIO_PROCESS, 0);
    if (niceness < 0)
        return;
    struct scheduling_request request = {
        .size = sizeof request,
        .policy = SCHED_NORMAL,
        .flags = SCHED_FLAG_RESET_ON_FORK,
        .nice = niceness,
        .slice_ns = 100 * NS_PER_US,
    };
    syscall(SYS_sched_setattr, 0, &request, 0);
}

bool events_open(struct events *events, struct error *error)
{
    static const int watched_signals[] = {SIGINT,  SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2,
                                          SIGALRM, SIGXCPU, SIGCHLD, SIGCONT};
    *events = (struct events){0};
    sigset_t watched;
    sigemptyset(&watched);
    for (size_t i = 0; i < COUNT_OF(watched_signals); i++)
        sigaddset(&watched, watched_signals[i]);
    struct sigaction on_hangup;
    sigaction(SIGHUP, NULL, &on_hangup);
    if (on_hangup.sa_handler != SIG_IGN) /* as under nohup */
        sigaddset(&watched, SIGHUP);
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would hide how workers died */
    sigprocmask(SIG_BLOCK, &watched, &events->mask_before);
    events->signals = signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
    events->doorbell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (events->signals < 0 || events->doorbell < 0)
        return FAIL(error, "cannot watch for signals: %s", strerror(errno));
    ask_for_prompt_wakeups();
    return true;
}

void events_close(struct events *events)
{
    events_wait(events, 0);
    close(events->signals);
    close(events->doorbell);
    sigprocmask(SIG_SETMASK, &events->mask_before, NULL);
}

void events_wait(struct events *events, int64_t until_ns)
{
    int64_t left_ns = MAX(0, until_ns - lb_now_ns());
    struct timespec timeout = {left_ns / NS_PER_S, left_ns % NS_PER_S};
    struct pollfd sources[] = {{events->signals, POLLIN, 0}, {events->doorbell, POLLIN, 0}};
    ppoll(sources, COUNT_OF(sources), &timeout, NULL);
    eventfd_t rings = 0;
    if (sources[1].revents)
        eventfd_read(events->doorbell, &rings);
    struct signalfd_siginfo signal;
    while (read(events->signals, &signal, sizeof signal) == sizeof signal) {
        if (signal.ssi_signo == SIGCONT)
            events->continued = true;
        else if (signal.ssi_signo != SIGCHLD)
            events->interrupt = (int)signal.ssi_signo;
    }
}

const char *signal_name(int number)
{
    const char *name = sigabbrev_np(number);
    return name ? keep_format("SIG%s", name) : keep_format("signal %d", number);
}
