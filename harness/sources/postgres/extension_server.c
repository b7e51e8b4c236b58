#include "harness/sources/postgres/extension_server.h"

#include "harness/sources/postgres/extension/files.h"
#include "harness/support/memory.h"
#include "harness/support/values.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXTENSION_PATH "lockbench.so"

static const char *in_folder(const struct cluster *cluster, const char *path)
{
    return keep_format("%s/%s", cluster->folder.path, path);
}

/* Returns what the compiler printed, or NULL. */
static const char *compile(const struct cluster *cluster, struct words arguments, const char *input,
                           struct error *error)
{
    /* A server built against glibc 2.25 or older, as conda-forge's is, asks for this header. */
    static const char xlocale[] = "#include <locale.h>\n";
    if (!folder_write(&cluster->folder, "xlocale.h", xlocale, strlen(xlocale), error))
        return NULL;
    struct words last_flags =
        WORDS("-I", cluster->installation->headers, "-I.", "-O2", "-falign-functions=64",
              "-fno-strict-aliasing", "-fwrapv", "-fno-plt");
    words_add_all(&arguments, &cluster->installation->compiler_flags);
    words_add_all(&arguments, &last_flags);
    struct program compiler = cluster_program(cluster, arguments);
    compiler.input = input;
    compiler.errors_apart = true;
    return program_run(&compiler, PROGRAM_DEADLINE_NS, error) ? compiler.output : NULL;
}

static bool build_extension(const struct cluster *cluster, struct error *error)
{
    for (const struct carried_file *file = extension_files; file->path; file++)
        if (!folder_write(&cluster->folder, file->path, file->start,
                          (size_t)(file->end - file->start), error))
            return false;
    return compile(cluster,
                   WORDS("cc", "-shared", "-fPIC", "-o", EXTENSION_PATH, EXTENSION_SOURCE_PATH,
                         in_folder(cluster, EXTENSION_LIBRARY_PATH)),
                   NULL, error);
}

static bool share_files(struct extension_server *server, struct error *error)
{
    server->request_file = memfd_create("request", MFD_CLOEXEC);
    server->arena_file = memfd_create("arena", MFD_CLOEXEC);
    if (server->request_file >= 0 && server->arena_file >= 0 &&
        ftruncate(server->request_file, sizeof *server->request) == 0)
        server->request = mmap(NULL, sizeof *server->request, PROT_READ | PROT_WRITE, MAP_SHARED,
                               server->request_file, 0);
    return server->request != MAP_FAILED ||
           FAIL(error, "cannot make shared memory: %s", strerror(errno));
}

void extension_server_destroy(struct extension_server *server)
{
    cluster_destroy(&server->cluster);
    if (server->request != MAP_FAILED)
        munmap(server->request, sizeof *server->request);
    close(server->request_file);
    close(server->arena_file);
}

struct extension_server *extension_server_create(const struct installation *installation,
                                                 int wakeup_descriptor, struct error *error)
{
    struct extension_server *server = KEEP(struct extension_server, 1);
    struct cluster *cluster = &server->cluster;
    server->request = MAP_FAILED;
    if (!cluster_create(cluster, installation, error))
        return NULL;
    if (!share_files(server, error) || !build_extension(cluster, error) ||
        !cluster_initialise(cluster, error)) {
        extension_server_destroy(server);
        error_prefix(error, "%s", installation->description);
        return NULL;
    }
    const char *library = in_folder(cluster, EXTENSION_PATH);
    cluster->settings = WORDS(keep_format("--shared_preload_libraries=%s", library));
    cluster->first_query = keep_format(
        "CREATE OR REPLACE FUNCTION lockbench_job(integer) RETURNS void LANGUAGE C AS '%s'",
        library);
    const int inherited[] = {server->request_file, server->arena_file, wakeup_descriptor};
    memcpy(cluster->inherited, inherited, sizeof inherited);
    cluster->inherited_count = COUNT_OF(inherited);
    return server;
}

/* The delay is compiled, since a patch may empty the function and leave the macro. */
static const char probe[] = "#include \"postgres.h\"\n#include \"storage/spin.h\"\n"
                            "#define TEXT_OF(code) #code\n#define EXPANDED(code) TEXT_OF(code)\n"
                            "const char retry[] = \"RETRY\" EXPANDED(TAS_SPIN(lock));\n"
                            "const char first[] = \"FIRST\" EXPANDED(TAS(lock));\n"
                            "void delay(void) { __asm__ volatile(\"BEGIN:\"); SPIN_DELAY(); "
                            "__asm__ volatile(\"END:\"); }\n";

static const char *between(const char *text, const char *start, const char *end)
{
    const char *from = strstr(text, start) ? strstr(text, start) + strlen(start) : "";
    return keep_format("%.*s", (int)((strstr(from, end) ?: from) - from), from);
}

const char *spinlock_model_of(const struct installation *installation, struct error *error)
{
    static struct named_values known;
    const char *model = named_text(&known, installation->pg_config, NULL);
    struct cluster scratch;
    if (model || !cluster_create(&scratch, installation, error))
        return model;
    const char *assembly =
        compile(&scratch, WORDS("cc", "-S", "-xc", "-", "-o", "-"), probe, error);
    cluster_destroy(&scratch);
    if (!assembly)
        return NULL;
    const char *delay = between(assembly, "BEGIN", "END");
    bool reads_first =
        strcmp(between(assembly, "RETRY", "\n"), between(assembly, "FIRST", "\n")) != 0;
    bool delays = strstr(delay, "nop") || strstr(delay, "pause") || strstr(delay, "isb");
    model = keep_format("%s-%s", reads_first ? "ttas" : "tas", delays ? "isb" : "nodelay");
    named_set(&known, installation->pg_config, text_value(model));
    return model;
}
