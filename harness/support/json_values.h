/* Between Jansson's values and ours, in which NAN and NULL stand for "not measured". */
#ifndef LOCKBENCH_HARNESS_SUPPORT_JSON_VALUES_H
#define LOCKBENCH_HARNESS_SUPPORT_JSON_VALUES_H

#include "harness/support/words.h"

#include <jansson.h>

/* Enough digits for a nanosecond in a window of a second, without binary noise. */
#define JSON_ONE_LINE (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))

/* Whole numbers become integers, and what is not finite becomes null. */
json_t *number_to_json(double value);
/* Bytes outside UTF-8, as in a file name or a message cut short, become '?'. */
json_t *text_to_json(const char *text);
json_t *words_to_json(const struct words *words);

void put_number(json_t *object, const char *key, double value);
void put_text(json_t *object, const char *key, const char *text);

double get_number(const json_t *object, const char *key);
const char *get_text(const json_t *object, const char *key, const char *otherwise);
struct words get_words(const json_t *object, const char *key);

/* Strings without their quotes, and anything else as JSON. */
const char *json_as_text(const json_t *value);
/* Takes over a reference until the command ends. */
json_t *keep_json(json_t *value);

#endif
