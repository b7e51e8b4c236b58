/* An installed PostgreSQL, as its pg_config describes it. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_INSTALLATION_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_INSTALLATION_H

#include "harness/plan/cell.h"

struct installation {
    const char *pg_config;   /* as the user gave it */
    const char *description; /* "PostgreSQL 18.6 in /usr/local/pgsql/bin" */
    const char *programs;    /* a folder, as are the next two */
    const char *headers;
    const char *libraries;
    struct words compiler_flags; /* those of its own that can change inline code */
    bool is_built;               /* by the harness, which may move it */
};

/*
 * NULL, saying what to install, unless a server can be run from there. With a NULL
 * pg_config it is the one on the PATH. Equal arguments give the same pointer.
 */
const struct installation *installation_find(const char *pg_config, struct error *error);

const char *installation_program(const struct installation *installation, const char *name);
bool installation_has_library(const struct installation *installation, const char *name);

/* Each fails, saying what to install. */
typedef bool installation_check(const struct installation *installation, struct error *error);
installation_check installation_can_compile;
installation_check installation_has_pgbench;

/* Of the cell's server, in --pg-config. */
size_t server_position(const struct plan_cell *cell);
const struct installation *installation_of_cell(const struct plan_cell *cell,
                                                const struct request *request, struct error *error);
/* A source's `is_installed`. Naming a bad installation is an error of another kind. */
bool installations_are_present(const struct request *request, installation_check *check,
                               struct error *error);

#endif
