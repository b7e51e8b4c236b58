#include "harness/support/names.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_COMPARED_NAME = 63, MOST_EDITS = 2, MOST_NAMES_LISTED = 12 };

struct other_word {
    const char *typed;
    const char *ours;
};

static const struct other_word synonyms[] = {
    {"true", "on"},     {"yes", "on"},   {"false", "off"},      {"no", "off"},
    {"md", "markdown"}, {"txt", "text"}, {"threads", "thread"}, {"processes", "process"},
};

/* Those of pgbench, sysbench and hyperfine. They differ in detail, so they are only pointed on. */
static const struct other_word foreign_words[] = {
    {"threads", "workers"},   {"num-threads", "workers"},    {"client", "workers"},
    {"clients", "workers"},   {"jobs", "workers"},           {"processes", "workers"},
    {"time", "budget"},       {"time", "duration"},          {"max-time", "budget"},
    {"lock", "primitive"},    {"locks", "primitive"},        {"mutex", "primitive"},
    {"min-runs", "runs"},     {"max-runs", "runs"},          {"export-json", "format"},
    {"export-csv", "format"}, {"export-markdown", "format"}, {"timeout", "deadline"},
};

static const char *folded(const char *name)
{
    char *copy = keep_text(name);
    for (char *letter = copy; *letter; letter++)
        *letter = (char)(*letter == '_' ? '-' : tolower((unsigned char)*letter));
    return copy;
}

bool names_match(const char *a, const char *b)
{
    return strcmp(folded(a), folded(b)) == 0;
}

const char *name_among(const struct words *valid, const char *typed)
{
    if (words_contain(valid, typed))
        return typed;
    for (size_t i = 0; i < valid->count; i++)
        if (names_match(valid->items[i], typed))
            return valid->items[i];
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (names_match(synonyms[i].typed, typed) && words_contain(valid, synonyms[i].ours))
            return synonyms[i].ours;
    return typed;
}

/* Swapping two neighbours is one edit. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t rows = strnlen(from, LONGEST_COMPARED_NAME);
    size_t columns = strnlen(to, LONGEST_COMPARED_NAME);
    size_t edits[LONGEST_COMPARED_NAME + 1][LONGEST_COMPARED_NAME + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                bool differ = from[i - 1] != to[j - 1];
                best = MIN(edits[i - 1][j - 1] + differ, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

/* Lower is closer, and more than MOST_EDITS is no match. Both are folded, and without dashes. */
static int remoteness(const char *typed, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(foreign_words); i++)
        if (strcmp(foreign_words[i].typed, typed) == 0 && strcmp(foreign_words[i].ours, name) == 0)
            return -1;
    if (strlen(typed) > 1 && strncmp(name, typed, strlen(typed)) == 0)
        return 0;
    size_t edits = edit_distance(typed, name);
    return 3 * edits <= strlen(typed) ? (int)edits : MOST_EDITS + 1;
}

static struct words closest_names(const struct words *valid, const char *typed)
{
    struct words closest = {0};
    int least = MOST_EDITS;
    for (size_t i = 0; i < valid->count; i++) {
        const char *name = valid->items[i];
        int own = remoteness(folded(typed + strspn(typed, "-")), folded(name + strspn(name, "-")));
        if (own < least)
            closest.count = 0;
        if (own <= least)
            words_add_once(&closest, keep_format("'%s'", name));
        least = MIN(least, own);
    }
    return closest;
}

bool name_choose(const struct words *valid, const char *kind, const char *typed, size_t *position,
                 struct error *error)
{
    *position = words_find(valid, name_among(valid, typed));
    if (*position < valid->count)
        return true;
    struct words closest = closest_names(valid, typed);
    const char *advice = closest.count > 0
                             ? keep_format("did you mean %s?", words_in_prose(&closest, "or"))
                         : *typed == '-' && valid->count > MOST_NAMES_LISTED
                             ? "see --help"
                             : keep_format("choose from %s", words_join(valid, ", "));
    if (closest.count > 0 && valid->count <= MOST_NAMES_LISTED)
        advice = keep_format("%s (choose from %s)", advice, words_join(valid, ", "));
    return FAIL(error, "unknown %s '%.100s'; %s", kind, typed, advice);
}
