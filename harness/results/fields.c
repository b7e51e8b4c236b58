#include "harness/results/fields.h"

#include "harness/results/json_values.h"

#include <math.h>
#include <string.h>

bool field_count(const json_t *record, const char *key, uint32_t minimum, uint32_t maximum,
                 uint32_t *value, struct error *error)
{
    double number = get_number(record, key);
    if (!(number >= minimum && number <= maximum && number == floor(number)))
        return FAIL(error, "'%s' must be a whole number from %u to %u", key, minimum, maximum);
    *value = (uint32_t)number;
    return true;
}

bool field_figure(const json_t *record, const char *key, double *value, struct error *error)
{
    const json_t *figure = json_object_get(record, key);
    *value = json_is_number(figure) ? json_number_value(figure) : NAN;
    if (!figure || json_is_null(figure) || (*value >= 0 && *value < 0x1p63))
        return true;
    return FAIL(error, "'%s' must be null, or a number from 0 to 2^63", key);
}

bool field_text(const json_t *record, const char *key, const char **value, struct error *error)
{
    *value = get_text(record, key, NULL);
    return *value || FAIL(error, "'%s' must be a string", key);
}

bool field_named(const json_t *record, const char *key, struct named_values *value,
                 struct error *error)
{
    *value = get_named(record, key);
    return json_is_object(json_object_get(record, key)) ||
           FAIL(error, "'%s' must be an object", key);
}

bool field_choice(const json_t *record, const char *key, const char *const *names, size_t *position,
                  struct error *error)
{
    const char *name = json_string_value(json_object_get(record, key)) ?: "";
    for (*position = 0; names[*position]; ++*position)
        if (strcmp(name, names[*position]) == 0)
            return true;
    struct words valid = words_of(names);
    return FAIL(error, "'%s' must be %s", key, words_in_prose(&valid, "or"));
}
