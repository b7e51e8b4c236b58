#include "harness/sources/postgres/extension/files.h"

#define EACH_FILE(X)                                                                               \
    X(library, EXTENSION_LIBRARY_PATH, BACKEND_LIBRARY)                                            \
    SOURCE(X, source, EXTENSION_SOURCE_PATH)                                                       \
    SOURCE(X, serve, "harness/sources/postgres/extension/serve.h")                                 \
    SOURCE(X, postgres, "primitives/postgres.h")                                                   \
    SOURCE(X, primitive, "primitives/primitive.h")
#define SOURCE(X, name, path) X(name, path, SOURCE_FOLDER "/" path)

#define CARRY_FILE(name, path, origin) CARRY(name, origin)
EACH_FILE(CARRY_FILE)

#define ENTRY(name, path, origin) {path, name##_start, name##_end},
const struct carried_file extension_files[] = {EACH_FILE(ENTRY){0}};
