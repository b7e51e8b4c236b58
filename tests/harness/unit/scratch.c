#include "tests/harness/unit/scratch.h"

#include "harness/support/memory.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *folder;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!folder) {
        folder = allocated(mkdtemp(keep_format("%s/lockbench.XXXXXX", getenv("TMPDIR") ?: "/tmp")));
        atexit(remove_folder);
    }
    return keep_format("%s/%s", folder, name);
}

const char *scratch_file(const char *name, const char *contents)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(scratch_path(keep_format("%.*s", (int)(slash - name), name)), 0700);
    FILE *stream = allocated(fopen(scratch_path(name), "w"));
    fputs(contents, stream);
    fclose(stream);
    return scratch_path(name);
}
