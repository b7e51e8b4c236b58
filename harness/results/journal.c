#include "harness/results/journal.h"

#include "harness/process/events.h"
#include "harness/results/reader.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define READER_POLL_NS (20 * NS_PER_MS)

static bool fail_to_write(const struct journal *journal, struct error *error)
{
    return FAIL(error, "cannot write %s: %s", journal->path ? journal->path : "results to memory",
                strerror(errno));
}

static bool open_memory(struct journal *journal, const char *path, struct error *error)
{
    *journal = (struct journal){memfd_create("results", MFD_CLOEXEC), -1, path, false};
    return journal->memory >= 0 || fail_to_write(journal, error);
}

static bool open_output(struct journal *journal, int flags, struct error *error)
{
    journal->output = open(journal->path, flags | O_APPEND | O_CLOEXEC, 0666);
    if (journal->output < 0 && errno == EEXIST)
        return FAIL(error, "%s already exists; choose another name, or add --overwrite or --resume",
                    journal->path);
    return journal->output >= 0 ||
           FAIL(error, "cannot open %s for writing: %s", journal->path, strerror(errno));
}

/* Workers do not inherit this kind of lock, so it ends the moment that a coordinator is killed. */
static bool claim_output(const struct journal *journal, struct error *error)
{
    if (lockf(journal->output, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
        return FAIL(error, "another run is writing %s", journal->path);
    return true;
}

/* Opening a named pipe waits for its reader, which must not keep an interrupt waiting. */
static bool open_special(struct journal *journal, struct error *error)
{
    while (!open_output(journal, O_WRONLY | O_NONBLOCK, error)) {
        struct stat file;
        if (errno != ENXIO || stat(journal->path, &file) != 0 || !S_ISFIFO(file.st_mode) ||
            events_interrupt())
            return false;
        *error->message = '\0';
        events_wait(lb_now_ns() + READER_POLL_NS);
    }
    return true;
}

bool journal_create(struct journal *journal, const char *path, bool overwrite, struct error *error)
{
    if (!open_memory(journal, path, error) || !path)
        return journal->memory >= 0;
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    /* A pipe or a device has nothing to overwrite. */
    if (exists && !S_ISREG(existing.st_mode))
        return open_special(journal, error);
    journal->replace = overwrite && lstat(path, &existing) == 0;
    if (!open_output(journal, O_WRONLY | O_CREAT | (journal->replace ? 0 : O_EXCL), error))
        return false;
    if (journal->replace)
        return claim_output(journal, error);
    unlink(path);
    close(journal->output);
    journal->output = -1;
    return true;
}

bool journal_reopen(struct journal *journal, const char *path, struct error *error)
{
    if (!open_memory(journal, path, error) || !open_output(journal, O_RDWR, error))
        return false;
    struct stat file;
    if (fstat(journal->output, &file) != 0 || !S_ISREG(file.st_mode))
        return FAIL(error, "%s is not a regular file", path);
    if ((size_t)file.st_size > MAX_RESULT_FILE_BYTES)
        return FAIL(error, "%s is larger than the limit of %zu MiB", path,
                    MAX_RESULT_FILE_BYTES >> 20);
    if (!claim_output(journal, error))
        return false;
    ssize_t copied = 0;
    while ((copied = sendfile(journal->memory, journal->output, NULL, 1 << 30)) > 0)
        continue;
    return copied >= 0 || FAIL(error, "cannot read %s: %s", path, strerror(errno));
}

static bool append_text(struct journal *journal, const char *text, struct error *error)
{
    lseek(journal->memory, 0, SEEK_END);
    bool kept = events_write(journal->memory, text);
    bool saved = journal->output < 0 || events_write(journal->output, text);
    return (kept && saved) || fail_to_write(journal, error);
}

bool journal_mend_end(struct journal *journal, const struct run_record *run, struct error *error)
{
    if (run->cut_line_number > 0) {
        off_t length = (off_t)run->cut_line_offset;
        return (ftruncate(journal->memory, length) == 0 &&
                ftruncate(journal->output, length) == 0) ||
               fail_to_write(journal, error);
    }
    char last = '\n';
    if (pread(journal->memory, &last, 1, lseek(journal->memory, 0, SEEK_END) - 1) < 0)
        return fail_to_write(journal, error);
    return last == '\n' || append_text(journal, "\n", error);
}

bool journal_append(struct journal *journal, const char *line, struct error *error)
{
    if (journal->path && journal->output < 0 &&
        !(open_output(journal, O_WRONLY | O_CREAT | O_EXCL, error) && claim_output(journal, error)))
        return false;
    if (journal->replace && ftruncate(journal->output, 0) != 0)
        return fail_to_write(journal, error);
    journal->replace = false;
    return append_text(journal, keep_format("%s\n", line), error);
}

bool journal_replace_header(const struct journal *journal, const char *line, struct error *error)
{
    size_t bytes = (size_t)lseek(journal->memory, 0, SEEK_END);
    char *text = KEEP(char, bytes + 1);
    const char *replacement = keep_format("%s.new", journal->path);
    int file = open(replacement, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool ok = file >= 0 && pread(journal->memory, text, bytes, 0) == (ssize_t)bytes &&
              events_write(file, line) && events_write(file, strchrnul(text, '\n'));
    ok = close(file) == 0 && ok && rename(replacement, journal->path) == 0;
    return ok || fail_to_write(journal, error);
}

bool journal_is_empty(const struct journal *journal)
{
    return lseek(journal->memory, 0, SEEK_END) <= 0;
}

struct run_record *journal_read(const struct journal *journal, struct error *error)
{
    int copy = dup(journal->memory);
    if (copy < 0) {
        error_set(error, "cannot read the results back: %s", strerror(errno));
        return NULL;
    }
    FILE *stream = allocated(fdopen(copy, "r"));
    rewind(stream);
    struct run_record *run = read_run(stream, journal->path ? journal->path : "the run", error);
    fclose(stream);
    return run;
}

bool journal_close(struct journal *journal, struct error *error)
{
    close(journal->memory);
    return journal->output < 0 || close(journal->output) == 0 || fail_to_write(journal, error);
}
