#include "harness/sources/postgres/pgbench.h"

#include "harness/sources/postgres/cluster.h"
#include "harness/sources/postgres/query.h"
#include "harness/support/json_values.h"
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
    struct tool pgbench = {
        .arguments = words_of((const char *const[]){
            installation_program(cluster->installation, "pgbench"), "--host", cluster->folder.path,
            "--port", CLUSTER_PORT, "--username", CLUSTER_ROLE, NULL}),
        .server_options = server_options};
    for (; *arguments; arguments++)
        words_add(&pgbench.arguments, *arguments);
    words_add(&pgbench.arguments, CLUSTER_DATABASE);
    return tool_run(&pgbench, &cluster->folder, cluster->events, error);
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
                    json_t *figures, struct error *error)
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
        return FAIL(error, "pgbench gave no rate: %s", last_words(output));
    json_array_append_new(json_object_get(figures, mode->name), number_to_json(tps));
    return true;
}

static json_t *empty_result(const struct installation *server, uint32_t clients)
{
    json_t *result = json_object();
    if (access(installation_program(server, "pgbench"), X_OK) != 0 ||
        !installation_has_library(server, "pg_stat_statements")) {
        put_text(result, "unavailable", "install its pgbench and contrib/pg_stat_statements");
        return result;
    }
    put_number(result, "clients", clients);
    json_t *figures = json_object();
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        json_object_set_new(figures, modes[i].name, json_array());
    json_object_set_new(result, "tps", figures);
    return result;
}

/* The order turns from round to round, so that no mode always comes first. */
static bool run_round(struct stage *stage, const struct installation *server, size_t round,
                      json_t *figures, struct error *error)
{
    uint32_t clients = stage->topology->usable_count;
    const struct cluster *cluster =
        cluster_obtain(&stage->clusters, server, clients, &stage->events, error);
    bool ok = cluster && (round > 0 || prepare(cluster, error));
    for (size_t i = 0; ok && i < COUNT_OF(modes); i++)
        ok = measure(cluster, &modes[(round + i) % COUNT_OF(modes)], clients, figures, error);
    return ok;
}

static bool run_rounds_of_pgbench(struct stage *stage,
                                  const struct installation *const servers[MAX_SERVERS],
                                  int64_t until_ns, json_t *results, struct error *error)
{
    json_t *figures[MAX_SERVERS] = {NULL};
    for (size_t i = 0; i < MAX_SERVERS; i++) {
        if (!servers[i])
            continue;
        json_t *result = empty_result(servers[i], stage->topology->usable_count);
        json_object_set_new(results, condition_params[CONDITION_SERVER].choices[i], result);
        figures[i] = json_object_get(result, "tps");
    }
    bool any = true;
    for (size_t round = 0; any && (round < FEWEST_ROUNDS || lb_now_ns() < until_ns); round++) {
        any = false;
        for (size_t i = 0; i < MAX_SERVERS; i++) {
            if (figures[i] && !run_round(stage, servers[i], round, figures[i], error))
                return false;
            any = any || figures[i];
        }
    }
    return true;
}

/* The servers and their clients inherit the coordinator's CPUs, so those are narrowed meanwhile. */
bool pgbench_measure(struct stage *stage, const struct installation *const servers[MAX_SERVERS],
                     int64_t until_ns, json_t *results, struct error *error)
{
    hwloc_topology_t hwloc = stage->topology->hwloc;
    hwloc_cpuset_t before = allocated(hwloc_bitmap_alloc());
    hwloc_get_cpubind(hwloc, before, HWLOC_CPUBIND_THREAD);
    hwloc_set_cpubind(hwloc, stage->topology->usable, HWLOC_CPUBIND_THREAD);
    bool ok = run_rounds_of_pgbench(stage, servers, until_ns, results, error);
    hwloc_set_cpubind(hwloc, before, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(before);
    return ok;
}
