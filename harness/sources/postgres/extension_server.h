/* A cluster that loads the harness's extension, and the memory that it shares with the coordinator.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_EXTENSION_SERVER_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_EXTENSION_SERVER_H

#include "harness/sources/postgres/backend_request.h"
#include "harness/sources/postgres/cluster.h"

struct extension_server {
    struct cluster cluster;
    int request_file;
    int arena_file;
    struct backend_request *request;
};

/* It is not yet running. NULL if that fails or is interrupted. */
struct extension_server *extension_server_create(const struct installation *installation,
                                                 int wakeup_descriptor, struct error *error);
void extension_server_destroy(struct extension_server *server);

/* The built-in lock that waits as the installation's headers do, such as "tas-isb", or NULL. */
const char *spinlock_model_of(const struct installation *installation, struct error *error);

#endif
