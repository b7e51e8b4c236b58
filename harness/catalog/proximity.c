#include "harness/catalog/proximity.h"

#include "harness/support/memory.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

bool restart_beside_plugins(int argc, char **argv)
{
    /* The kernel gives a loader's address only to a program that needs one. */
    void *loader_base = (void *)getauxval(AT_BASE);
    if (!loader_base) {
        prctl(PR_SET_NAME, basename(argv[0]));
        return true;
    }
    Dl_info loader;
    char *program = KEEP(char, PATH_MAX);
    if (!realpath("/proc/self/exe", program) || !dladdr(loader_base, &loader))
        return false;
    char **arguments = KEEP(char *, (size_t)argc + 2);
    memcpy(arguments + 1, argv, (size_t)argc * sizeof *argv);
    arguments[0] = keep_text(loader.dli_fname);
    arguments[1] = program;
    execv(arguments[0], arguments);
    return false;
}
