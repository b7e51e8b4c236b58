#include "harness/sources/postgres/folder.h"

#include "harness/process/program.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#define REMOVAL_DEADLINE_NS (30 * NS_PER_S)
/* The socket's whole path must fit in 108 bytes. */
enum { LONGEST_PARENT_BYTES = 64, SEGMENT_LINE = 7, OPEN_FOLDERS = 16 };

/* Only a server that was killed leaves its lock file, and the System V segment that it names. */
static void remove_abandoned_segment(void)
{
    FILE *lock_file = fopen(DATA_SUBFOLDER "/postmaster.pid", "re");
    if (!lock_file)
        return;
    char line[256];
    int number = 0;
    while (number < SEGMENT_LINE && fgets(line, sizeof line, lock_file))
        number++;
    fclose(lock_file);
    if (number < SEGMENT_LINE)
        return;
    char *rest = NULL;
    key_t key = (key_t)strtoul(line, &rest, 10);
    int segment = (int)strtol(rest, NULL, 10);
    if (key != IPC_PRIVATE && shmget(key, 0, 0) == segment)
        shmctl(segment, IPC_RMID, NULL);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

/* Root must not walk a tree that another user can rearrange. */
static void empty_as_owner(void *path)
{
    if (enter_as_owner(path)) {
        remove_abandoned_segment();
        nftw(".", remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
}

struct removal {
    const char *path;
    int pipe_ends[2];
};

/* In a session of its own and deaf to signals, it outlasts whatever ends the coordinator's group.
 */
static void remove_when_unused(void *argument)
{
    const struct removal *removal = argument;
    setsid();
    dup2(removal->pipe_ends[0], STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    char byte = 0;
    while (read(STDIN_FILENO, &byte, 1) > 0)
        continue;
    struct child emptier;
    struct error unsaid; /* rmdir fails too */
    if (child_start(&emptier, 0, empty_as_owner, keep_text(removal->path), &unsaid))
        child_await(&emptier, INT64_MAX, false);
    if (rmdir(removal->path) != 0)
        dprintf(STDERR_FILENO, "harness: cannot remove %s: %s\n", removal->path, strerror(errno));
}

static bool choose_path(struct folder *folder, struct error *error)
{
    const char *asked = getenv("TMPDIR");
    asked = asked && *asked ? asked : "/tmp";
    char *parent = realpath(asked, NULL);
    if (!parent)
        return FAIL(error, "cannot use %s for a temporary folder: %s", asked, strerror(errno));
    keep_block(parent);
    /* PostgreSQL would take these for the syntax of a list, and look outside the folder. */
    if (strlen(parent) > LONGEST_PARENT_BYTES || strpbrk(parent, ",\"'\\$`\n"))
        return FAIL(error,
                    "%s cannot hold the server's socket: set TMPDIR to a path of at most %d bytes, "
                    "without commas, quotes, backslashes or dollar signs",
                    parent, LONGEST_PARENT_BYTES);
    folder->path = mkdtemp(keep_format("%s/lockbench-XXXXXX", parent));
    return folder->path || FAIL(error, "cannot make a folder in %s: %s", parent, strerror(errno));
}

bool folder_create(struct folder *folder, struct error *error)
{
    struct removal removal;
    if (pipe2(removal.pipe_ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    bool ok = choose_path(folder, error);
    removal.path = folder->path;
    if (ok && !child_start(&folder->remover, 0, remove_when_unused, &removal, error)) {
        ok = FAIL_WITHIN(error, "cannot start the process that removes %s", folder->path);
        rmdir(folder->path);
    }
    close(removal.pipe_ends[0]);
    folder->lease = removal.pipe_ends[1];
    if (!ok)
        close(folder->lease);
    return ok;
}

bool folder_write(const struct folder *folder, const char *path, const void *bytes, size_t count,
                  struct error *error)
{
    char *whole = keep_format("%s/%s", folder->path, path);
    for (char *slash = whole + strlen(folder->path); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(whole, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(whole, "wxe");
    bool written = file && fwrite(bytes, 1, count, file) == count;
    if (file && fclose(file) != 0)
        written = false;
    return written || FAIL(error, "cannot write %s: %s", whole, strerror(errno));
}

/* The folder itself comes last, so the new owner cannot get in while root is still at work. */
bool folder_hand_over(const struct folder *folder, uid_t user, gid_t group, struct error *error)
{
    FTS *walk = allocated(
        fts_open((char *const[]){keep_text(folder->path), NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    bool ok = true;
    for (const FTSENT *entry = NULL; ok && (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D && lchown(entry->fts_path, user, group) != 0)
            ok = FAIL(error, "cannot give %s to user %u: %s", entry->fts_path, user,
                      strerror(errno));
    fts_close(walk);
    return ok;
}

void folder_remove(struct folder *folder)
{
    close(folder->lease);
    /* If something still holds the lease, the remover is left to finish when that has gone. */
    child_await(&folder->remover, lb_now_ns() + REMOVAL_DEADLINE_NS, false);
    child_abandon(&folder->remover);
}
