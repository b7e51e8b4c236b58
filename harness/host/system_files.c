#include "harness/host/system_files.h"

#include "harness/support/memory.h"
#include "harness/support/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { LINE_BYTES = 8192 };

static char *find_line(const char *path, const char *prefix, char line[LINE_BYTES])
{
    gzFile file = gzopen(path, "re");
    if (!file)
        return NULL;
    char *rest = NULL;
    while (!rest && gzgets(file, line, LINE_BYTES))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            rest = trim(line + strlen(prefix));
    gzclose(file);
    return rest;
}

const char *system_line(const char *path, const char *prefix)
{
    char line[LINE_BYTES];
    const char *rest = find_line(path, prefix, line);
    return rest ? keep_text(rest) : NULL;
}

double system_number(const char *path, const char *prefix)
{
    char line[LINE_BYTES];
    const char *rest = find_line(path, prefix, line);
    char *end = NULL;
    double number = rest ? strtod(rest, &end) : NAN;
    return end == rest ? NAN : number;
}

const char *system_selection(const char *path)
{
    const char *line = system_line(path, "");
    const char *opening = line ? strpbrk(line, "[(") : NULL;
    return opening ? keep_format("%.*s", (int)strcspn(opening + 1, "])"), opening + 1) : NULL;
}
