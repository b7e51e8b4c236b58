/* A private, throwaway PostgreSQL cluster with the extension loaded. It listens on no network. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_CLUSTER_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_CLUSTER_H

#include "harness/sources/postgres/briefing.h"
#include "harness/sources/postgres/installation.h"
#include "harness/sources/postgres/tool.h"

enum { QUERY_TIMEOUT_S = 60 };

struct cluster {
    struct cluster *next;
    const struct installation *installation;
    struct events *events;
    struct folder folder;
    struct tool server;
    uint32_t connections; /* how many the running server allows */
    int briefing_file;
    int arena_file;
    struct briefing *briefing;
};

/*
 * The installation's cluster from the list, with a running server that has room for so many
 * backends. It is made, or started again, as needed. NULL if that fails or is interrupted.
 */
struct cluster *cluster_obtain(struct cluster **list, const struct installation *installation,
                               uint32_t backends, struct events *events, struct error *error);
/* `number` may be NULL. */
bool cluster_query(const struct cluster *cluster, const char *text, double *number,
                   struct error *error);
/* Ends the server and every backend, whatever they are doing. Returns the end of its log. */
const char *cluster_stop(struct cluster *cluster);
void clusters_remove(struct cluster **list);

#endif
