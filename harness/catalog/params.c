#include "harness/catalog/params.h"

#include "harness/support/memory.h"
#include "harness/support/names.h"
#include "harness/support/quantity.h"
#include "harness/support/words.h"

#include <string.h>

size_t param_count(const struct lb_param *params)
{
    size_t count = 0;
    while (params && params[count].name)
        count++;
    return count;
}

const struct lb_param *param_find(const struct lb_param *params, const char *name)
{
    for (; params && params->name; params++)
        if (strcmp(params->name, name) == 0)
            return params;
    return NULL;
}

static bool parse_choice(const struct lb_param *param, const char *text, union lb_value *value,
                         struct error *error)
{
    struct words choices = words_of(param->choices);
    size_t position = 0;
    if (!name_choose(&choices, "value", text, &position, error))
        return false;
    value->integer = (int64_t)position;
    return true;
}

bool param_parse(const struct lb_param *param, const char *text, union lb_value *value,
                 struct error *error)
{
    int64_t minimum = (int64_t)param->minimum;
    int64_t maximum = (int64_t)param->maximum;
    bool ok = false;
    switch (param->type) {
    case LB_PARAM_INTEGER:
        ok = parse_integer(text, minimum, maximum, &value->integer, error);
        break;
    case LB_PARAM_REAL:
        ok = parse_real(text, param->minimum, param->maximum, &value->real, error);
        break;
    case LB_PARAM_TIME:
        ok = parse_time(text, minimum, maximum, &value->integer, error);
        break;
    case LB_PARAM_CHOICE:
        ok = parse_choice(param, text, value, error);
        break;
    }
    return ok || FAIL_WITHIN(error, "%s", param->name);
}

bool param_defaults(const struct lb_param *params, union lb_value *values, struct error *error)
{
    for (size_t i = 0; i < param_count(params); i++)
        if (!param_parse(&params[i], params[i].default_text, &values[i], error))
            return false;
    return true;
}

struct value param_value(const struct lb_param *param, union lb_value value)
{
    if (param->type == LB_PARAM_CHOICE)
        return text_value(param->choices[value.integer]);
    return param->type == LB_PARAM_REAL ? number_value(value.real) : integer_value(value.integer);
}

const char *param_range_text(const struct lb_param *param)
{
    if (param->type == LB_PARAM_CHOICE) {
        struct words choices = words_of(param->choices);
        return words_join(&choices, "|");
    }
    if (param->type == LB_PARAM_TIME)
        return keep_format("%s..%s", format_exact_time((int64_t)param->minimum),
                           format_exact_time((int64_t)param->maximum));
    return keep_format("%.12g..%.12g", param->minimum, param->maximum);
}
