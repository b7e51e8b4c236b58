#include "harness/support/words.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_COMPARED_NAME = 63, MOST_NAMES_LISTED = 8 };

void words_add(struct words *words, const char *word)
{
    *APPEND(words->items, words->count) = word;
}

void words_add_all(struct words *words, const struct words *more)
{
    for (size_t i = 0; i < more->count; i++)
        words_add(words, more->items[i]);
}

void words_add_once(struct words *words, const char *word)
{
    if (!words_contain(words, word))
        words_add(words, word);
}

size_t words_find(const struct words *words, const char *word)
{
    size_t position = 0;
    while (position < words->count && strcmp(words->items[position], word) != 0)
        position++;
    return position;
}

bool words_contain(const struct words *words, const char *word)
{
    return words_find(words, word) < words->count;
}

struct words words_of(const char *const *array)
{
    struct words words = {0};
    while (*array)
        words_add(&words, *array++);
    return words;
}

char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool words_split(struct words *words, const char *list, struct error *error)
{
    char *rest = keep_text(list);
    while (rest) {
        const char *item = trim(strsep(&rest, ","));
        if (!*item)
            return FAIL(error, "the list '%s' has an empty item", list);
        words_add(words, item);
    }
    return true;
}

static const char *join(const struct words *words, const char *separator, const char *last)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = allocated(open_memstream(&text, &length));
    for (size_t i = 0; i < words->count; i++) {
        if (i > 0)
            fputs(i + 1 == words->count ? last : separator, stream);
        fputs(words->items[i], stream);
    }
    fclose(stream);
    return keep_block(text);
}

const char *words_join(const struct words *words, const char *separator)
{
    return join(words, separator, separator);
}

const char *words_in_prose(const struct words *words, const char *conjunction)
{
    return join(words, ", ", keep_format(" %s ", conjunction));
}

/* Edits between two names, blind to case; swapping two neighbours is one edit. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t rows = strnlen(from, LONGEST_COMPARED_NAME);
    size_t columns = strnlen(to, LONGEST_COMPARED_NAME);
    size_t edits[LONGEST_COMPARED_NAME + 1][LONGEST_COMPARED_NAME + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                bool differ = strncasecmp(&from[i - 1], &to[j - 1], 1) != 0;
                best = MIN(edits[i - 1][j - 1] + differ, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

bool words_choose(const struct words *valid, const char *kind, const char *name, size_t *position,
                  struct error *error)
{
    *position = words_find(valid, name);
    if (*position < valid->count)
        return true;
    const char *nearest = "";
    size_t fewest_edits = SIZE_MAX;
    for (size_t i = 0; i < valid->count; i++) {
        size_t edits = edit_distance(name, valid->items[i]);
        if (edits < fewest_edits) {
            fewest_edits = edits;
            nearest = valid->items[i];
        }
    }
    const char *choices = valid->count > MOST_NAMES_LISTED
                              ? ""
                              : keep_format(" (choose from %s)", words_join(valid, ", "));
    return FAIL(error, "unknown %s '%.100s'; did you mean '%s'?%s", kind, name, nearest, choices);
}

bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xc0) != 0x80;
}

size_t character_count(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += starts_character(*text);
    return count;
}

const char *counted(size_t count, const char *noun)
{
    return keep_format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *shell_quoted(const char *text)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:@%";
    if (*text && !text[strspn(text, harmless)])
        return text;
    struct words pieces = {0};
    for (char *rest = keep_text(text); rest;)
        words_add(&pieces, strsep(&rest, "'"));
    return keep_format("'%s'", words_join(&pieces, "'\\''"));
}
