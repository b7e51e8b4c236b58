/*
 * Trials whose members are PostgreSQL backends.
 *
 * Each member has a client among the coordinator's children. It opens a connection, calls the
 * extension and sleeps until the backend exits, so a backend that dies is noticed like any other
 * worker.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_BACKENDS_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_BACKENDS_H

#include "harness/plan/source.h"

extern const struct source backend_source;

#endif
