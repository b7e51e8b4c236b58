/* Compiling a plugin that was given as source. */
#ifndef LOCKBENCH_HARNESS_CATALOG_PLUGIN_BUILD_H
#define LOCKBENCH_HARNESS_CATALOG_PLUGIN_BUILD_H

#include "harness/support/words.h"

struct plugin_build {
    struct words compile; /* the compiler and its flags */
    const char *compiler; /* its version */
    const char *sha256;   /* of the source after preprocessing, and so with its headers */
    const char *binary;
};

bool is_plugin_source(const char *path);
/* With the harness's own flags, and then `cflags`, which are split as a shell would. NULL on
 * failure. */
const struct plugin_build *plugin_build(const char *source, const char *cflags,
                                        struct error *error);
/* Runs a command that compiles, with the two plugin headers in reach. Returns its output, or NULL.
 */
const char *run_with_plugin_headers(struct words command, struct error *error);

#endif
