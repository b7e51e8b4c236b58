#include "harness/catalog/plugin_build.h"

#include "build_facts.h"
#include "harness/process/program.h"
#include "harness/support/carried.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

#define COMPILE_DEADLINE_NS (600 * NS_PER_S)

CARRY(build_script, SOURCE_FOLDER "/harness/catalog/plugin_build.sh")
CARRY(primitive_header, SOURCE_FOLDER "/primitives/primitive.h")
CARRY(workload_header, SOURCE_FOLDER "/workloads/workload.h")
#define TEXT_OF(name) carried_text(&(struct carried_file){#name, name##_start, name##_end})

bool is_plugin_source(const char *path)
{
    return strcmp(strrchr(path, '.') ?: "", ".c") == 0;
}

static const char *first_complaint(const char *errors)
{
    const char *start = strstr(errors, "error: ");
    while (start && start > errors && start[-1] != '\n')
        start--;
    return start ? keep_format("%.*s", (int)strcspn(start, "\n"), start) : last_lines(errors);
}

const char *run_with_plugin_headers(struct words command, struct error *error)
{
    struct program bash = {.arguments =
                               WORDS("bash", "-c", TEXT_OF(build_script), "plugin_build.sh",
                                     TEXT_OF(primitive_header), TEXT_OF(workload_header)),
                           .errors_apart = true};
    words_add_all(&bash.arguments, &command);
    if (program_run(&bash, COMPILE_DEADLINE_NS, error))
        return bash.output;
    if (bash.errors && *bash.errors)
        error_set(error, "it does not compile: %s", first_complaint(bash.errors));
    return NULL;
}

static bool add_words(struct words *words, const char *text, struct error *error)
{
    wordexp_t split;
    if (wordexp(text, &split, WRDE_NOCMD) != 0)
        return FAIL(error, "in --cflags, quote any of |&;<>(){} and `, and close every quote");
    for (size_t i = 0; i < split.we_wordc; i++)
        words_add(words, keep_text(split.we_wordv[i]));
    wordfree(&split);
    return true;
}

const struct plugin_build *plugin_build(const char *source, const char *cflags, struct error *error)
{
    struct plugin_build *build = KEEP(struct plugin_build, 1);
    if (access(source, R_OK) != 0) {
        error_set(error, "cannot read it: %s", strerror(errno));
        return NULL;
    }
    if (!add_words(&build->compile,
                   keep_format("%s -std=gnu11 -D_GNU_SOURCE= " BUILD_FLAGS " %s",
                               getenv("CC") ?: "cc", cflags),
                   error) ||
        !(build->binary = memory_file(NULL, error)))
        return NULL;
    struct words command = WORDS("compile", build->binary, source);
    words_add_all(&command, &build->compile);
    const char *output = run_with_plugin_headers(command, error);
    if (!output)
        return NULL;
    char *rest = keep_text(output);
    build->compiler = strsep(&rest, "\n");
    build->sha256 = trim(rest);
    return build;
}
