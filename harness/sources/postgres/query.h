/* Queries. This speaks the few messages of PostgreSQL's protocol that they take, so that the
 * harness builds without libpq and can reach nothing but the socket that it is given. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_QUERY_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_QUERY_H

#include "harness/support/words.h"

#include <stdint.h>

#define CLUSTER_ROLE "lockbench"
#define CLUSTER_DATABASE "postgres"
#define CLUSTER_PORT "5432" /* only part of the socket's name */

/* Returns a socket, or -1. The timeout is for each exchange, and 0 is none. */
int connection_open(const char *socket_folder, int64_t timeout_s, struct error *error);
/* Adds the first column of each row to `rows`, which may be NULL. */
bool connection_query(int connection, const char *text, struct words *rows, struct error *error);
/* Returns once the backend has exited. */
void connection_close(int connection);

/* All three, for one query in a new backend. */
bool query_run(const char *socket_folder, const char *text, int64_t timeout_s, struct error *error);

#endif
