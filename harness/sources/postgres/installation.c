#include "harness/sources/postgres/installation.h"

#include "harness/process/program.h"
#include "harness/sources/postgres/extension/files.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>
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

static bool check_complete(const struct installation *installation, struct error *error)
{
    const char *needed[] = {
        installation_program(installation, "postgres"),
        installation_program(installation, "initdb"),
        keep_format("%s/postgres.h", installation->headers),
    };
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (access(needed[i], F_OK) != 0)
            return FAIL(error, "%s is missing: " WHAT_TO_INSTALL, needed[i]);
    if (is_for_another_machine(needed[0]))
        return FAIL(error, "%s is for another architecture: " WHAT_TO_INSTALL, needed[0]);
    if (output_lines(WORDS("cc", "--version")).count == 0)
        return FAIL(error, "the extension is compiled for each server: install a C compiler as cc");
    return true;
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
