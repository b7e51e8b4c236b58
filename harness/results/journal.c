#include "harness/results/journal.h"

#include "harness/results/reader.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const struct journal *journal, struct error *error)
{
    return FAIL(error, "cannot write %s: %s", journal->path ? journal->path : "results to memory",
                strerror(errno));
}

static bool open_files(struct journal *journal, const char *path, int flags, struct error *error)
{
    *journal = (struct journal){memfd_create("results", MFD_CLOEXEC), -1, path};
    if (journal->memory < 0)
        return fail_to_write(journal, error);
    if (!path)
        return true;
    journal->output = open(path, flags | O_APPEND | O_CLOEXEC, 0666);
    if (journal->output < 0 && errno == EEXIST)
        return FAIL(error, "%s already exists; choose another name, or add --overwrite or --resume",
                    path);
    if (journal->output < 0)
        return FAIL(error, "cannot open %s for writing: %s", path, strerror(errno));
    return true;
}

/* Workers do not inherit this kind of lock, so it ends the moment that a coordinator is killed. */
static bool claim_output(const struct journal *journal, struct error *error)
{
    if (lockf(journal->output, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
        return FAIL(error, "another run is writing %s", journal->path);
    return true;
}

bool journal_create(struct journal *journal, const char *path, bool overwrite, struct error *error)
{
    /* A pipe or a device has nothing to overwrite. */
    struct stat existing;
    bool special = path && stat(path, &existing) == 0 && !S_ISREG(existing.st_mode);
    if (!open_files(journal, path, O_WRONLY | O_CREAT | (overwrite || special ? 0 : O_EXCL), error))
        return false;
    if (!path || special)
        return true;
    return claim_output(journal, error) &&
           (ftruncate(journal->output, 0) == 0 || fail_to_write(journal, error));
}

bool journal_reopen(struct journal *journal, const char *path, struct error *error)
{
    if (!open_files(journal, path, O_RDWR, error))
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

static bool write_all(int file, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        ssize_t written = write(file, text, left);
        if (written < 0)
            return false;
        text += written;
        left -= (size_t)written;
    }
    return true;
}

static bool append_text(struct journal *journal, const char *text, struct error *error)
{
    lseek(journal->memory, 0, SEEK_END);
    bool kept = write_all(journal->memory, text);
    bool saved = journal->output < 0 || write_all(journal->output, text);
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

bool journal_append(struct journal *journal, const json_t *record, struct error *error)
{
    char *text = allocated(json_dumps(record, JSON_ONE_LINE));
    size_t length = strlen(text);
    text = allocated(realloc(text, length + 2));
    memcpy(text + length, "\n", 2);
    bool ok = append_text(journal, text, error);
    free(text);
    return ok;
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
