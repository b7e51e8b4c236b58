#include "harness/results/json_values.h"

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

json_t *value_to_json(struct value value)
{
    if (value.kind == VALUE_FLAG)
        return json_boolean(value.integer);
    if (value.kind == VALUE_INTEGER)
        return json_integer(value.integer);
    return value.kind == VALUE_TEXT ? text_to_json(value.text)
                                    : number_to_json(value_number(value));
}

json_t *named_to_json(const struct named_values *list)
{
    json_t *object = json_object();
    for (size_t i = 0; i < list->count; i++)
        json_object_set_new(object, list->items[i].name, value_to_json(list->items[i].value));
    return object;
}

json_t *identity_to_json(const struct cell_identity *identity)
{
    return json_pack("{ss* si so so si so so}", "part", *identity->part ? identity->part : NULL,
                     "arm", identity->arm, "primitive", text_to_json(identity->primitive),
                     "workload", text_to_json(identity->workload), "workers", identity->workers,
                     "params", named_to_json(&identity->params), "primitive_params",
                     named_to_json(&identity->primitive_params));
}

json_t *percentiles_to_json(struct percentiles percentiles)
{
    return json_pack("{so so so so}", "p50", number_to_json(percentiles.p50_ns), "p99",
                     number_to_json(percentiles.p99_ns), "p999",
                     number_to_json(percentiles.p999_ns), "max",
                     number_to_json(percentiles.max_ns));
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
    return text ? keep_text(text) : otherwise;
}

struct words get_words(const json_t *object, const char *key)
{
    struct words words = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        words_add(&words, value_text(value_from_json(json_array_get(array, i))));
    return words;
}

struct value value_from_json(const json_t *json)
{
    if (json_is_boolean(json))
        return flag_value(json_is_true(json));
    if (json_is_number(json))
        return json_is_integer(json) ? integer_value(json_integer_value(json))
                                     : number_value(json_real_value(json));
    if (json_is_string(json))
        return text_value(keep_text(json_string_value(json)));
    return text_value(!json || json_is_null(json)
                          ? NULL
                          : keep_block(json_dumps(json, JSON_ONE_LINE | JSON_SORT_KEYS)));
}

struct named_values get_named(const json_t *object, const char *key)
{
    struct named_values list = {0};
    json_t *members = json_object_get(object, key);
    const char *name = NULL;
    const json_t *member = NULL;
    json_object_foreach (members, name, member)
        *APPEND(list.items, list.count) =
            (struct named_value){keep_text(name), value_from_json(member)};
    named_sort(&list);
    return list;
}

const char *json_into_text(json_t *json)
{
    const char *text = keep_block(json_dumps(json, JSON_ONE_LINE));
    json_decref(json);
    return text;
}

const char *sorted_text(const json_t *json)
{
    return keep_block(json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_SORT_KEYS |
                                           JSON_REAL_PRECISION(15)));
}
