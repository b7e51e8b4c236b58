/* Between Jansson's values and ours, in which NAN and NULL stand for "not measured". */
#ifndef LOCKBENCH_HARNESS_RESULTS_JSON_VALUES_H
#define LOCKBENCH_HARNESS_RESULTS_JSON_VALUES_H

#include "harness/results/identity.h"
#include "harness/support/histogram.h"
#include "harness/support/words.h"

#include <jansson.h>

/* Enough digits for a nanosecond in a window of a second, without binary noise. */
#define JSON_ONE_LINE (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))

/* Whole numbers become integers, and what is not finite becomes null. */
json_t *number_to_json(double value);
/* Bytes outside UTF-8, as in a file name or a message cut short, become '?'. */
json_t *text_to_json(const char *text);
json_t *words_to_json(const struct words *words);
json_t *value_to_json(struct value value);
json_t *named_to_json(const struct named_values *list);
json_t *identity_to_json(const struct cell_identity *identity);
json_t *percentiles_to_json(struct percentiles percentiles);

void put_number(json_t *object, const char *key, double value);
void put_text(json_t *object, const char *key, const char *text);

/* What these return does not point into the object. */
double get_number(const json_t *object, const char *key);
const char *get_text(const json_t *object, const char *key, const char *otherwise);
struct words get_words(const json_t *object, const char *key);

/* An array or an object becomes its text. */
struct value value_from_json(const json_t *json);
/* By name, since the order of keys means nothing in JSON. */
struct named_values get_named(const json_t *object, const char *key);

/* On one line. It takes over the reference. */
const char *json_into_text(json_t *json);

/* On one line, and the same whatever the order of its keys. */
const char *sorted_text(const json_t *json);

#endif
