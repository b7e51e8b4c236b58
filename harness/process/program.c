#include "harness/process/program.h"

#include "harness/process/events.h"
#include "harness/process/keeper.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* A PostgreSQL server gives its backends five seconds to quit before it kills them. */
#define STOP_DEADLINE_NS (10 * NS_PER_S)
#define HASH_DEADLINE_NS (60 * NS_PER_S)
enum { STREAM_COUNT = 3, KEPT_OUTPUT_BYTES = 64 << 20, LAST_LINES_BYTES = 600 };
enum { STATUS_NOT_STARTED = 127 };

bool enter_as_owner(const char *folder)
{
    struct stat status;
    if (chdir(folder) != 0 || stat(".", &status) != 0)
        return false;
    return status.st_uid == geteuid() ||
           (setgroups(0, NULL) == 0 && setgid(status.st_gid) == 0 && setuid(status.st_uid) == 0);
}

/* By way of high numbers, so that no descriptor is overwritten before it has been copied. */
static void arrange_descriptors(const struct program *program)
{
    int wanted[STREAM_COUNT + MOST_INHERITED_DESCRIPTORS] = {
        program->streams[0], program->streams[1], program->streams[program->errors_apart ? 2 : 1]};
    int count = STREAM_COUNT;
    for (int i = 0; i < program->inherited_count; i++)
        wanted[count++] = program->inherited[i];
    for (int i = 0; i < count; i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD, count);
    for (int i = 0; i < count; i++)
        dup2(wanted[i], i);
    closefrom(count);
}

static bool confine(const struct program *program)
{
    unsigned highest = 0;
    for (size_t i = 0; i < program->cpu_count; i++)
        highest = MAX(highest, program->cpus[i]);
    size_t bytes = CPU_ALLOC_SIZE(highest + 1);
    cpu_set_t *set = keep_array(bytes, 1);
    for (size_t i = 0; i < program->cpu_count; i++)
        CPU_SET_S(program->cpus[i], bytes, set);
    return program->cpu_count == 0 || sched_setaffinity(0, bytes, set) == 0;
}

static void become_program(void *argument)
{
    struct program *program = argument;
    setsid();
    arrange_descriptors(program);
    /* glibc's putenv removes a name that has no value. */
    for (size_t i = 0; i < program->environment.count; i++)
        putenv(keep_text(program->environment.items[i]));
    const int restored[] = {program->stop_signal, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(restored); i++)
        signal(restored[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    const char *name = program->arguments.items[0];
    /* In this order, since a change of user cancels the signal. */
    if (confine(program) && (!program->folder || enter_as_owner(program->folder)) &&
        child_follow_parent(program->stop_signal)) {
        words_add(&program->arguments, NULL);
        if (program->contained)
            keeper_start(program->shared_usage);
        execvp(name, (char *const *)program->arguments.items);
    }
    const char *cause = strerror(errno);
    if (program->contained)
        program->shared_usage->not_started = true;
    dprintf(STDERR_FILENO, "%s could not be started%s: %s\n", name,
            program->folder ? keep_format(" by user %u in %s", geteuid(), program->folder) : "",
            cause);
    _exit(STATUS_NOT_STARTED);
}

static bool open_streams(struct program *program, struct error *error)
{
    bool ok = true;
    for (int i = 0; i < STREAM_COUNT; i++) {
        program->streams[i] = memfd_create("stream", MFD_CLOEXEC);
        ok = ok && fcntl(program->streams[i], F_SETFL, O_APPEND) == 0;
    }
    if (program->contained)
        program->shared_usage = mmap(NULL, sizeof program->usage, PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ok = ok && program->shared_usage != MAP_FAILED &&
         dprintf(program->streams[0], "%s", program->input ?: "") >= 0 &&
         lseek(program->streams[0], 0, SEEK_SET) == 0;
    return ok || FAIL(error, "%s", strerror(errno));
}

static void close_streams(struct program *program)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        close(program->streams[i]);
    program->child.pid = 0;
    if (!program->contained || program->shared_usage == MAP_FAILED)
        return;
    program->usage = *program->shared_usage;
    munmap(program->shared_usage, sizeof program->usage);
    program->child.status = program->child.status ?: program->usage.status;
}

bool program_start(struct program *program, struct error *error)
{
    program->stop_signal = program->stop_signal ?: SIGTERM;
    program->output = program->errors = "";
    if (open_streams(program, error) &&
        child_start(&program->child, SIGKILL, become_program, program, error))
        return true;
    close_streams(program);
    return FAIL_WITHIN(error, "cannot start %s", program->arguments.items[0]);
}

static const char *end_of_file(int file)
{
    off_t end = lseek(file, 0, SEEK_END);
    size_t count = (size_t)MIN(MAX(end, 0), KEPT_OUTPUT_BYTES);
    char *text = KEEP(char, count + 1);
    if (pread(file, text, count, end - (off_t)count) < 0)
        return "";
    /* Text may follow binary output. */
    for (char *zero = text; (zero = memchr(zero, '\0', count - (size_t)(zero - text)));)
        *zero = ' ';
    return text;
}

void program_stop(struct program *program)
{
    struct child *child = &program->child;
    if (child->pid == 0)
        return;
    if (child_running(child)) {
        kill(child->pid, program->stop_signal);
        kill(child->pid, SIGCONT);
    }
    if (!child_await(child, lb_now_ns() + STOP_DEADLINE_NS, false)) {
        kill(-child->pid, SIGKILL);
        children_kill(child, 1);
    }
    program->output = end_of_file(program->streams[1]);
    program->errors = program->errors_apart ? end_of_file(program->streams[2]) : program->output;
    close_streams(program);
}

bool program_run(struct program *program, int64_t allowed_ns, struct error *error)
{
    if (!program_start(program, error))
        return false;
    bool ended = child_await(&program->child, lb_now_ns() + allowed_ns, true);
    program_stop(program);
    const char *name = program->arguments.items[0];
    if (ended)
        return program->child.status == 0 ||
               FAIL(error, "%s failed: %s", name, last_lines(program->errors));
    if (events_interrupt())
        return FAIL(error, "%s was interrupted", name);
    return FAIL(error, "%s did not finish within %s", name, format_time((double)allowed_ns));
}

const char *file_sha256(const char *path, struct error *error)
{
    struct program sum = {.arguments = WORDS("sha256sum", "--zero", "--", path),
                          .errors_apart = true};
    return program_run(&sum, HASH_DEADLINE_NS, error) ? keep_format("%.64s", sum.output) : NULL;
}

const char *last_lines(const char *output)
{
    size_t length = strlen(output);
    if (length > LAST_LINES_BYTES) {
        output += length - LAST_LINES_BYTES;
        const char *next_line = strchr(output, '\n');
        output = next_line && next_line[1] ? next_line + 1 : output;
    }
    struct words lines = {0};
    for (char *rest = keep_text(output), *line = NULL; (line = strsep(&rest, "\n"));)
        if (*trim(line))
            words_add(&lines, trim(line));
    return lines.count > 0 ? words_join(&lines, " | ") : "it printed nothing";
}
