#include "harness/process/events.h"

#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

static int signal_descriptor = -1;
static sigset_t watched;
static sigset_t mask_before_hold;
static int interrupt;
static bool suspended;

static bool watch(int number, struct error *error)
{
    if (signal_descriptor < 0)
        sigemptyset(&watched);
    sigaddset(&watched, number);
    sigprocmask(SIG_BLOCK, &watched, NULL);
    signal_descriptor = signalfd(signal_descriptor, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
    return signal_descriptor >= 0 || FAIL(error, "cannot watch for signals: %s", strerror(errno));
}

bool events_watch_children(struct error *error)
{
    if (signal_descriptor >= 0)
        return true;
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would hide how children died */
    return watch(SIGCHLD, error);
}

void events_reset(void)
{
    close(signal_descriptor);
    signal_descriptor = -1;
    interrupt = 0;
}

bool events_hold_signals(struct error *error)
{
    static const int held[] = {SIGINT,  SIGTERM, SIGQUIT, SIGUSR1,
                               SIGUSR2, SIGALRM, SIGXCPU, SIGCONT};
    bool ok = events_watch_children(error);
    sigprocmask(SIG_BLOCK, NULL, &mask_before_hold);
    for (size_t i = 0; ok && i < COUNT_OF(held); i++)
        ok = watch(held[i], error);
    struct sigaction on_hangup;
    sigaction(SIGHUP, NULL, &on_hangup);
    /* It is ignored under nohup. */
    return ok && (on_hangup.sa_handler == SIG_IGN || watch(SIGHUP, error));
}

int events_release_signals(void)
{
    events_wait(0);
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    signalfd(signal_descriptor, &watched, 0);
    sigprocmask(SIG_SETMASK, &mask_before_hold, NULL);
    int number = interrupt;
    interrupt = 0;
    return number;
}

int events_interrupt(void)
{
    return interrupt;
}

bool events_suspended(void)
{
    return suspended;
}

void events_forget_suspension(void)
{
    suspended = false;
}

/* Returns whether the descriptor is ready. A negative one never is. */
static bool wait_for(int64_t until_ns, int descriptor, short readiness)
{
    int64_t left_ns = MAX(0, until_ns - lb_now_ns());
    struct timespec timeout = {left_ns / NS_PER_S, left_ns % NS_PER_S};
    struct pollfd sources[] = {{signal_descriptor, POLLIN, 0}, {descriptor, readiness, 0}};
    ppoll(sources, COUNT_OF(sources), &timeout, NULL);
    struct signalfd_siginfo signal;
    while (read(signal_descriptor, &signal, sizeof signal) == sizeof signal) {
        if (signal.ssi_signo == SIGCONT)
            suspended = true;
        else if (signal.ssi_signo != SIGCHLD)
            interrupt = (int)signal.ssi_signo;
    }
    return sources[1].revents != 0;
}

void events_wait(int64_t until_ns)
{
    wait_for(until_ns, -1, 0);
}

void events_wait_or_wakeup(int64_t until_ns, int eventfd)
{
    if (wait_for(until_ns, eventfd, POLLIN))
        eventfd_read(eventfd, &(eventfd_t){0});
}

/* A pipe that is ready takes a short line whole. For longer ones it must be non-blocking. */
bool events_write(int descriptor, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        bool ready = wait_for(interrupt ? 0 : INT64_MAX, descriptor, POLLOUT);
        if (!ready && interrupt) {
            errno = EINTR;
            return false;
        }
        ssize_t written = ready ? write(descriptor, text, left) : 0;
        if (written < 0 && errno != EAGAIN)
            return false;
        text += MAX(written, 0);
        left -= (size_t)MAX(written, 0);
    }
    return true;
}

const char *signal_name(int number)
{
    const char *name = sigabbrev_np(number);
    return name ? keep_format("SIG%s", name) : keep_format("signal %d", number);
}
