#include "harness/process/keeper.h"

#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t parent_of(pid_t process)
{
    char line[512];
    snprintf(line, sizeof line, "/proc/%d/stat", process);
    FILE *file = fopen(line, "re");
    size_t length = file ? fread(line, 1, sizeof line - 1, file) : 0;
    if (file)
        fclose(file);
    line[length] = '\0';
    /* The name in brackets may hold anything, and the state's letter follows it. */
    const char *fields = strrchr(line, ')');
    return fields && strlen(fields) > 3 ? (pid_t)strtol(fields + 3, NULL, 10) : 0;
}

/* Only its own children, whose ids nobody else can get before they are reaped. Theirs then become
 * its. */
static void kill_descendants(void)
{
    for (pid_t reaped = 0; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        DIR *processes = reaped == 0 ? opendir("/proc") : NULL;
        if (!processes)
            continue;
        for (const struct dirent *entry = NULL; (entry = readdir(processes));) {
            pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
            if (process > 0 && parent_of(process) == getpid())
                kill(process, SIGKILL);
        }
        closedir(processes);
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
    }
}

static int64_t nanoseconds(struct timeval time)
{
    return time.tv_sec * NS_PER_S + time.tv_usec * NS_PER_US;
}

static void await_program(pid_t program, const sigset_t *awaited, struct program_usage *usage)
{
    usage->status = SIGKILL;
    while (sigwaitinfo(awaited, NULL) != SIGTERM) {
        int status = 0;
        for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == program) {
                usage->status = status;
                return;
            }
        }
    }
}

void keeper_start(struct program_usage *usage)
{
    sigset_t awaited;
    sigset_t before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t program = fork();
    if (program == 0) {
        setpgid(0, 0); /* so that what it sends to its own group spares the keeper */
        sigprocmask(SIG_SETMASK, &before, NULL);
        usage->started_ns = lb_now_ns();
        return;
    }
    if (program > 0)
        await_program(program, &awaited, usage);
    else
        usage->not_started = true;
    usage->ended_ns = lb_now_ns();
    kill_descendants();
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    usage->user_ns = nanoseconds(used.ru_utime);
    usage->system_ns = nanoseconds(used.ru_stime);
    usage->context_switches = used.ru_nvcsw + used.ru_nivcsw;
    _exit(program < 0);
}
