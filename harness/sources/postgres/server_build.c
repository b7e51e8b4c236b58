#include "harness/sources/postgres/server_build.h"

#include "harness/catalog/stand_ins.h"
#include "harness/host/system_files.h"
#include "harness/process/program.h"
#include "harness/support/files.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server_build_texts.inc"

#define BUILD_DEADLINE_NS (NS_PER_S * 3600 * 4)

static const char *const variants[] = {"native",       "tas-isb",    "tas-nodelay", "ttas-isb",
                                       "ttas-nodelay", "ttas-yield", "ttas-wfe",    "ttas-sb",
                                       "ttas-lfence",  "spin-park",  NULL};

static bool is_patched(const struct server_recipe *recipe)
{
    return strcmp(recipe->patch, NO_PATCH) != 0;
}

bool recipe_check(const struct server_recipe *recipe, struct error *error)
{
    struct words names = words_of(variants);
    struct stat file = {0};
    if (!words_contain(&names, recipe->variant))
        return FAIL(error, "a server can be built only with %s; for another lock, write a --patch",
                    words_in_prose(&names, "or"));
    if (access(keep_format("%s/configure", recipe->source), R_OK) != 0 ||
        access(keep_format("%s/src/include/storage/s_lock.h", recipe->source), R_OK) != 0)
        return FAIL(error,
                    "--pg-source: %s is not the top of a PostgreSQL checkout or unpacked release",
                    recipe->source);
    if (is_patched(recipe) && (stat(recipe->patch, &file) != 0 || access(recipe->patch, R_OK) != 0))
        return FAIL(error, "--patch: cannot read %s: %s", recipe->patch, strerror(errno));
    return !is_patched(recipe) || S_ISREG(file.st_mode) ||
           FAIL(error, "--patch: %s is not a regular file", recipe->patch);
}

/* Returns what it printed, or NULL. */
static char *run_script(struct words arguments, struct error *error)
{
    struct program bash = {.arguments = WORDS("bash", "-c", build_script, "build_server.sh"),
                           .input = spin_park_header,
                           .errors_apart = true,
                           .inherited = {STDERR_FILENO},
                           .inherited_count = 1};
    words_add_all(&bash.arguments, &arguments);
    if (program_run(&bash, BUILD_DEADLINE_NS, error))
        return trim(keep_text(bash.output));
    if (*bash.errors)
        error_set(error, "%s", last_lines(bash.errors));
    return NULL;
}

static const char *fact(const struct named_values *context, const char *name)
{
    return named_text(context, keep_format("pg_source.%s", name), "");
}

bool source_describe(const char *source, struct named_values *context, struct error *error)
{
    const char *cache = cache_folder("postgres", error);
    if (cache && strpbrk(cache, " \t\n'\"$:"))
        return FAIL(error,
                    "PostgreSQL cannot be built in %s: set XDG_CACHE_HOME to a path without "
                    "spaces, quotes or colons",
                    cache);
    char *facts = cache ? run_script(WORDS("describe", cache, source), error) : NULL;
    if (!facts)
        return FAIL_WITHIN(error, "--pg-source");
    named_set(context, "pg_source.path", text_value(source));
    for (char *line = NULL; (line = strsep(&facts, "\n"));) {
        const char *name = strsep(&line, "=");
        named_set(context, keep_format("pg_source.%s", name),
                  text_value(line && *line ? line : NULL));
    }
    return true;
}

bool recipe_check_patch(const struct server_recipe *recipe, struct named_values *context,
                        struct error *error)
{
    const char *key = keep_format("patches.%s", recipe->patch);
    if (!is_patched(recipe) || named_find(context, key))
        return true;
    const char *hash = file_sha256(recipe->patch, error);
    named_set(context, key, text_value(hash));
    return hash &&
           run_script(WORDS("check", fact(context, "home"), recipe->source, recipe->patch), error);
}

static void describe_build(struct named_values *context, const char *folder)
{
    const char *commit = fact(context, "commit");
    named_set(context, "pg_source.cflags",
              text_value(system_line(keep_format("%s/cflags", folder), "")));
    named_set(context, "pg_source.description",
              text_value(keep_format(
                  "PostgreSQL %s (%s%.12s%s), built by %s with %s", fact(context, "version"),
                  *commit ? "commit " : "source hash ", *commit ? commit : fact(context, "sha256"),
                  strchrnul(commit, ' '), fact(context, "compiler"), fact(context, "cflags"))));
}

/* A patch for another architecture, or to a part that is not built, changes nothing. */
static const char *twin_of(const struct server_recipe *recipe, const char *folder,
                           struct named_values *context)
{
    const char *hash = system_line(keep_format("%s/code.sha256", folder), "") ?: "";
    struct named_values others = named_group(context, "machine_code");
    named_set(context, keep_format("machine_code.%s", recipe->label), text_value(hash));
    for (size_t i = 0; i < others.count; i++)
        if (strcmp(value_text(others.items[i].value), hash) == 0)
            return others.items[i].name;
    return NULL;
}

const struct installation *recipe_build(const struct server_recipe *recipe,
                                        struct named_values *context, struct error *error)
{
    const char *folder =
        run_script(WORDS("build", fact(context, "home"), recipe->source, recipe->patch,
                         recipe->variant, keep_format("%zu", recipe->copy), recipe->label),
                   error);
    if (!folder)
        return NULL;
    describe_build(context, folder);
    struct words traits = {0};
    if (is_patched(recipe))
        words_add(&traits,
                  keep_format("the patch with SHA-256 %.12s",
                              named_text(context, keep_format("patches.%s", recipe->patch), "")));
    if (strcmp(recipe->variant, native_primitive.name) != 0) {
        words_add(&traits, "checked in the disassembly");
        named_set(context, keep_format("variant_patches.%s", recipe->label),
                  text_value(keep_format("%s/%s.patch", folder, recipe->variant)));
    }
    if (recipe->copy > 0)
        words_add(&traits, "built again, with another layout");
    const char *twin = twin_of(recipe, folder, context);
    if (twin)
        words_add(&traits, keep_format("the same machine code as %s", twin));
    struct installation *installation = KEEP(struct installation, 1);
    *installation = (struct installation){
        .description = traits.count ? words_join(&traits, "; ") : "unchanged",
        .programs = keep_format("%s/bin", folder),
        .libraries = keep_format("%s/lib", folder),
        .is_built = true,
    };
    return installation;
}
