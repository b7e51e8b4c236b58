/*
 * One query in a new backend. It speaks the few messages of PostgreSQL's protocol that this takes,
 * so that the harness builds without libpq and can reach nothing but the socket that it is given.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_QUERY_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_QUERY_H

#include "harness/support/error.h"

#include <stdint.h>

#define CLUSTER_ROLE "lockbench"
#define CLUSTER_DATABASE "postgres"
#define CLUSTER_PORT "5432" /* only part of the socket's name */

struct query {
    const char *socket_folder;
    const char *text;
    int64_t timeout_s; /* for each exchange; 0 for none */
    double number;     /* the answer's first column, if it had a row */
};

/* On success the backend has exited. */
bool query_run(struct query *query, struct error *error);

#endif
