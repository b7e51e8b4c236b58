#include "harness/support/json_values.h"

#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *number_to_json(double value)
{
    if (!isfinite(value))
        return json_null();
    if (value == round(value) && fabs(value) <= 0x1p53)
        return json_integer((json_int_t)value);
    return json_real(value);
}

json_t *text_to_json(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;
    char *ascii = allocated(strdup(text));
    for (char *byte = ascii; *byte; byte++)
        if ((unsigned char)*byte >= 0x80)
            *byte = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

json_t *words_to_json(const struct words *words)
{
    json_t *array = json_array();
    for (size_t i = 0; i < words->count; i++)
        json_array_append_new(array, text_to_json(words->items[i]));
    return array;
}

void put_number(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, number_to_json(value));
}

void put_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, text_to_json(text));
}

double get_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *get_text(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

struct words get_words(const json_t *object, const char *key)
{
    struct words words = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        words_add(&words, json_as_text(json_array_get(array, i)));
    return words;
}

const char *json_as_text(const json_t *value)
{
    if (json_is_string(value))
        return keep_text(json_string_value(value));
    return value ? keep_block(json_dumps(value, JSON_ONE_LINE | JSON_SORT_KEYS)) : "null";
}

json_t *keep_json(json_t *value)
{
    return *KEEP(json_t *, 1) = value;
}
