#include "harness/support/carried.h"

#include "harness/support/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *memory_file(const struct carried_file *contents, struct error *error)
{
    int file = memfd_create(contents ? contents->path : "lockbench", MFD_CLOEXEC);
    ssize_t bytes = contents ? contents->end - contents->start : 0;
    if (file >= 0 && (!contents || write(file, contents->start, (size_t)bytes) == bytes))
        return keep_format("/proc/%d/fd/%d", getpid(), file);
    error_set(error, "cannot make a file in memory: %s", strerror(errno));
    return NULL;
}

const char *carried_text(const struct carried_file *file)
{
    return keep_format("%.*s", (int)(file->end - file->start), file->start);
}
