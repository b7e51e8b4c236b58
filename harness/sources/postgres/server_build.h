/* Servers built from a source tree, by build_server.sh. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_SERVER_BUILD_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_SERVER_BUILD_H

#include "harness/sources/postgres/installation.h"

#define NO_PATCH "none"

struct server_recipe {
    const char *source;
    const char *patch;   /* a path, or NO_PATCH */
    const char *variant; /* the name of a lock */
    size_t copy;         /* above 0, the same server with another layout */
    const char *label;
};

/* Refuses at once what could not be built, and builds nothing. */
bool recipe_check(const struct server_recipe *recipe, struct error *error);

/* Each of these adds what it learns to the run's context. The first comes before the others. */
bool source_describe(const char *source, struct named_values *context, struct error *error);
bool recipe_check_patch(const struct server_recipe *recipe, struct named_values *context,
                        struct error *error);
const struct installation *recipe_build(const struct server_recipe *recipe,
                                        struct named_values *context, struct error *error);

#endif
