/*
 * A trial whose members are PostgreSQL backends.
 *
 * Each member has a client among the coordinator's crew. It opens a connection, calls the extension
 * and sleeps until the backend exits, so a backend that dies is noticed like any other worker.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_BACKENDS_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_BACKENDS_H

#include "harness/sources/postgres/cluster.h"
#include "harness/sources/workers/crew.h"

/* The trial as the coordinator must lay it out, to agree with the backends. */
struct backend_spec {
    struct trial_spec spec;
    struct lb_primitive lock;
};

/* Tells the cluster of the next trial, and learns how large its lock is there. */
bool backends_brief(struct cluster *cluster, const struct trial_spec *spec,
                    struct backend_spec *agreed, struct error *error);
/* An address that is free both here and in a backend. */
void *backends_arena_address(void);
/* Runs the workload's set_up in a backend, since only there can the server's locks be made. */
bool backends_set_up(struct cluster *cluster, const struct arena *arena,
                     struct lb_findings *findings, struct error *error);
/* What a member's client does. */
child_job backends_client;
/* Returns once no backend of the trial is left: NULL, or what the server logged about a death. */
const char *backends_end(struct crew *crew);

#endif
