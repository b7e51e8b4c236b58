#include "harness/support/words.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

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

char *unquoted(char *text)
{
    static const char *const pairs[][2] = {
        {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
    text = trim(text);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        size_t length = strlen(pairs[i][0]);
        char *end =
            strncmp(text, pairs[i][0], length) == 0 ? strstr(text + length, pairs[i][1]) : NULL;
        if (end && !end[length]) {
            *end = '\0';
            return trim(text + length);
        }
    }
    return text;
}

bool words_split(struct words *words, const char *list, struct error *error)
{
    char *rest = keep_text(list);
    while (rest) {
        const char *item = unquoted(strsep(&rest, ","));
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
