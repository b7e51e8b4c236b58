/* The values of parameters, measures and facts about a host, whose names are not known in advance.
 */
#ifndef LOCKBENCH_HARNESS_SUPPORT_VALUES_H
#define LOCKBENCH_HARNESS_SUPPORT_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum value_kind { VALUE_UNKNOWN, VALUE_FLAG, VALUE_INTEGER, VALUE_REAL, VALUE_TEXT };

/* Zeroed, it is unknown. */
struct value {
    enum value_kind kind;
    union {
        int64_t integer; /* a flag too */
        double real;
        const char *text;
    };
};

struct value flag_value(bool flag);
struct value integer_value(int64_t integer);
/* An integer if it is whole, and unknown unless it is finite. */
struct value number_value(double number);
/* Unknown for NULL. The text is not copied. */
struct value text_value(const char *text);

bool values_equal(struct value a, struct value b);
/* NAN unless it is a number. */
double value_number(struct value value);
/* As in JSON, but a text has no quotes. */
const char *value_text(struct value value);

struct named_value {
    const char *name;
    struct value value;
};

/* A short list, in the order in which its names were first set. */
struct named_values {
    struct named_value *items;
    size_t count;
};

/* Adds the name, or replaces its value. The name is not copied. */
void named_set(struct named_values *list, const char *name, struct value value);
/* NULL if the name is absent. */
const struct value *named_find(const struct named_values *list, const char *name);
/* Unknown if the name is absent. */
struct value named_get(const struct named_values *list, const char *name);
double named_number(const struct named_values *list, const char *name);
const char *named_text(const struct named_values *list, const char *name, const char *otherwise);
/* Those named "GROUP.MEMBER", under the members' names. */
struct named_values named_group(const struct named_values *list, const char *group);
void named_sort(struct named_values *list);
/* Whatever their order. */
bool named_equal(const struct named_values *a, const struct named_values *b);
/* A text that is the same just for equal lists, leaving out one name, which may be NULL. */
const char *named_key(const struct named_values *list, const char *left_out);

#endif
