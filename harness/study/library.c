#include "harness/study/library.h"

#include "harness/support/memory.h"
#include "harness/support/names.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    const char *text;
} builtin_studies[] = {
#include "builtin_studies.inc"
};

struct words builtin_study_names(void)
{
    struct words names = {0};
    for (size_t i = 0; i < COUNT_OF(builtin_studies); i++)
        words_add(&names, builtin_studies[i].name);
    return names;
}

static struct study *read_study_file(const char *path, struct error *error)
{
    char *text = KEEP(char, MAX_STUDY_BYTES + 2);
    FILE *stream = fopen(path, "re");
    size_t length = stream ? fread(text, 1, MAX_STUDY_BYTES + 1, stream) : 0;
    bool ok =
        (stream && !ferror(stream)) || FAIL(error, "cannot read %s: %s", path, strerror(errno));
    if (stream)
        fclose(stream);
    if (ok && length > MAX_STUDY_BYTES)
        ok = FAIL(error, "%s is larger than the limit of %d MiB", path, MAX_STUDY_BYTES >> 20);
    return ok ? study_parse(path, text, length, error) : NULL;
}

struct study *study_find(const char *name_or_path, struct error *error)
{
    struct words names = builtin_study_names();
    if (!words_contain(&names, name_or_path) &&
        (strpbrk(name_or_path, "/.") || access(name_or_path, F_OK) == 0))
        return read_study_file(name_or_path, error);
    size_t position = 0;
    if (!name_choose(&names, "study", name_or_path, &position, error))
        return NULL;
    const char *text = builtin_studies[position].text;
    return study_parse(names.items[position], text, strlen(text), error);
}
