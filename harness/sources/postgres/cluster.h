/* A private, throwaway PostgreSQL cluster with the extension loaded. It listens on no network. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_CLUSTER_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_CLUSTER_H

#include "harness/process/program.h"
#include "harness/sources/postgres/backend_request.h"
#include "harness/sources/postgres/folder.h"
#include "harness/sources/postgres/installation.h"

enum { QUERY_TIMEOUT_S = 60 };
#define PROGRAM_DEADLINE_NS INT64_C(300000000000)

struct cluster {

    const struct installation *installation;

    struct folder folder;
    struct program server;
    uint32_t connections; /* how many the running server allows */
    int request_file;
    int arena_file;
    int wakeup_descriptor;
    struct backend_request *request;
};

/* Its server is not yet running. NULL if that fails or is interrupted. */
struct cluster *cluster_create(const struct installation *installation, int wakeup_descriptor,
                               struct error *error);
/* Starts the server, or starts it again, unless it runs and has room for so many backends. */
bool cluster_ensure_running(struct cluster *cluster, uint32_t backends, struct error *error);
/* Runs in the cluster's folder, as its owner, where nothing points it at another cluster. */
struct program cluster_program(const struct cluster *cluster, struct words arguments);
/* `number` may be NULL. */
bool cluster_query(const struct cluster *cluster, const char *text, double *number,
                   struct error *error);
/* Ends the server and every backend, whatever they are doing. Returns the end of its log. */
const char *cluster_stop(struct cluster *cluster);
void cluster_destroy(struct cluster *cluster);

#endif
