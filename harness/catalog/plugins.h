/* Primitives and workloads from shared objects. */
#ifndef LOCKBENCH_HARNESS_CATALOG_PLUGINS_H
#define LOCKBENCH_HARNESS_CATALOG_PLUGINS_H

#include "harness/support/error.h"

/*
 * Adds what the file exports to the catalog, for the life of the program. A bare file name means
 * the current folder, and a file that is already loaded changes nothing. After a failure, the
 * descriptors that came before the faulty one stay in the catalog.
 */
bool plugins_load(const char *path, struct error *error);

#endif
