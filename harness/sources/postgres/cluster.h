/* A private, throwaway PostgreSQL cluster. It listens on no network. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_CLUSTER_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_CLUSTER_H

#include "harness/host/topology.h"
#include "harness/process/program.h"
#include "harness/sources/postgres/folder.h"
#include "harness/sources/postgres/installation.h"

enum { QUERY_TIMEOUT_S = 60 };
#define PROGRAM_DEADLINE_NS INT64_C(300000000000)

struct cluster {
    const struct installation *installation;
    struct folder folder;
    struct program server;
    uint32_t connections; /* how many the running server allows */

    /* Optional, and to be set before the server starts. */
    struct words settings; /* as "--name=value" */
    const char *first_query;
    struct cpu_order cpus;
    int inherited[MOST_INHERITED_DESCRIPTORS - 1];
    int inherited_count;
};

/* Only its folder, which is still ours to write in. */
bool cluster_create(struct cluster *cluster, const struct installation *installation,
                    struct error *error);
bool cluster_initialise(struct cluster *cluster, struct error *error);
/*
 * Starts the server, or starts it again, unless it runs and has room for so many backends. After a
 * failure, server.output is its log.
 */
bool cluster_ensure_running(struct cluster *cluster, uint32_t backends, struct error *error);
/* Runs in the cluster's folder, as its owner, where nothing points it at another cluster. */
struct program cluster_program(const struct cluster *cluster, struct words arguments);
bool cluster_query(const struct cluster *cluster, const char *text, struct error *error);
/* Ends the server and every backend, whatever they are doing. Returns the end of its log. */
const char *cluster_stop(struct cluster *cluster);
/* The same, but with a checkpoint, so that the next start needs no recovery. */
void cluster_shut_down(struct cluster *cluster);
/* The line of a server's log that tells of a backend's death, or NULL. */
const char *cause_of_death(const char *log);
/* Does nothing unless it was created. */
void cluster_destroy(struct cluster *cluster);

#endif
