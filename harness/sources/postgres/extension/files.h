/* The files from which the extension is built, carried inside the harness. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_EXTENSION_FILES_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_EXTENSION_FILES_H

#include "harness/support/carried.h"

#define EXTENSION_LIBRARY_PATH "lockbench_backend.so"
#define EXTENSION_SOURCE_PATH "harness/sources/postgres/extension/server_locks.c"

/* The library comes first. Ends with a NULL path. */
extern const struct carried_file extension_files[];

#endif
