#include "harness/sources/postgres/pgbench.h"

#include "harness/sources/postgres/backends.h"
#include "harness/sources/postgres/cluster.h"
#include "harness/sources/postgres/query.h"
#include "harness/support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A fixed count of statements, since pgbench's clock has only whole seconds. */
enum { STATEMENTS_PER_CLIENT = 2000, FEWEST_ROUNDS = 2 };

#define TRACKING "-c compute_query_id=on -c pg_stat_statements.track=top"

static const struct mode {
    const char *name;
    const char *server_options;
    int recordings; /* for each statement */
} modes[] = {
    {"off", NULL, 0},
    {"on", TRACKING, 1},
    {"planning", TRACKING " -c pg_stat_statements.track_planning=on", 2},
};

static const char *run_pgbench(const struct cluster *cluster, const char *const *arguments,
                               const char *server_options, struct error *error)
{
    struct program pgbench = cluster_program(
        cluster, WORDS(installation_program(cluster->installation, "pgbench"), "--host",
                       cluster->folder.path, "--port", CLUSTER_PORT, "--username", CLUSTER_ROLE));
    if (server_options)
        words_add(&pgbench.environment, keep_format("PGOPTIONS=%s", server_options));
    for (; *arguments; arguments++)
        words_add(&pgbench.arguments, *arguments);
    words_add(&pgbench.arguments, CLUSTER_DATABASE);
    return program_run(&pgbench, PROGRAM_DEADLINE_NS, error) ? pgbench.output : NULL;
}

static bool prepare(const struct cluster *cluster, struct error *error)
{
    return cluster_query(cluster, "CREATE EXTENSION IF NOT EXISTS pg_stat_statements", NULL,
                         error) &&
           run_pgbench(cluster, (const char *const[]){"--initialize", "--quiet", NULL}, NULL,
                       error);
}

/* The server's own counts must show that the mode was really in force. */
static bool measure(const struct cluster *cluster, const struct mode *mode, uint32_t clients,
                    struct pgbench_mode *figures, struct error *error)
{
    const char *const arguments[] = {"--select-only",
                                     "--no-vacuum",
                                     keep_format("--client=%u", clients),
                                     keep_format("--jobs=%u", clients),
                                     keep_format("--transactions=%d", STATEMENTS_PER_CLIENT),
                                     NULL};
    if (!cluster_query(cluster, "SELECT pg_stat_statements_reset()", NULL, error))
        return false;
    const char *output = run_pgbench(cluster, arguments, mode->server_options, error);
    double recorded = 0;
    if (!output || !cluster_query(cluster,
                                  "SELECT coalesce(sum(calls + plans), 0) FROM pg_stat_statements "
                                  "WHERE query LIKE 'SELECT abalance%'",
                                  &recorded, error))
        return false;
    double due = (double)mode->recordings * clients * STATEMENTS_PER_CLIENT;
    if (recorded != due)
        return FAIL(error,
                    "pg_stat_statements made %.0f recordings in mode '%s', and %.0f were due",
                    recorded, mode->name, due);
    const char *line = strstr(output, "\ntps = ");
    double tps = line ? strtod(line + strlen("\ntps = "), NULL) : 0;
    if (!(tps > 0))
        return FAIL(error, "pgbench gave no rate: %s", last_lines(output));
    *APPEND(figures->tps, figures->rounds) = tps;
    return true;
}

static struct pgbench_record empty_record(const struct installation *server, size_t position,
                                          uint32_t clients)
{
    struct pgbench_record record = {.server = condition_params[CONDITION_SERVER].choices[position],
                                    .clients = clients};
    if (access(installation_program(server, "pgbench"), X_OK) != 0 ||
        !installation_has_library(server, "pg_stat_statements"))
        record.unavailable = "install its pgbench and contrib/pg_stat_statements";
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        APPEND(record.modes, record.mode_count)->name = modes[i].name;
    return record;
}

/* The order turns from round to round, so that no mode always comes first. */
static bool run_round(struct cluster *cluster, size_t round, const struct pgbench_record *record,
                      struct error *error)
{
    uint32_t clients = (uint32_t)record->clients;
    bool ok =
        cluster_ensure_running(cluster, clients, error) && (round > 0 || prepare(cluster, error));
    for (size_t i = round; ok && i < round + COUNT_OF(modes); i++)
        ok = measure(cluster, &modes[i % COUNT_OF(modes)], clients,
                     &record->modes[i % COUNT_OF(modes)], error);
    return ok;
}

/* The servers and their clients inherit the coordinator's CPUs, so those are narrowed meanwhile. */
bool pgbench_measure(void *backends, const struct topology *topology, int64_t until_ns,
                     struct study_record *study, struct error *error)
{
    hwloc_cpuset_t before = allocated(hwloc_bitmap_alloc());
    hwloc_get_cpubind(topology->hwloc, before, HWLOC_CPUBIND_THREAD);
    hwloc_set_cpubind(topology->hwloc, topology->usable, HWLOC_CPUBIND_THREAD);
    bool ok = true;
    bool any = true;
    for (size_t round = 0; ok && any && (round < FEWEST_ROUNDS || lb_now_ns() < until_ns);
         round++) {
        any = false;
        for (size_t i = 0, position = 0; ok && i < MAX_SERVERS; i++) {
            struct cluster *cluster = backends_cluster(backends, i);
            if (cluster && round == 0)
                *APPEND(study->pgbench, study->pgbench_count) =
                    empty_record(cluster->installation, i, topology->usable_count);
            const struct pgbench_record *record = cluster ? &study->pgbench[position++] : NULL;
            if (record && !record->unavailable) {
                any = true;
                ok = run_round(cluster, round, record, error);
            }
        }
    }
    hwloc_set_cpubind(topology->hwloc, before, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(before);
    return ok;
}
