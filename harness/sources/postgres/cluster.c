#include "harness/sources/postgres/cluster.h"

#include "harness/process/events.h"
#include "harness/sources/postgres/query.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <pwd.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define START_DEADLINE_NS (60 * NS_PER_S)
#define START_POLL_NS (5 * NS_PER_MS)

enum { FEWEST_CONNECTIONS = 100, SPARE_CONNECTIONS = 20 };

static const char *const settings[] = {
    "--listen_addresses=",
    "--unix_socket_permissions=0700",
    /* Files in the folder, and so nothing in /dev/shm. */
    "--dynamic_shared_memory_type=mmap",
    "--fsync=off",
    /* The trial that met the crash restarts the server. */
    "--restart_after_crash=off",
    /* As little as possible wakes up beside a trial. */
    "--autovacuum=off",
    "--bgwriter_delay=10s",
    "--wal_writer_delay=10s",
    "--checkpoint_timeout=1d",
    "--max_logical_replication_workers=0",
    "--jit=off",
    "--log_line_prefix=",
    "--log_error_verbosity=terse",
    "--log_min_error_statement=panic",

    NULL,
};

/* Variables such as PGHOSTADDR or PGDATA would point a program at somebody's real cluster. */
struct program cluster_program(const struct cluster *cluster, struct words arguments)
{
    struct program program = {
        .arguments = arguments,
        .environment = WORDS("LC_ALL=C", keep_format("TMPDIR=%s", cluster->folder.path)),
        .inherited = {cluster->folder.lease},
        .inherited_count = 1,
        .folder = cluster->folder.path,
    };
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "PG", 2) == 0)
            words_add(&program.environment, keep_format("%.*s", (int)strcspn(*entry, "="), *entry));
    if (cluster->installation->is_built)
        words_add(&program.environment,
                  keep_format("LD_LIBRARY_PATH=%s", cluster->installation->libraries));
    return program;
}

/* Whoever built a server in a private folder can run it. For a packaged one, anybody can. */
static bool leave_root(const struct cluster *cluster, struct error *error)
{
    if (geteuid() != 0)
        return true;
    struct stat server;
    if (stat(installation_program(cluster->installation, "postgres"), &server) != 0)
        server.st_uid = 0;
    const struct passwd *user = server.st_uid != 0 ? getpwuid(server.st_uid) : NULL;
    user = user ?: getpwnam("nobody");
    if (!user)
        return FAIL(error, "PostgreSQL does not run as root, and there is no user 'nobody'");
    return folder_hand_over(&cluster->folder, user->pw_uid, user->pw_gid, error);
}

/* A build lies in the user's cache, where the server's owner may not be let in. */
static bool copy_build(struct cluster *cluster, struct error *error)
{
    struct installation *copy = KEEP(struct installation, 1);
    *copy = *cluster->installation;
    const char *home = keep_format("%s/pgsql", cluster->folder.path);
    struct program cp = {.arguments =
                             WORDS("cp", "-R", "--", keep_format("%s/..", copy->programs), home)};
    copy->programs = keep_format("%s/bin", home);
    copy->libraries = keep_format("%s/lib", home);
    cluster->installation = copy;
    return program_run(&cp, PROGRAM_DEADLINE_NS, error);
}

bool cluster_initialise(struct cluster *cluster, struct error *error)
{
    if ((cluster->installation->is_built && !copy_build(cluster, error)) ||
        !leave_root(cluster, error))
        return false;
    struct program initdb = cluster_program(
        cluster, WORDS(installation_program(cluster->installation, "initdb"), "--pgdata",
                       DATA_SUBFOLDER, "--username", CLUSTER_ROLE, "--auth-local=trust",
                       "--auth-host=reject", "--no-locale", "--no-sync"));
    return program_run(&initdb, PROGRAM_DEADLINE_NS, error);
}

void cluster_destroy(struct cluster *cluster)
{
    if (!cluster->installation)
        return;
    cluster_stop(cluster);
    folder_remove(&cluster->folder);
}

bool cluster_create(struct cluster *cluster, const struct installation *installation,
                    struct error *error)
{
    *cluster = (struct cluster){.first_query = "SELECT 1"};
    cluster->installation = folder_create(&cluster->folder, error) ? installation : NULL;
    return cluster->installation != NULL;
}

static struct words server_arguments(const struct cluster *cluster)
{
    struct words arguments = WORDS(installation_program(cluster->installation, "postgres"), "-D",
                                   DATA_SUBFOLDER, "-k", cluster->folder.path, "-p", CLUSTER_PORT,
                                   keep_format("--max_connections=%u", cluster->connections));
    for (const char *const *setting = settings; *setting; setting++)
        words_add(&arguments, *setting);
    words_add_all(&arguments, &cluster->settings);
    return arguments;
}

static bool start(struct cluster *cluster, struct error *error)
{
    struct program *server = &cluster->server;
    *server = cluster_program(cluster, server_arguments(cluster));
    memcpy(server->inherited, cluster->inherited, sizeof cluster->inherited);
    server->inherited[cluster->inherited_count] = cluster->folder.lease;
    server->inherited_count = cluster->inherited_count + 1;
    server->cpus = cluster->cpus.cpus;
    server->cpu_count = cluster->cpus.count;
    server->stop_signal = SIGQUIT;
    if (!program_start(server, error))
        return false;
    int64_t deadline_ns = lb_now_ns() + START_DEADLINE_NS;
    struct error refusal;
    while (child_running(&server->child) && !events_interrupt() && lb_now_ns() < deadline_ns) {
        if (cluster_query(cluster, cluster->first_query, &refusal))
            return true;
        events_wait(lb_now_ns() + START_POLL_NS);
    }
    return FAIL(error, "the server did not start: %s", last_lines(cluster_stop(cluster)));
}

bool cluster_ensure_running(struct cluster *cluster, uint32_t backends, struct error *error)
{
    uint32_t connections = MAX(FEWEST_CONNECTIONS, backends + SPARE_CONNECTIONS);
    if (child_running(&cluster->server.child) && cluster->connections >= connections)
        return true;
    cluster_stop(cluster);
    cluster->connections = MAX(cluster->connections, connections);
    return start(cluster, error) || FAIL_WITHIN(error, "%s", cluster->installation->description);
}

bool cluster_query(const struct cluster *cluster, const char *text, struct error *error)
{
    return query_run(cluster->folder.path, text, QUERY_TIMEOUT_S, error);
}

void cluster_shut_down(struct cluster *cluster)
{
    if (child_running(&cluster->server.child)) {
        kill(cluster->server.child.pid, SIGINT);
        child_await(&cluster->server.child, lb_now_ns() + START_DEADLINE_NS, true);
    }
    cluster_stop(cluster);
}

const char *cause_of_death(const char *log)
{
    static const char *const signs[] = {"PANIC: ", "was terminated by", "exited with exit code"};
    for (char *rest = keep_text(log), *line = NULL; (line = strsep(&rest, "\n"));)
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (strstr(line, signs[i]))
                return keep_format("the server's log has: %s", line);
    return NULL;
}

const char *cluster_stop(struct cluster *cluster)
{
    cluster->server.output = "";
    program_stop(&cluster->server);
    return cluster->server.output;
}
