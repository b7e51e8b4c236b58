#include "harness/sources/postgres/installation.h"

#include "harness/process/program.h"
#include "harness/sources/postgres/extension/files.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define WHAT_TO_INSTALL                                                                            \
    "install PostgreSQL with its server headers (Debian: postgresql and "                          \
    "postgresql-server-dev-all; Fedora: postgresql-server, postgresql-contrib and "                \
    "postgresql-server-devel), or name an installation with --pg-config"

enum answer { VERSION, PROGRAMS, HEADERS, LIBRARIES, CPPFLAGS, CFLAGS, ANSWER_COUNT };

/* None if the program fails. */
static struct words output_lines(struct words arguments)
{
    struct words lines = {0};
    struct program program = {.arguments = arguments, .errors_apart = true};
    struct error unsaid;
    if (program_run(&program, 60 * NS_PER_S, &unsaid))
        for (char *rest = keep_text(program.output); rest && *rest;)
            words_add(&lines, trim(strsep(&rest, "\n")));
    return lines;
}

static void add_flags(struct words *flags, const char *line, bool only_target_and_macros)
{
    char *rest = keep_text(line);
    for (const char *flag = NULL; (flag = strsep(&rest, " "));)
        if (only_target_and_macros ? strncmp(flag, "-m", 2) == 0 || strncmp(flag, "-D", 2) == 0
                                   : *flag != '\0')
            words_add(flags, flag);
}

/* As when the harness runs under emulation. */
static bool is_for_another_machine(const char *program)
{
    Elf64_Ehdr ours;
    Elf64_Ehdr theirs;
    memcpy(&ours, extension_files[0].start, sizeof ours);
    FILE *file = fopen(program, "re");
    if (!file)
        return false;
    bool is_elf =
        fread(&theirs, sizeof theirs, 1, file) == 1 && memcmp(theirs.e_ident, ELFMAG, SELFMAG) == 0;
    fclose(file);
    return is_elf && theirs.e_machine != ours.e_machine;
}

static bool check_present(const char *path, struct error *error)
{
    return access(path, F_OK) == 0 || FAIL(error, "%s is missing: " WHAT_TO_INSTALL, path);
}

static bool check_complete(const struct installation *installation, struct error *error)
{
    const char *server = installation_program(installation, "postgres");
    return check_present(server, error) &&
           check_present(installation_program(installation, "initdb"), error) &&
           (!is_for_another_machine(server) ||
            FAIL(error, "%s is for another architecture: " WHAT_TO_INSTALL, server));
}

bool installation_can_compile(const struct installation *installation, struct error *error)
{
    static bool has_compiler;
    has_compiler = has_compiler || output_lines(WORDS("cc", "--version")).count > 0;
    return check_present(keep_format("%s/postgres.h", installation->headers), error) &&
           (has_compiler ||
            FAIL(error, "the extension is compiled for each server: install a C compiler as cc"));
}

bool installation_has_pgbench(const struct installation *installation, struct error *error)
{
    return check_present(installation_program(installation, "pgbench"), error);
}

static const struct installation *inspect(const char *pg_config, struct error *error)
{
    struct words answers =
        output_lines(WORDS(pg_config, "--version", "--bindir", "--includedir-server", "--pkglibdir",
                           "--cppflags", "--cflags"));
    if (answers.count != ANSWER_COUNT || strncmp(answers.items[VERSION], "PostgreSQL ", 11) != 0) {
        error_set(error, "cannot run %s as PostgreSQL's pg_config: " WHAT_TO_INSTALL,
                  shell_quoted(pg_config));
        return NULL;
    }
    struct installation *installation = KEEP(struct installation, 1);
    *installation = (struct installation){
        .pg_config = pg_config,
        .description = keep_format("%s in %s", answers.items[VERSION], answers.items[PROGRAMS]),
        .programs = answers.items[PROGRAMS],
        .headers = answers.items[HEADERS],
        .libraries = answers.items[LIBRARIES],
    };
    add_flags(&installation->compiler_flags, answers.items[CPPFLAGS], false);
    /* The rest may be for a compiler other than cc. */
    add_flags(&installation->compiler_flags, answers.items[CFLAGS], true);
    return check_complete(installation, error) ? installation : NULL;
}

const struct installation *installation_find(const char *pg_config, struct error *error)
{
    static const struct installation **known;
    static size_t known_count;
    pg_config = pg_config ?: "pg_config";
    for (size_t i = 0; i < known_count; i++)
        if (strcmp(known[i]->pg_config, pg_config) == 0)
            return known[i];
    const struct installation *installation = inspect(pg_config, error);
    if (installation)
        *APPEND(known, known_count) = installation;
    return installation;
}

const char *installation_program(const struct installation *installation, const char *name)
{
    return keep_format("%s/%s", installation->programs, name);
}

bool installation_has_library(const struct installation *installation, const char *name)
{
    return access(keep_format("%s/%s.so", installation->libraries, name), F_OK) == 0;
}

size_t server_position(const struct plan_cell *cell)
{
    return (size_t)cell->spec.conditions[CONDITION_SERVER].integer;
}

const struct installation *installation_of_cell(const struct plan_cell *cell,
                                                const struct request *request, struct error *error)
{
    struct words pg_configs = request_values(request, "pg-config");
    size_t position = server_position(cell);
    if (position < MAX(pg_configs.count, 1))
        return installation_find(pg_configs.count ? pg_configs.items[position] : NULL, error);
    error_set(error, "that server needs %zu installations in --pg-config", position + 1);
    return NULL;
}

bool installations_are_present(const struct request *request, installation_check *check,
                               struct error *error)
{
    size_t named = request_values(request, "pg-config").count;
    if (named == 0 &&
        !(installation_find(NULL, error) && check(installation_find(NULL, error), error)))
        return false;
    return named > 1 || strcmp(request->compare, condition_params[CONDITION_SERVER].name) != 0 ||
           FAIL(error, "it needs two installations, as in --pg-config=STOCK,PATCHED");
}
