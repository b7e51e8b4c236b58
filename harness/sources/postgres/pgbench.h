/* Real select-only pgbench, with pg_stat_statements off, on, and tracking planning as well. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_H

#include "harness/sources/workers/trial.h"

/*
 * Runs whole rounds until about the given time, and at least two. `servers` may have gaps. Under
 * each server's letter it puts "clients", and "tps" with each mode's figure for every round; or
 * else "unavailable", with the reason.
 */
bool pgbench_measure(struct stage *stage, const struct installation *const servers[MAX_SERVERS],
                     int64_t until_ns, json_t *results, struct error *error);

#endif
