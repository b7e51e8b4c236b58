#include "harness/sources/postgres/pgbench.h"

#include "harness/host/line_transfer.h"
#include "harness/process/events.h"
#include "harness/sources/postgres/cluster.h"
#include "harness/sources/postgres/pgbench_plan.h"
#include "harness/sources/postgres/pgbench_trial.h"
#include "harness/sources/postgres/query.h"
#include "harness/support/files.h"
#include "harness/support/memory.h"
#include "harness/support/numbering.h"
#include "harness/support/quantity.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* A server's addresses are drawn when it starts, so one start must not decide a whole run. */
enum { TRIALS_PER_START = 24, MOST_SERVERS = 32 };
#define COLD_WARMUP_NS (150 * NS_PER_MS)
#define LOADING_DEADLINE_NS (3600 * NS_PER_S)

struct server {
    struct cluster cluster;
    int monitor;               /* a connection while it runs, and otherwise -1 */
    unsigned trials;           /* since it started */
    char log_clause[PATH_MAX]; /* where its first failure's log was kept */
};

struct pgbench {
    const struct topology *topology;
    struct folder folder;              /* for the client's scripts and logs */
    const struct installation *client; /* one pgbench drives every arm */
    struct numbering keys;
    struct server servers[MOST_SERVERS]; /* by the number of their key */
    struct numbering scripts;
};

/* Equal for the cells that can share a server. */
static const char *server_key(const struct plan_cell *cell)
{
    const struct pgbench_cell *own = cell->source_data;
    return keep_format("%s\n%s\n%" PRId64 "\n%s", own->recipe.label, own->script,
                       cell->spec.workload_values[PGBENCH_SCALE].integer,
                       words_join(&own->settings, "\n"));
}

/* As the user who runs the harness, who can reach every server's socket. */
static struct program client_for(const struct pgbench *pgbench, const struct server *server,
                                 const struct plan_cell *cell, struct words arguments)
{
    const struct pgbench_cell *own = cell->source_data;
    struct cluster outside = {.installation = pgbench->client, .folder = pgbench->folder};
    struct program client = cluster_program(
        &outside,
        WORDS(installation_program(pgbench->client, "pgbench"), "--host",
              server->cluster.folder.path, "--port", CLUSTER_PORT, "--username", CLUSTER_ROLE,
              keep_format("--scale=%" PRId64, cell->spec.workload_values[PGBENCH_SCALE].integer)));
    words_add_all(&client.arguments, &arguments);
    client.cpus = own->client_cpus.cpus;
    client.cpu_count = own->client_cpus.count;
    client.errors_apart = true;
    return client;
}

static void disconnect(struct server *server)
{
    if (server->monitor >= 0)
        close(server->monitor);
    server->monitor = -1;
}

/* Stops the server, and adds what its log says and where that is kept. */
static bool fail_with_log(struct server *server, const char *client_errors, struct error *error)
{
    disconnect(server);
    /* A client can see its backend die before the server does. */
    child_await(&server->cluster.server.child, lb_now_ns() + 50 * NS_PER_MS, true);
    const char *log = server->cluster.server.child.pid ? cluster_stop(&server->cluster) : server->cluster.server.output ?: "";
    if (events_interrupt())
        return false;
    if (!*server->log_clause)
        snprintf(server->log_clause, sizeof server->log_clause, "%s",
                 save_log(keep_format("%s%s", log, client_errors)));
    return FAIL(error, "%s (%s)", cause_of_death(log) ?: keep_format("%.600s", error->message),
                server->log_clause);
}

static bool ensure_started(struct server *server, const struct plan_cell *cell, struct error *error)
{
    struct cluster *cluster = &server->cluster;
    if (server->monitor >= 0 && server->trials < TRIALS_PER_START &&
        child_running(&cluster->server.child))
        return true;
    disconnect(server);
    cluster_shut_down(cluster);
    server->trials = 0;
    if (!cluster_ensure_running(cluster, cell->spec.workers, error))
        return false;
    server->monitor = connection_open(cluster->folder.path, QUERY_TIMEOUT_S, error);
    /* What a script has written would otherwise slow the faster arm the more. */
    const struct pgbench_cell *own = cell->source_data;
    return server->monitor >= 0 && (strcmp(own->script, "select-only") == 0 ||
                                    connection_query(server->monitor, "VACUUM", NULL, error));
}

static const char *script_argument(const struct pgbench *pgbench, const struct pgbench_cell *own)
{
    return own->script_is_file
               ? keep_format("--file=script-%zu", numbering_find(&pgbench->scripts, own->script))
               : keep_format("--builtin=%s", own->script);
}

static bool run(void *state, const struct plan_cell *cell, struct trial_order order,
                struct trial_result *result, struct error *error)
{
    (void)error;
    struct pgbench *pgbench = state;
    const struct pgbench_cell *own = cell->source_data;
    const struct trial_spec *spec = &cell->spec;
    struct server *server = &pgbench->servers[numbering_find(&pgbench->keys, server_key(cell))];
    struct error failure;
    bool ok = ensure_started(server, cell, &failure);
    uint32_t threads = MIN(spec->workers, (uint32_t)own->client_cpus.count);
    struct pgbench_trial trial = {
        .client = client_for(
            pgbench, server, cell,
            WORDS("--no-vacuum", script_argument(pgbench, own),
                  keep_format("--protocol=%s", named_text(&cell->identity.params, "protocol", "")),
                  keep_format("--client=%u", spec->workers), keep_format("--jobs=%u", threads))),
        .log_folder = pgbench->folder.path,
        .monitor = server->monitor,
        .clients = spec->workers,
        .threads = threads,
        .warmup_ns = spec->warmup_ns + (server->trials++ == 0 ? COLD_WARMUP_NS : 0),
        /* Any shorter, and starting the client would take most of the time. */
        .duration_ns = (int64_t)((double)spec->duration_ns * fmax(order.window_scale, 1)),
        .deadline_ns = spec->deadline_ns,
        .cpus = pgbench->topology->usable,
    };
    result->cpus = cpu_set_text(trial.cpus);
    result->delay_instruction = spec->lock.primitive->delay_instruction;
    result->transfer_before_ns = line_transfer_ns(trial.cpus);
    if (ok && pgbench_trial_run(&trial, result, &failure)) {
        result->transfer_after_ns = line_transfer_ns(trial.cpus);
    } else {
        fail_with_log(server, trial.client.errors ?: "", &failure);
        trial_result_note(result, TRIAL_CRASHED, keep_text(failure.message));
    }
    return true;
}

/* pgbench would take a byte-order mark for SQL, and a carriage return for part of a command. */
static bool copy_script(struct pgbench *pgbench, const char *path, struct named_values *context,
                        struct error *error)
{
    size_t count = pgbench->scripts.texts.count;
    if (number_of(&pgbench->scripts, path) < count)
        return true;
    struct program clean = {
        .arguments = WORDS("sed", "-e", "1s/^\\xef\\xbb\\xbf//", "-e", "s/\\r$//", "--", path),
        .environment = WORDS("LC_ALL=C"),
        .errors_apart = true};
    const char *hash = file_sha256(path, error);
    named_set(context, keep_format("scripts.%s", path), text_value(hash));
    return hash && program_run(&clean, PROGRAM_DEADLINE_NS, error) &&
           folder_write(&pgbench->folder, keep_format("script-%zu", count), clean.output,
                        strlen(clean.output), error);
}

static bool create_server(struct pgbench *pgbench, struct server *server,
                          const struct installation *installation, const struct plan_cell *cell,
                          uint32_t most_clients, struct error *error)
{
    const struct pgbench_cell *own = cell->source_data;
    struct cluster *cluster = &server->cluster;
    if (!cluster_create(cluster, installation, error) || !cluster_initialise(cluster, error))
        return false;
    cluster->settings = own->settings;
    cluster->cpus = own->server_cpus;
    struct program loader =
        client_for(pgbench, server, cell, WORDS("--initialize", "--quiet", CLUSTER_DATABASE));
    return (cluster_ensure_running(cluster, most_clients, error) &&
            program_run(&loader, LOADING_DEADLINE_NS, error) &&
            (cell->spec.workload_values[PGBENCH_PGSS].integer == PGSS_MODE_OFF ||
             cluster_query(cluster, "CREATE EXTENSION pg_stat_statements", error))) ||
           fail_with_log(server, loader.errors ?: "", error);
}

/* Whatever can be refused quickly comes before the first build. */
static bool check_inputs(struct pgbench *pgbench, const struct source_opening *opening,
                         struct error *error)
{
    for (size_t i = 0; i < opening->cell_count; i++) {
        const struct pgbench_cell *own = opening->cells[i]->source_data;
        const struct server_recipe *recipe = &own->recipe;
        if (number_of(&pgbench->keys, server_key(opening->cells[i])) == MOST_SERVERS)
            return FAIL(error, "this needs more than the limit of %d servers at once",
                        MOST_SERVERS);
        if ((recipe->source && i == 0 &&
             !source_describe(recipe->source, opening->context, error)) ||
            (recipe->source && !recipe_check_patch(recipe, opening->context, error)) ||
            (own->script_is_file && !copy_script(pgbench, own->script, opening->context, error)))
            return false;
    }
    return true;
}

static bool create_servers(struct pgbench *pgbench, const struct source_opening *opening,
                           struct error *error)
{
    struct numbering labels = {0};
    const struct installation *installations[MOST_SERVERS] = {NULL};
    uint32_t most_clients = 0;
    for (size_t i = 0; i < opening->cell_count; i++) {
        const struct pgbench_cell *own = opening->cells[i]->source_data;
        const struct installation **known = &installations[number_of(&labels, own->recipe.label)];
        *known = *known ?: own->installation ?: recipe_build(&own->recipe, opening->context, error);
        if (!*known)
            return false;
        named_set(opening->context, keep_format("servers.%s", own->recipe.label),
                  text_value((*known)->description));
        most_clients = MAX(most_clients, opening->cells[i]->spec.workers);
    }
    pgbench->client = installations[0];
    for (size_t i = 0; i < opening->cell_count; i++) {
        const struct plan_cell *cell = opening->cells[i];
        const char *label = ((const struct pgbench_cell *)cell->source_data)->recipe.label;
        struct server *server = &pgbench->servers[numbering_find(&pgbench->keys, server_key(cell))];
        if (!server->cluster.installation &&
            !create_server(pgbench, server, installations[numbering_find(&labels, label)], cell,
                           most_clients, error))
            return FAIL_WITHIN(error, "server %s", label);
    }
    return true;
}

static void close_source(void *state)
{
    struct pgbench *pgbench = state;
    for (size_t i = MOST_SERVERS; i-- > 0;) {
        disconnect(&pgbench->servers[i]);
        cluster_destroy(&pgbench->servers[i].cluster);
    }
    folder_remove(&pgbench->folder);
}

static void *open_source(const struct source_opening *opening, struct error *error)
{
    struct pgbench *pgbench = KEEP(struct pgbench, 1);
    pgbench->topology = opening->topology;
    for (size_t i = 0; i < MOST_SERVERS; i++)
        pgbench->servers[i].monitor = -1;
    if (!folder_create(&pgbench->folder, error))
        return NULL;
    if (check_inputs(pgbench, opening, error) && create_servers(pgbench, opening, error))
        return pgbench;
    close_source(pgbench);
    return NULL;
}

static const struct term terms[] = {
    {"member", "client"},
    {"kind", "a whole server"},
    {"throughput", "TPS"},
    {"p99", "p99 latency"},
    {"op-p99", "p99 latency"},
    {"cpu", "server CPU per transaction"},
    {"waits", "A wait is a whole transaction as its client saw it, and CPU time is the backends'."},
    {"trial", "A trial starts pgbench against a server that stays up, lets it connect and warm up, "
              "and counts the transactions that it logs within one window."},
    {"limit", "pgbench ran on the server's own host, in short windows, with fsync and autovacuum "
              "off unless they were set."},
    {0},
};

const struct source pgbench_source = {
    .axis = "workload",
    .value = "pgbench",
    .conditions = CONDITION_BIT(CONDITION_SERVER),
    .options = (const char *const[]){"pg-config", "pg-source", "patch", "server-cpus",
                                     "client-cpus", NULL},
    .workload = &pgbench_workload,
    .terms = terms,
    .takes_text = pgbench_takes_text,
    .complete = pgbench_complete,
    .is_installed = pgbench_is_installed,
    .fit = pgbench_fit,
    .open = open_source,
    .run = run,
    .close = close_source,
};
