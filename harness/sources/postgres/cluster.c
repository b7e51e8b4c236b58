#include "harness/sources/postgres/cluster.h"

#include "harness/sources/postgres/extension/files.h"
#include "harness/sources/postgres/query.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <errno.h>
#include <pwd.h>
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
    struct tool compiler = {
        .arguments = words_of((const char *const[]){
            "cc", "-shared", "-fPIC", "-o", EXTENSION_PATH, EXTENSION_SOURCE_PATH,
            in_folder(cluster, EXTENSION_LIBRARY_PATH), "-I", installation->headers, "-I.", NULL})};
    for (size_t i = 0; i < installation->compiler_flags.count; i++)
        words_add(&compiler.arguments, installation->compiler_flags.items[i]);
    static const char *const last_flags[] = {"-O2", "-falign-functions=64", "-fno-strict-aliasing",
                                             "-fwrapv", "-fno-plt"};
    for (size_t i = 0; i < COUNT_OF(last_flags); i++)
        words_add(&compiler.arguments, last_flags[i]);
    return tool_run(&compiler, &cluster->folder, cluster->events, error);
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
    struct tool initdb = {.arguments = words_of((const char *const[]){
                              installation_program(cluster->installation, "initdb"), "--pgdata",
                              DATA_SUBFOLDER, "--username", CLUSTER_ROLE, "--auth-local=trust",
                              "--auth-host=reject", "--no-locale", "--no-sync", NULL})};
    return tool_run(&initdb, &cluster->folder, cluster->events, error);
}

static bool share_files(struct cluster *cluster, struct error *error)
{
    cluster->briefing_file = memfd_create("briefing", MFD_CLOEXEC);
    cluster->arena_file = memfd_create("arena", MFD_CLOEXEC);
    if (cluster->briefing_file >= 0 && cluster->arena_file >= 0 &&
        ftruncate(cluster->briefing_file, sizeof *cluster->briefing) == 0)
        cluster->briefing = mmap(NULL, sizeof *cluster->briefing, PROT_READ | PROT_WRITE,
                                 MAP_SHARED, cluster->briefing_file, 0);
    return cluster->briefing != MAP_FAILED ||
           FAIL(error, "cannot make shared memory: %s", strerror(errno));
}

static void destroy(struct cluster *cluster)
{
    cluster_stop(cluster);
    folder_remove(&cluster->folder);
    if (cluster->briefing != MAP_FAILED)
        munmap(cluster->briefing, sizeof *cluster->briefing);
    close(cluster->briefing_file);
    close(cluster->arena_file);
}

static struct cluster *create(const struct installation *installation, struct events *events,
                              struct error *error)
{
    struct cluster *cluster = KEEP(struct cluster, 1);
    *cluster = (struct cluster){.installation = installation,
                                .events = events,
                                .server.output = -1,
                                .briefing = MAP_FAILED};
    if (!folder_create(&cluster->folder, error))
        return NULL;
    if (share_files(cluster, error) && build_extension(cluster, error) &&
        leave_root(cluster, error) && initialise(cluster, error))
        return cluster;
    destroy(cluster);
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
    const int inherited[INHERITED_END - INHERITED_BRIEFING] = {
        cluster->briefing_file, cluster->arena_file, cluster->events->doorbell};
    cluster->server = (struct tool){.arguments = server_arguments(cluster),
                                    .inherited = inherited,
                                    .inherited_count = COUNT_OF(inherited),
                                    .stop_signal = SIGQUIT};
    bool started = tool_start(&cluster->server, &cluster->folder, error);
    cluster->server.inherited = NULL;
    if (!started)
        return false;
    const char *declaration =
        keep_format("CREATE OR REPLACE FUNCTION lockbench_job(integer) RETURNS void "
                    "LANGUAGE C AS '%s'",
                    in_folder(cluster, EXTENSION_PATH));
    int64_t deadline_ns = lb_now_ns() + START_DEADLINE_NS;
    struct error refusal;
    while (tool_running(&cluster->server) && !cluster->events->interrupt &&
           lb_now_ns() < deadline_ns) {
        if (cluster_query(cluster, declaration, NULL, &refusal))
            return true;
        events_wait(cluster->events, lb_now_ns() + START_POLL_NS);
    }
    return FAIL(error, "the server did not start: %s", last_words(cluster_stop(cluster)));
}

struct cluster *cluster_obtain(struct cluster **list, const struct installation *installation,
                               uint32_t backends, struct events *events, struct error *error)
{
    while (*list && (*list)->installation != installation)
        list = &(*list)->next;
    struct cluster *cluster = *list = *list ?: create(installation, events, error);
    uint32_t connections = MAX(FEWEST_CONNECTIONS, backends + SPARE_CONNECTIONS);
    if (cluster && tool_running(&cluster->server) && cluster->connections >= connections)
        return cluster;
    if (cluster) {
        cluster_stop(cluster);
        cluster->connections = MAX(cluster->connections, connections);
        if (start(cluster, error))
            return cluster;
    }
    error_prefix(error, "%s", installation->description);
    return NULL;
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
    return tool_stop(&cluster->server);
}

void clusters_remove(struct cluster **list)
{
    for (; *list; *list = (*list)->next)
        destroy(*list);
}
