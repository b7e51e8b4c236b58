/* An installed PostgreSQL, as its pg_config describes it. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_INSTALLATION_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_INSTALLATION_H

#include "harness/support/words.h"

struct installation {
    const char *pg_config;   /* as the user gave it */
    const char *description; /* "PostgreSQL 18.6 in /usr/local/pgsql/bin" */
    const char *programs;    /* a folder, as are the next two */
    const char *headers;
    const char *libraries;
    struct words compiler_flags; /* those of its own that can change inline code */
};

/*
 * NULL, saying what to install, unless the extension can be built and run there. With a NULL
 * pg_config it is the one on the PATH. Equal arguments give the same pointer.
 */
const struct installation *installation_find(const char *pg_config, struct error *error);

const char *installation_program(const struct installation *installation, const char *name);
bool installation_has_library(const struct installation *installation, const char *name);

#endif
