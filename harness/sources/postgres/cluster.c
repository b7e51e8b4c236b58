#include "harness/sources/postgres/cluster.h"

#include "harness/process/events.h"
#include "harness/sources/postgres/extension/files.h"
#include "harness/sources/postgres/query.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <errno.h>
#include <pwd.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXTENSION_PATH "lockbench.so"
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
    /* pgbench switches it on for its own backends. */
    "--pg_stat_statements.track=none",
    "--compute_query_id=off",
    NULL,
};

static const char *in_folder(const struct cluster *cluster, const char *path)
{
    return keep_format("%s/%s", cluster->folder.path, path);
}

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
    return program;
}

static bool build_extension(struct cluster *cluster, struct error *error)
{
    for (const struct carried_file *file = extension_files; file->path; file++)
        if (!folder_write(&cluster->folder, file->path, file->start,
                          (size_t)(file->end - file->start), error))
            return false;
    /* A server built against glibc 2.25 or older, as conda-forge's is, asks for this header. */
    static const char xlocale[] = "#include <locale.h>\n";
    if (!folder_write(&cluster->folder, "xlocale.h", xlocale, strlen(xlocale), error))
        return false;
    const struct installation *installation = cluster->installation;
    struct words arguments =
        WORDS("cc", "-shared", "-fPIC", "-o", EXTENSION_PATH, EXTENSION_SOURCE_PATH,
              in_folder(cluster, EXTENSION_LIBRARY_PATH), "-I", installation->headers, "-I.");
    struct words last_flags =
        WORDS("-O2", "-falign-functions=64", "-fno-strict-aliasing", "-fwrapv", "-fno-plt");
    words_add_all(&arguments, &installation->compiler_flags);
    words_add_all(&arguments, &last_flags);
    struct program compiler = cluster_program(cluster, arguments);
    return program_run(&compiler, PROGRAM_DEADLINE_NS, error);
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

static bool initialise(struct cluster *cluster, struct error *error)
{
    struct program initdb = cluster_program(
        cluster, WORDS(installation_program(cluster->installation, "initdb"), "--pgdata",
                       DATA_SUBFOLDER, "--username", CLUSTER_ROLE, "--auth-local=trust",
                       "--auth-host=reject", "--no-locale", "--no-sync"));
    return program_run(&initdb, PROGRAM_DEADLINE_NS, error);
}

static bool share_files(struct cluster *cluster, struct error *error)
{
    cluster->request_file = memfd_create("request", MFD_CLOEXEC);
    cluster->arena_file = memfd_create("arena", MFD_CLOEXEC);
    if (cluster->request_file >= 0 && cluster->arena_file >= 0 &&
        ftruncate(cluster->request_file, sizeof *cluster->request) == 0)
        cluster->request = mmap(NULL, sizeof *cluster->request, PROT_READ | PROT_WRITE, MAP_SHARED,
                                cluster->request_file, 0);
    return cluster->request != MAP_FAILED ||
           FAIL(error, "cannot make shared memory: %s", strerror(errno));
}

void cluster_destroy(struct cluster *cluster)
{
    cluster_stop(cluster);
    folder_remove(&cluster->folder);
    if (cluster->request != MAP_FAILED)
        munmap(cluster->request, sizeof *cluster->request);
    close(cluster->request_file);
    close(cluster->arena_file);
}

struct cluster *cluster_create(const struct installation *installation, int wakeup_descriptor,
                               struct error *error)
{
    struct cluster *cluster = KEEP(struct cluster, 1);
    *cluster = (struct cluster){.installation = installation,
                                .wakeup_descriptor = wakeup_descriptor,
                                .request = MAP_FAILED};
    if (!folder_create(&cluster->folder, error))
        return NULL;
    if (share_files(cluster, error) && build_extension(cluster, error) &&
        leave_root(cluster, error) && initialise(cluster, error))
        return cluster;
    cluster_destroy(cluster);
    error_prefix(error, "%s", installation->description);
    return NULL;
}

static struct words server_arguments(const struct cluster *cluster)
{
    bool has_statistics = installation_has_library(cluster->installation, "pg_stat_statements");
    struct words arguments = words_of((const char *const[]){
        installation_program(cluster->installation, "postgres"), "-D", DATA_SUBFOLDER, "-k",
        cluster->folder.path, "-p", CLUSTER_PORT,
        keep_format("--max_connections=%u", cluster->connections),
        keep_format("--shared_preload_libraries=%s%s", in_folder(cluster, EXTENSION_PATH),
                    has_statistics ? ",pg_stat_statements" : ""),
        NULL});
    for (const char *const *setting = settings; *setting; setting++)
        words_add(&arguments, *setting);
    return arguments;
}

static bool start(struct cluster *cluster, struct error *error)
{
    struct program *server = &cluster->server;
    *server = cluster_program(cluster, server_arguments(cluster));
    const int inherited[] = {cluster->request_file, cluster->arena_file, cluster->wakeup_descriptor,
                             cluster->folder.lease};
    memcpy(server->inherited, inherited, sizeof inherited);
    server->inherited_count = COUNT_OF(inherited);
    server->stop_signal = SIGQUIT;
    if (!program_start(server, error))
        return false;
    const char *declaration =
        keep_format("CREATE OR REPLACE FUNCTION lockbench_job(integer) RETURNS void "
                    "LANGUAGE C AS '%s'",
                    in_folder(cluster, EXTENSION_PATH));
    int64_t deadline_ns = lb_now_ns() + START_DEADLINE_NS;
    struct error refusal;
    while (child_running(&server->child) && !events_interrupt() && lb_now_ns() < deadline_ns) {
        if (cluster_query(cluster, declaration, NULL, &refusal))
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

bool cluster_query(const struct cluster *cluster, const char *text, double *number,
                   struct error *error)
{
    struct query query = {cluster->folder.path, text, QUERY_TIMEOUT_S, 0};
    bool ok = query_run(&query, error);
    if (number)
        *number = query.number;
    return ok;
}

const char *cluster_stop(struct cluster *cluster)
{
    cluster->server.output = "";
    program_stop(&cluster->server);
    return cluster->server.output;
}
