/* Primitives and workloads from shared objects, or from their source. */
#ifndef LOCKBENCH_HARNESS_CATALOG_PLUGINS_H
#define LOCKBENCH_HARNESS_CATALOG_PLUGINS_H

#include "harness/catalog/plugin_build.h"
#include "harness/support/values.h"
#include "harness/support/words.h"
#include "workloads/workload.h"

/*
 * Adds what the file exports to the catalog, for the life of the program. A bare file name means
 * the current folder, and a file that is already loaded changes nothing. After a failure, the
 * descriptors that came before the faulty one stay in the catalog.
 */
bool plugins_load(const char *path, struct error *error);
/* The same for one that is part of the harness, and so is no part of a run's context. */
bool plugins_load_carried(const char *path, struct error *error);
/* For the sources that are loaded from here on. */
void plugins_use_cflags(const char *cflags);
/* From here on, a name that an earlier plugin took may be defined again, as another build of it. */
void plugins_allow_rivals(void);

/* What one plugin exports, by its absolute path. */
struct plugin {
    const char *path;
    const struct plugin_build *build; /* NULL unless it was given as source */
    bool is_carried;
    void *file;
    const struct lb_primitive **primitives;
    size_t primitive_count;
    const struct lb_workload **workloads;
    size_t workload_count;
};

/* NULL unless it is loaded. */
const struct plugin *plugin_at(const char *path);
/* NULL for a built-in lock. */
const struct plugin *plugin_defining(const struct lb_primitive *primitive);
/* Both are NULL if the plugin, which may be NULL, has nothing of that name. */
const struct lb_primitive *plugin_primitive(const struct plugin *plugin, const char *name);
const struct lb_workload *plugin_workload(const struct plugin *plugin, const char *name);

/* Adds the SHA-256 of each to a run's context, under "plugins.PATH". */
bool plugins_describe(struct named_values *context, struct error *error);
/* Whether every plugin of the saved context is in the present one, wherever it now lies. */
bool plugins_match(const struct named_values *saved, const struct named_values *present,
                   struct error *error);

#endif
