#include "harness/support/files.h"

#include "harness/support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
