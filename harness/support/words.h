/* Lists of strings: split from what a user typed, joined for what they read. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_WORDS_H
#define LOCKBENCH_HARNESS_SUPPORT_WORDS_H

#include "harness/support/error.h"

#include <stddef.h>

struct words {
    const char **items;
    size_t count;
};

void words_add(struct words *words, const char *word);
void words_add_once(struct words *words, const char *word);
/* The position of the word, or words->count if it is absent. */
size_t words_find(const struct words *words, const char *word);
bool words_contain(const struct words *words, const char *word);
/* From an array that ends with NULL. */
struct words words_of(const char *const *array);
#define WORDS(...) words_of((const char *const[]){__VA_ARGS__, NULL})
void words_add_all(struct words *words, const struct words *more);

/* Appends the items of a comma-separated list, without the spaces or quotes around them. */
bool words_split(struct words *words, const char *list, struct error *error);
const char *words_join(const struct words *words, const char *separator);
/* "a, b and c" */
const char *words_in_prose(const struct words *words, const char *conjunction);

/* Cuts white space from both ends, in place. */
char *trim(char *text);
/* And then a pair of quotes around the whole. */
char *unquoted(char *text);
/* Of UTF-8 text. */
bool starts_character(char byte);
size_t character_count(const char *text);
/* "1 trial", "2 trials" */
const char *counted(size_t count, const char *noun);
/* As one word for a POSIX shell. */
const char *shell_quoted(const char *text);

#endif
