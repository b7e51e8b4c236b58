#include "harness/catalog/catalog.h"

#include "harness/catalog/conditions.h"
#include "harness/catalog/library_locks.h"
#include "harness/catalog/params.h"
#include "harness/catalog/stand_ins.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"
#include "primitives/table.h"
#include "workloads/table.h"

#include <string.h>

static const struct lb_primitive *const *primitives = builtin_primitives;
static const struct lb_workload *const *workloads = builtin_workloads;
static struct words added_locks;

/* In that release's order. A plugin may be older than any other lock, and so takes its name. */
static const char *const first_released_locks[] = {"tas-isb",
                                                   "tas-nodelay",
                                                   "ttas-isb",
                                                   "ttas-nodelay",
                                                   "ttas-yield",
                                                   "ttas-wfe",
                                                   "ttas-sb",
                                                   "ttas-lfence",
                                                   "ttas-urcu",
                                                   "ttas-backoff",
                                                   "ticket",
                                                   "mcs",
                                                   "mcs-park",
                                                   "futex",
                                                   "futex-spin",
                                                   "pthread",
                                                   "pthread-adaptive",
                                                   "pthread-robust",
                                                   "pthread-pi",
                                                   "pthread-spin",
                                                   "pthread-rwlock",
                                                   "posix-sem",
                                                   "lwlock",
                                                   "lwlock-spin",
                                                   "lwlock-fair",
                                                   "spin-park",
                                                   "ck-fas",
                                                   "ck-ticket",
                                                   "ck-mcs",
                                                   "postgres-spinlock",
                                                   "postgres-lwlock",
                                                   "none",
                                                   NULL};

const struct lb_primitive *const *catalog_primitives(void)
{
    return primitives;
}

const struct lb_workload *const *catalog_workloads(void)
{
    return workloads;
}

const char *primitive_unavailable(const struct lb_primitive *primitive)
{
    return primitive->unavailable ? primitive->unavailable() : NULL;
}

/* With `lacking`, only those that are available and have none of these capabilities. */
static struct words primitive_names(uint32_t lacking)
{
    struct words names = {0};
    for (const struct lb_primitive *const *entry = catalog_primitives(); *entry; entry++)
        if (!lacking || (!((*entry)->capabilities & lacking) && !primitive_unavailable(*entry)))
            words_add(&names, (*entry)->name);
    return names;
}

bool catalog_has_primitive(const char *name)
{
    struct words names = primitive_names(0);
    return words_contain(&names, name);
}

static struct words workload_names(bool only_models)
{
    struct words names = {0};
    for (const struct lb_workload *const *entry = catalog_workloads(); *entry; entry++)
        if (!only_models || (*entry)->step)
            words_add(&names, (*entry)->name);
    return names;
}

/* A copy of a table of `count` pointers, with zeroed room for one more and for the final NULL. */
static void *longer_table(const void *table, size_t count)
{
    return memcpy(KEEP(void *, count + 2), table, count * sizeof(void *));
}

bool catalog_add_primitive(const struct lb_primitive *primitive, struct error *error)
{
    struct words names = primitive_names(0);
    struct words first_released = words_of(first_released_locks);
    size_t position = words_find(&names, primitive->name);
    if (words_contain(&first_released, primitive->name) ||
        words_contain(&added_locks, primitive->name))
        return FAIL(error, "there is already a primitive of that name; --compare=plugin compares "
                           "builds of one lock");
    const struct lb_primitive **table = longer_table(primitives, names.count);
    words_add(&added_locks, primitive->name);
    table[position] = primitive;
    primitives = table;
    return true;
}

bool catalog_add_workload(const struct lb_workload *workload, struct error *error)
{
    struct words names = workload_names(false);
    struct words locks = primitive_names(0);
    size_t position = 0;
    if (words_contain(&names, workload->name))
        return FAIL(error, "there is already a workload of that name");
    if (workload->outer_primitive &&
        !name_choose(&locks, "primitive", workload->outer_primitive, &position, error))
        return FAIL_WITHIN(error, "outer_primitive");
    const struct lb_workload **table = longer_table(workloads, names.count);
    table[names.count] = workload;
    workloads = table;
    return true;
}

const struct lb_primitive *catalog_find_primitive(const char *name, struct error *error)
{
    library_locks_load(name);
    struct words names = primitive_names(0);
    size_t position = 0;
    if (!name_choose(&names, "primitive", name, &position, error))
        return NULL;
    const struct lb_primitive *primitive = catalog_primitives()[position];
    const char *reason = primitive_unavailable(primitive);
    /* Whether a stand-in has a source to run it is for the plan to say. */
    if (reason && !is_stand_in(primitive)) {
        error_set(error, "%s is unavailable here: %s", name, reason);
        return NULL;
    }
    return primitive;
}

const struct lb_workload *catalog_find_workload(const char *name, struct error *error)
{
    struct words names = workload_names(false);
    size_t position = 0;
    if (!name_choose(&names, "workload", name, &position, error))
        return NULL;
    return catalog_workloads()[position];
}

static struct words expand_all(const struct words *names, struct words every)
{
    struct words expanded = {0};
    for (size_t i = 0; i < names->count; i++) {
        if (!names_match(names->items[i], "all")) {
            words_add(&expanded, names->items[i]);
            continue;
        }
        for (size_t j = 0; j < every.count; j++)
            if (!words_contain(names, every.items[j]))
                words_add_once(&expanded, every.items[j]);
    }
    return expanded;
}

struct words catalog_expand_primitives(const struct words *names)
{
    return expand_all(names, primitive_names(LB_NO_EXCLUSION | LB_THREADS_ONLY));
}

struct words catalog_expand_for_threads(const struct words *names)
{
    if (words_contain(names, "all"))
        library_locks_load(NULL);
    return expand_all(names, primitive_names(LB_NO_EXCLUSION));
}

struct words catalog_expand_as_first_released(const struct words *names)
{
    struct words usable = primitive_names(LB_NO_EXCLUSION | LB_THREADS_ONLY);
    struct words known = words_of(first_released_locks);
    struct words every = {0};
    words_add_all(&known, &added_locks);
    for (size_t i = 0; i < known.count; i++)
        if (words_contain(&usable, known.items[i]))
            words_add(&every, known.items[i]);
    return expand_all(names, every);
}

struct words catalog_expand_workloads(const struct words *names)
{
    return expand_all(names, workload_names(true));
}

struct words catalog_owners_of_param(const char *name)
{
    struct words owners = {0};
    for (const struct lb_workload *const *entry = catalog_workloads(); *entry; entry++)
        if (param_find((*entry)->params, name))
            words_add(&owners, (*entry)->name);
    for (const struct lb_primitive *const *entry = catalog_primitives(); *entry; entry++)
        if (param_find((*entry)->params, name))
            words_add(&owners, (*entry)->name);
    return owners;
}

bool catalog_has_param(const char *name)
{
    return param_find(condition_params, name) || catalog_owners_of_param(name).count > 0;
}
