#include "harness/support/values.h"

#include "harness/support/memory.h"
#include "harness/support/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct value flag_value(bool flag)
{
    return (struct value){VALUE_FLAG, .integer = flag};
}

struct value integer_value(int64_t integer)
{
    return (struct value){VALUE_INTEGER, .integer = integer};
}

struct value number_value(double number)
{
    if (!isfinite(number))
        return (struct value){0};
    if (number == round(number) && fabs(number) <= 0x1p53)
        return integer_value((int64_t)number);
    return (struct value){VALUE_REAL, .real = number};
}

struct value text_value(const char *text)
{
    return (struct value){text ? VALUE_TEXT : VALUE_UNKNOWN, .text = text};
}

bool values_equal(struct value a, struct value b)
{
    if (a.kind != b.kind || a.kind == VALUE_UNKNOWN)
        return a.kind == b.kind;
    if (a.kind == VALUE_TEXT)
        return strcmp(a.text, b.text) == 0;
    return a.kind == VALUE_REAL ? a.real == b.real : a.integer == b.integer;
}

double value_number(struct value value)
{
    if (value.kind == VALUE_INTEGER)
        return (double)value.integer;
    return value.kind == VALUE_REAL ? value.real : NAN;
}

/* Twelve digits, as in a result file, and an exponent without a plus or leading zeros. */
static const char *real_text(double real)
{
    const char *text = keep_format("%.12g", real);
    const char *exponent = strchr(text, 'e');
    if (!exponent)
        return strchr(text, '.') ? text : keep_format("%s.0", text);
    return keep_format("%.*se%ld", (int)(exponent - text), text, strtol(exponent + 1, NULL, 10));
}

const char *value_text(struct value value)
{
    switch (value.kind) {
    case VALUE_FLAG:
        return value.integer ? "true" : "false";
    case VALUE_INTEGER:
        return keep_format("%" PRId64, value.integer);
    case VALUE_REAL:
        return real_text(value.real);
    case VALUE_TEXT:
        return value.text;
    case VALUE_UNKNOWN:
        break;
    }
    return "null";
}

static size_t position_of(const struct named_values *list, const char *name)
{
    size_t position = 0;
    while (position < list->count && strcmp(list->items[position].name, name) != 0)
        position++;
    return position;
}

void named_set(struct named_values *list, const char *name, struct value value)
{
    size_t position = position_of(list, name);
    if (position >= list->count)
        APPEND(list->items, list->count)->name = name;
    list->items[position].value = value;
}

const struct value *named_find(const struct named_values *list, const char *name)
{
    size_t position = position_of(list, name);
    return position < list->count ? &list->items[position].value : NULL;
}

struct value named_get(const struct named_values *list, const char *name)
{
    const struct value *value = named_find(list, name);
    return value ? *value : (struct value){0};
}

double named_number(const struct named_values *list, const char *name)
{
    return value_number(named_get(list, name));
}

const char *named_text(const struct named_values *list, const char *name, const char *otherwise)
{
    struct value value = named_get(list, name);
    return value.kind == VALUE_TEXT ? value.text : otherwise;
}

struct named_values named_group(const struct named_values *list, const char *group)
{
    struct named_values members = {0};
    size_t length = strlen(group);
    for (size_t i = 0; i < list->count; i++)
        if (strncmp(list->items[i].name, group, length) == 0 && list->items[i].name[length] == '.')
            named_set(&members, list->items[i].name + length + 1, list->items[i].value);
    return members;
}

bool named_equal(const struct named_values *a, const struct named_values *b)
{
    for (size_t i = 0; i < a->count; i++) {
        const struct value *other = named_find(b, a->items[i].name);
        if (!other || !values_equal(a->items[i].value, *other))
            return false;
    }
    return a->count == b->count;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct named_value *)left)->name,
                  ((const struct named_value *)right)->name);
}

void named_sort(struct named_values *list)
{
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, by_name);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The lengths keep a name or a text from passing for two. */
const char *named_key(const struct named_values *list, const char *left_out)
{
    struct words pairs = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct named_value *item = &list->items[i];
        const char *text = value_text(item->value);
        if (!left_out || strcmp(item->name, left_out) != 0)
            words_add(&pairs,
                      keep_format("%zu:%s%c%zu:%s", strlen(item->name), item->name,
                                  item->value.kind == VALUE_TEXT ? '"' : '=', strlen(text), text));
    }
    if (pairs.count > 0)
        qsort(pairs.items, pairs.count, sizeof *pairs.items, by_text);
    return words_join(&pairs, "");
}
