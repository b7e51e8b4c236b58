/* Where the part of the extension that knows PostgreSQL meets the part that knows Lockbench. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_EXTENSION_SERVE_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_EXTENSION_SERVE_H

#include "primitives/primitive.h"

/*
 * Does one job of the request in the calling backend, and returns NULL or what went wrong.
 * `server_locks` ends with NULL, and takes the place of built-in locks of the same names.
 */
__attribute__((visibility("default"))) const char *
lockbench_serve(int32_t job, const struct lb_primitive *const *server_locks);

#endif
