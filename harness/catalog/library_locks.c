#include "harness/catalog/library_locks.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/plugins.h"
#include "harness/support/carried.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"

#include <string.h>

#ifdef MODULE_nsync
CARRY(nsync, MODULE_nsync)
#endif
#ifdef MODULE_abseil
CARRY(abseil, MODULE_abseil)
#endif
#ifdef MODULE_tbb
CARRY(tbb, MODULE_tbb)
#endif

static const struct carried_file modules[] = {
#ifdef MODULE_nsync
    {"nsync", nsync_start, nsync_end},
#endif
#ifdef MODULE_abseil
    {"abseil", abseil_start, abseil_end},
#endif
#ifdef MODULE_tbb
    {"tbb", tbb_start, tbb_end},
#endif
    {0}};

static const char *lacking(void)
{
    return "its library is missing, or was at build time";
}

#define ABSENT(lock_name)                                                                          \
    {                                                                                              \
        LB_PRIMITIVE_HEADER, .name = (lock_name), .summary = (lock_name),                          \
                             .capabilities = LB_THREADS_ONLY, .unavailable = lacking               \
    }
static const struct lb_primitive absent[] = {ABSENT("nsync"), ABSENT("abseil"), ABSENT("tbb")};

struct words library_lock_names(void)
{
    struct words names = {0};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        words_add(&names, absent[i].name);
    return names;
}

void library_locks_load(const char *name)
{
    struct error shown_as_unavailable;
    for (const struct lb_primitive *lock = absent; lock < absent + COUNT_OF(absent); lock++) {
        if ((name && !names_match(name, lock->name)) || catalog_has_primitive(lock->name))
            continue;
        const struct carried_file *module = modules;
        while (module->path && strcmp(module->path, lock->name) != 0)
            module++;
        const char *path = module->path ? memory_file(module, &shown_as_unavailable) : NULL;
        if (!path || !plugins_load_carried(path, &shown_as_unavailable))
            catalog_add_primitive(lock, &shown_as_unavailable);
    }
}
