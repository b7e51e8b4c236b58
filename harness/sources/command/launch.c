#include "harness/sources/command/launch.h"

#include "harness/process/events.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREPARE_DEADLINE_NS (3600 * NS_PER_S)

bool preload_open(struct preload *preload, const struct carried_file *library, size_t control_bytes,
                  const char *plugin, struct error *error)
{
    *preload = (struct preload){
        memfd_create(library->path, MFD_CLOEXEC), memfd_create("lockbench-control", MFD_CLOEXEC),
        plugin ? open(plugin, O_RDONLY | O_CLOEXEC) : -1, MAP_FAILED, control_bytes};
    ssize_t bytes = library->end - library->start;
    if (write(preload->library_file, library->start, (size_t)bytes) == bytes &&
        ftruncate(preload->control_file, (off_t)control_bytes) == 0 &&
        (!plugin || preload->plugin_file >= 0))
        preload->control = mmap(NULL, control_bytes, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_NORESERVE, preload->control_file, 0);
    return preload->control != MAP_FAILED ||
           FAIL(error, "cannot prepare the library to preload: %s", strerror(errno));
}

void preload_close(const struct preload *preload)
{
    if (preload->control != MAP_FAILED)
        munmap(preload->control, preload->control_bytes);
    close(preload->library_file);
    close(preload->control_file);
    if (preload->plugin_file >= 0)
        close(preload->plugin_file);
}

/* It works whatever descriptors the command closes, and has no space or colon for LD_PRELOAD. */
static const char *path_of(int file)
{
    return keep_format("/proc/%d/fd/%d", getpid(), file);
}

static struct words environment_for(const struct preload *preload)
{
    return WORDS(keep_format(CONTROL_VARIABLE "=%s", path_of(preload->control_file)),
                 keep_format("LD_PRELOAD=%s %s %s", path_of(preload->library_file),
                             getenv("LD_PRELOAD") ?: "",
                             preload->plugin_file >= 0 ? path_of(preload->plugin_file) : ""));
}

static const char *filled_in(const char *text, uint32_t workers)
{
    for (const char *at = NULL; (at = strstr(text, WORKERS_PLACEHOLDER));)
        text = keep_format("%.*s%u%s", (int)(at - text), text, workers,
                           at + strlen(WORKERS_PLACEHOLDER));
    return text;
}

struct words command_of(const struct request *request, uint32_t workers)
{
    struct words command = {0};
    for (size_t i = 0; i < request->command.count; i++)
        words_add(&command, filled_in(request->command.items[i], workers));
    return command;
}

bool command_has_placeholder(const struct request *request)
{
    return strstr(words_join(&request->command, " "), WORKERS_PLACEHOLDER) ||
           strstr(request_option(request, "prepare") ?: "", WORKERS_PLACEHOLDER);
}

static const char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return name;
    for (char *rest = keep_text(getenv("PATH") ?: "/bin:/usr/bin"), *folder = NULL;
         (folder = strsep(&rest, ":"));)
        if (access(keep_format("%s/%s", *folder ? folder : ".", name), X_OK) == 0)
            return keep_format("%s/%s", *folder ? folder : ".", name);
    return NULL;
}

static bool is_static(const char *path)
{
    FILE *file = fopen(path, "re");
    Elf64_Ehdr header;
    bool is_elf = file && fread(&header, sizeof header, 1, file) == 1 &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                  header.e_ident[EI_CLASS] == ELFCLASS64 &&
                  fseek(file, (long)header.e_phoff, SEEK_SET) == 0;
    bool has_loader = false;
    Elf64_Phdr segment;
    for (unsigned i = 0;
         is_elf && i < header.e_phnum && fread(&segment, sizeof segment, 1, file) == 1; i++)
        has_loader |= segment.p_type == PT_INTERP;
    if (file)
        fclose(file);
    return is_elf && !has_loader;
}

bool command_check(const struct request *request, bool preloaded, struct error *error)
{
    if (request->command.count == 0)
        return FAIL(error, "give the command after --, as in: -- pigz -k big.tar");
    const char *name = request->command.items[0];
    const char *path = find_program(name);
    if (!path)
        return FAIL(error,
                    "cannot start %s: it is not on the PATH. No shell is involved, so each "
                    "argument is a word of its own",
                    shell_quoted(name));
    /* --prepare may be what makes it. */
    if (access(path, X_OK) != 0 && !request_option(request, "prepare") &&
        !strstr(name, WORKERS_PLACEHOLDER))
        return FAIL(error, "cannot start %s: %s", shell_quoted(name), strerror(errno));
    return !preloaded || !is_static(path) ||
           FAIL(error,
                "%s is a static binary, so its locks can be neither replaced nor seen, and there "
                "is no winner. Link it dynamically",
                name);
}

static struct program contained(const struct launch *launch, struct words arguments)
{
    const struct cpu_order *cpus = &launch->topology->orders[PIN_COMPACT];
    return (struct program){
        .arguments = arguments, .contained = true, .cpus = cpus->cpus, .cpu_count = cpus->count};
}

bool launch_prepare(const struct launch *launch, struct error *error)
{
    const char *text = request_option(launch->request, "prepare");
    if (!text)
        return true;
    struct program shell = contained(launch, WORDS("sh", "-c", filled_in(text, launch->workers)));
    return program_run(&shell, PREPARE_DEADLINE_NS, error) || events_interrupt() ||
           FAIL(error, "--prepare %s: %s", child_fate(&shell.child), last_lines(shell.output));
}

bool launch_run(struct launch *launch, struct error *error)
{
    struct program *program = &launch->program;
    const struct control *control = launch->preload ? launch->preload->control : NULL;
    *program = contained(launch, command_of(launch->request, launch->workers));
    if (control)
        program->environment = environment_for(launch->preload);
    if (!program_start(program, error))
        return false;
    bool ended = child_await(&program->child, lb_now_ns() + launch->deadline_ns, true);
    program_stop(program);
    const char *name = program->arguments.items[0];
    if (events_interrupt())
        return true;
    if (program->usage.not_started)
        return FAIL(error, "%s", last_lines(program->output));
    if (control && control->refused)
        return FAIL(error, "the lock cannot serve in a program: %.255s", control->failure);
    if (control && *control->failure)
        launch->failure = keep_format("the lock gave up: %.255s", control->failure);
    else if (!ended)
        launch->failure = keep_format(
            "%s did not finish within %s, which --deadline changes; its last output: %s", name,
            format_time((double)launch->deadline_ns), last_lines(program->output));
    else if (program->child.status != 0)
        launch->failure = keep_format("%s %s; its last output: %s", name,
                                      child_fate(&program->child), last_lines(program->output));
    return !control || launch->failure || control->processes > 0 ||
           FAIL(error,
                "%s ignored LD_PRELOAD, as a static, set-user-ID or 32-bit program does, so there "
                "is no winner",
                name);
}
