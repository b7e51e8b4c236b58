#include "harness/support/files.h"

#include "harness/support/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *absolute_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? keep_block(resolved) : path;
}

struct words distinguishing_ends(const struct words *paths)
{
    size_t common = 0;
    for (const char *slash = NULL;
         paths->count > 0 && (slash = strchr(paths->items[0] + common, '/'));) {
        size_t longer = (size_t)(slash - paths->items[0]) + 1;
        size_t agreeing = 0;
        while (agreeing < paths->count &&
               strncmp(paths->items[agreeing], paths->items[0], longer) == 0)
            agreeing++;
        if (agreeing < paths->count)
            break;
        common = longer;
    }
    struct words ends = {0};
    for (size_t i = 0; i < paths->count; i++)
        words_add(&ends, paths->items[i] + common);
    return ends;
}

bool make_folders(const char *path, struct error *error)
{
    if (!*path)
        return FAIL(error, "--dir needs the name of a folder");
    for (size_t length = 1; length <= strlen(path); length++)
        if ((path[length] == '/' || !path[length]) &&
            mkdir(keep_format("%.*s", (int)length, path), 0777) != 0 && errno != EEXIST)
            return FAIL(error, "cannot make the folder %s: %s", path, strerror(errno));
    return true;
}

const char *cache_folder(const char *name, struct error *error)
{
    const char *base = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (!base || *base != '/')
        base = home && *home ? keep_format("%s/.cache", home) : NULL;
    if (!base) {
        error_set(error, "builds and logs need a cache folder: set XDG_CACHE_HOME or HOME");
        return NULL;
    }
    const char *path = keep_format("%s/lockbench/%s", base, name);
    return make_folders(path, error) ? path : NULL;
}

const char *save_log(const char *text)
{
    struct error error;
    const char *folder = cache_folder("logs", &error);
    char *path = keep_format("%s/XXXXXX.log", folder ?: "");
    int file = folder ? mkstemps(path, (int)strlen(".log")) : -1;
    bool saved = file >= 0 && dprintf(file, "%s", text) >= 0;
    if (file >= 0)
        close(file);
    return saved ? keep_format("the log is %s", path) : "the log could not be saved";
}
