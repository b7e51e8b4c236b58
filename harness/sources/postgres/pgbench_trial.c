#include "harness/sources/postgres/pgbench_trial.h"

#include "harness/host/cpu_time.h"
#include "harness/host/task_state.h"
#include "harness/process/events.h"
#include "harness/sources/postgres/query.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define POLL_NS (2 * NS_PER_MS)
#define SAMPLE_NS (60 * NS_PER_MS)
#define SPIN_DELAY "Timeout:SpinDelay"

/* The function, since the view's joins would cost the server several times as much. */
#define BACKENDS_QUERY                                                                             \
    "SELECT pid || ' ' || coalesce(wait_event_type || ':' || wait_event, '') "                     \
    "FROM pg_stat_get_activity(NULL) WHERE backend_type = 'client backend' AND pid <> "            \
    "pg_backend_pid()"

/* What is read at each edge of the window. */
struct edge {
    int64_t epoch_us; /* on the clock of pgbench's log */
    double server_ns;
    double own_ns;
    struct cpu_time host;
};

static const char *log_path(const struct pgbench_trial *trial, pid_t pid, uint32_t thread)
{
    const char *path = keep_format("%s/log.%d", trial->log_folder, pid);
    return thread == 0 ? path : keep_format("%s.%u", path, thread);
}

static bool wait_until(const struct pgbench_trial *trial, int64_t until_ns, struct error *error)
{
    return (!child_await(&trial->client.child, until_ns, true) && !events_interrupt()) ||
           FAIL(error, "pgbench ended early");
}

/* pgbench opens its log after closing the connection on which it looked at the tables. */
static bool await_clients(const struct pgbench_trial *trial, struct words *backends,
                          struct error *error)
{
    const char *log = log_path(trial, trial->client.child.pid, 0);
    int64_t give_up_ns = lb_now_ns() + trial->deadline_ns + 20 * NS_PER_MS * trial->clients;
    for (;;) {
        *backends = (struct words){0};
        if (access(log, F_OK) == 0 &&
            !connection_query(trial->monitor, BACKENDS_QUERY, backends, error))
            return false;
        if (backends->count == trial->clients)
            return true;
        if (lb_now_ns() > give_up_ns)
            return FAIL(error, "%zu of %s connected in time", backends->count,
                        counted(trial->clients, "client"));
        if (!wait_until(trial, lb_now_ns() + POLL_NS, error))
            return false;
    }
}

static struct edge read_edge(const struct pgbench_trial *trial, const struct words *backends)
{
    struct edge edge = {.host = cpu_time_read(trial->cpus)};
    for (size_t i = 0; i < backends->count; i++)
        edge.server_ns += process_cpu_ns((pid_t)strtol(backends->items[i], NULL, 10));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    edge.epoch_us = (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
    edge.own_ns =
        edge.server_ns + process_cpu_ns(trial->client.child.pid) + process_cpu_ns(getpid());
    return edge;
}

static void count_sample(struct named_values *samples, const char *name)
{
    named_set(samples, name, integer_value(named_get(samples, name).integer + 1));
}

/* Before version 16 a spinlock's sleep is no wait event, but the kernel shows it. */
static bool sample_waits(const struct pgbench_trial *trial, struct named_values *samples,
                         struct error *error)
{
    struct words backends = {0};
    bool ok = connection_query(trial->monitor, BACKENDS_QUERY, &backends, error);
    for (size_t i = 0; i < backends.count; i++) {
        char *event = NULL;
        pid_t pid = (pid_t)strtol(backends.items[i], &event, 10);
        count_sample(samples, "all");
        if (*trim(event))
            count_sample(samples, trim(event));
        else if (task_sleeps_for_a_time(pid, pid))
            count_sample(samples, SPIN_DELAY);
    }
    return ok;
}

static bool measure(const struct pgbench_trial *trial, struct edge edges[2],
                    struct named_values *samples, struct error *error)
{
    struct words backends;
    if (!await_clients(trial, &backends, error) ||
        !wait_until(trial, lb_now_ns() + trial->warmup_ns, error) ||
        !await_clients(trial, &backends, error))
        return false;
    edges[0] = read_edge(trial, &backends);
    int64_t start_ns = lb_now_ns();
    int64_t count = MAX(1, trial->duration_ns / SAMPLE_NS);
    for (int64_t i = 0; i < count; i++)
        if (!wait_until(trial, start_ns + trial->duration_ns / count * (2 * i + 1) / 2, error) ||
            !sample_waits(trial, samples, error))
            return false;
    if (!wait_until(trial, start_ns + trial->duration_ns, error))
        return false;
    edges[1] = read_edge(trial, &backends);
    /* The signal of its own timer, after which it ends its transactions and writes its logs out. */
    kill(trial->client.child.pid, SIGALRM);
    return child_await(&trial->client.child, lb_now_ns() + trial->deadline_ns, true) ||
           FAIL(error, "a transaction did not end within %s of the window",
                format_time((double)trial->deadline_ns));
}

struct log_totals {
    uint64_t *by_client;
    struct histogram *latencies;
    double completed;
    size_t failed;
};

/* A line is: client, transaction, microseconds or "failed", script, and when it ended. */
static void read_log(FILE *log, uint32_t clients, const struct edge edges[2],
                     struct log_totals *totals)
{
    enum { CLIENT, LATENCY_US = 2, END_S = 4, END_US, FIELD_COUNT };
    uint64_t random = 0;
    for (char line[256]; fgets_unlocked(line, sizeof line, log);) {
        int64_t fields[FIELD_COUNT];
        char *rest = line;
        for (size_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = strtoll(rest, &rest, 10);
        int64_t ended_us = fields[END_S] * 1000000 + fields[END_US];
        totals->failed += *rest == ' ' && fields[END_S] == 0;
        if (ended_us < edges[0].epoch_us || ended_us >= edges[1].epoch_us ||
            (uint64_t)fields[CLIENT] >= clients)
            continue;
        totals->completed++;
        totals->by_client[fields[CLIENT]]++;
        /* Spread over its microsecond, or else every trial would have the very same percentiles. */
        histogram_add(totals->latencies, (uint64_t)MAX(0, fields[LATENCY_US] * 1000 - 500) +
                                             lb_random(&random) % 1000);
    }
}

static void conclude(const struct log_totals *totals, const struct edge edges[2],
                     struct trial_result *result)
{
    double *tallies = result->tallies;
    tallies[TALLY_OPERATIONS] = tallies[TALLY_SAMPLED_OPERATIONS] = totals->completed;
    tallies[TALLY_SECONDS] = (double)(edges[1].epoch_us - edges[0].epoch_us) / 1e6;
    tallies[TALLY_CPU_NS] = edges[1].server_ns - edges[0].server_ns;
    tallies[TALLY_OWN_BUSY_NS] = edges[1].own_ns - edges[0].own_ns;
    tallies[TALLY_HOST_BUSY_NS] = edges[1].host.busy_ns - edges[0].host.busy_ns;
    tallies[TALLY_STEAL_NS] = edges[1].host.steal_ns - edges[0].host.steal_ns;
    result->worker_operations = totals->by_client;
    result->waits = result->operation_times = totals->latencies;
}

bool pgbench_trial_run(struct pgbench_trial *trial, struct trial_result *result,
                       struct error *error)
{
    struct program *client = &trial->client;
    struct words own = WORDS("--log", keep_format("--log-prefix=%s/log", trial->log_folder),
                             "--time=86400", CLUSTER_DATABASE);
    words_add_all(&client->arguments, &own);
    if (!program_start(client, error))
        return false;
    pid_t pid = client->child.pid;
    struct edge edges[2] = {{0}};
    bool ok = measure(trial, edges, &result->wait_samples, error);
    bool gave_up = !child_running(&client->child) && client->child.status != 0;
    program_stop(client);
    struct log_totals totals = {.by_client = KEEP(uint64_t, trial->clients),
                                .latencies = KEEP(struct histogram, 1)};
    for (uint32_t thread = 0; thread < trial->threads; thread++) {
        FILE *log = fopen(log_path(trial, pid, thread), "re");
        if (log) {
            read_log(log, trial->clients, edges, &totals);
            fclose(log);
        }
        unlink(log_path(trial, pid, thread));
    }
    if (gave_up || strstr(client->errors, "aborted"))
        return FAIL(error, "%.*s", (int)MIN(300, strcspn(client->errors, "\n")),
                    *client->errors ? client->errors : "pgbench died");
    if (ok && totals.failed > 0)
        return FAIL(error, "%s failed to serialise, or deadlocked",
                    counted(totals.failed, "transaction"));
    if (ok && edges[1].epoch_us <= edges[0].epoch_us)
        return FAIL(error, "the system's clock was set back");
    if (ok)
        conclude(&totals, edges, result);
    return ok;
}
