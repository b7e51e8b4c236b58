/* From a request to what each cell of pgbench needs: a server, its settings and a script. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_PLAN_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_PLAN_H

#include "harness/plan/source.h"
#include "harness/sources/postgres/server_build.h"

enum { PGBENCH_SCRIPT, PGBENCH_SCALE, PGBENCH_PROTOCOL, PGBENCH_PGSS };
enum pgss_mode { PGSS_MODE_OFF, PGSS_MODE_ON, PGSS_MODE_PLANNING };

extern const struct lb_workload pgbench_workload;

/* A cell's `source_data`. */
struct pgbench_cell {
    const struct installation *installation; /* or NULL, for one that the recipe builds */
    struct server_recipe recipe;             /* its label serves either way */
    struct words settings;                   /* of the server */
    const char *script;
    bool script_is_file;
    struct cpu_order server_cpus;
    struct cpu_order client_cpus;
};

/* The source's functions of the same names. */
bool pgbench_takes_text(const char *name);
bool pgbench_complete(struct request *request, struct error *error);
bool pgbench_is_installed(const struct request *request, struct error *error);
bool pgbench_fit(struct plan_cell *cell, const struct request *request,
                 const struct topology *topology, struct error *error);

#endif
