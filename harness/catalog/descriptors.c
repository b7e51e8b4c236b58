#include "harness/catalog/descriptors.h"

#include "harness/catalog/conditions.h"
#include "harness/catalog/params.h"
#include "harness/support/words.h"

#include <string.h>

#define NAME_RULE "up to 64 of a-z, 0-9, '-' and '_', with no '-' in front"

enum {
    LONGEST_NAME = 64,
    KNOWN_CAPABILITIES = LB_SHARED_MODE | LB_TRY | LB_FIFO | LB_SLEEPS | LB_COUNTS_ALL |
                         LB_NO_EXCLUSION | LB_SAFE_TO_FREE | LB_THREADS_ONLY,
};

static bool has_text(const char *text)
{
    return text && *text;
}

/* Commas, dots and equals signs separate names on the command line. */
static bool is_name(const char *text)
{
    return has_text(text) && *text != '-' && strlen(text) <= LONGEST_NAME &&
           !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-_")];
}

static bool check_identity(const char *name, const char *summary, struct error *error)
{
    if (!is_name(name) || strcmp(name, "all") == 0)
        return FAIL(error, "the name must be " NAME_RULE ", and not \"all\"");
    return has_text(summary) || FAIL(error, "the summary is missing");
}

static bool check_layout(const struct lb_primitive *primitive, struct error *error)
{
    size_t alignment = primitive->lock_alignment;
    if (alignment == 0 || (alignment & (alignment - 1)) || alignment > LB_MAX_LOCK_ALIGNMENT)
        return FAIL(error, "lock_alignment is %zu, not a power of two up to %d", alignment,
                    LB_MAX_LOCK_ALIGNMENT);
    if (primitive->lock_size == 0 && !(primitive->capabilities & LB_NO_EXCLUSION))
        return FAIL(error, "lock_size is 0");
    return true;
}

static bool check_operations(const struct lb_primitive *primitive, struct error *error)
{
    uint32_t claims = primitive->capabilities;
    bool shared_mode = claims & LB_SHARED_MODE;
    if (claims & ~(uint32_t)KNOWN_CAPABILITIES)
        return FAIL(error, "the capabilities %#x include an unknown one", claims);
    if (!primitive->acquire || !primitive->release)
        return FAIL(error, "acquire and release are both required");
    if ((bool)(claims & LB_TRY) != (primitive->try_acquire != NULL))
        return FAIL(error, "LB_TRY and try_acquire go together");
    if (shared_mode != (primitive->acquire_shared != NULL) ||
        shared_mode != (primitive->release_shared != NULL))
        return FAIL(error, "LB_SHARED_MODE, acquire_shared and release_shared go together");
    return true;
}

static bool check_choices(const struct lb_param *param, struct error *error)
{
    struct words choices = param->choices ? words_of(param->choices) : (struct words){0};
    if (choices.count == 0)
        return FAIL(error, "parameter %s has no choices", param->name);
    for (size_t i = 0; i < choices.count; i++) {
        if (!is_name(choices.items[i]))
            return FAIL(error, "parameter %s: the choice \"%s\" must be " NAME_RULE, param->name,
                        choices.items[i]);
        if (words_find(&choices, choices.items[i]) != i)
            return FAIL(error, "parameter %s has the choice %s twice", param->name,
                        choices.items[i]);
    }
    return true;
}

/* The bounds are converted to int64_t. The comparisons are all false for a NaN. */
static bool check_range(const struct lb_param *param, struct error *error)
{
    if (-0x1p63 < param->minimum && param->minimum <= param->maximum && param->maximum < 0x1p63)
        return true;
    return FAIL(error, "parameter %s needs a minimum and a maximum in that order, within 2^63",
                param->name);
}

/* --set and --compare find parameters, conditions and axes by name alone. */
static bool is_reserved(const char *name)
{
    struct words axes = words_of((const char *const[]){"primitive", "workload", "workers", NULL});
    /* A plugin may be older than the later conditions, and then sets its own with them. */
    const struct lb_param *condition = param_find(condition_params, name);
    return words_contain(&axes, name) ||
           (condition && condition <= &condition_params[CONDITION_SERVER]);
}

static bool check_param(const struct lb_param *params, const struct lb_param *param,
                        struct error *error)
{
    if (!is_name(param->name))
        return FAIL(error, "the name of parameter \"%s\" must be " NAME_RULE, param->name);
    if (!has_text(param->summary) || !has_text(param->default_text))
        return FAIL(error, "parameter %s needs a summary and a default", param->name);
    if (is_reserved(param->name))
        return FAIL(error, "parameter %s has the name of one of the harness's conditions or axes",
                    param->name);
    if (param_find(params, param->name) != param)
        return FAIL(error, "parameter %s is declared twice", param->name);
    if (param->type > LB_PARAM_CHOICE)
        return FAIL(error, "parameter %s has an unknown type", param->name);
    if (!check_range(param, error) ||
        (param->type == LB_PARAM_CHOICE && !check_choices(param, error)))
        return false;
    union lb_value value;
    return param_parse(param, param->default_text, &value, error) ||
           FAIL_WITHIN(error, "bad default");
}

static bool check_params(const struct lb_param *params, struct error *error)
{
    size_t count = param_count(params);
    if (count > LB_MAX_PARAMS)
        return FAIL(error, "there are %zu parameters; the limit is %d", count, LB_MAX_PARAMS);
    for (size_t i = 0; i < count; i++)
        if (!check_param(params, &params[i], error))
            return false;
    return true;
}

bool check_primitive_descriptor(const struct lb_primitive *primitive, struct error *error)
{
    if (primitive->version != LB_PRIMITIVE_VERSION || primitive->size < sizeof *primitive)
        return FAIL(error, "the descriptor does not begin with this version's LB_PRIMITIVE_HEADER");
    return check_identity(primitive->name, primitive->summary, error) &&
           check_layout(primitive, error) && check_operations(primitive, error) &&
           check_params(primitive->params, error);
}

static bool check_workload_operations(const struct lb_workload *workload, struct error *error)
{
    const char *missing = !workload->shared_size         ? "shared_size"
                          : !workload->worker_state_size ? "worker_state_size"
                          : !workload->set_up            ? "set_up"
                          : !workload->step              ? "step"
                          : !workload->check             ? "check"
                                                         : NULL;
    return !missing || FAIL(error, "the function %s is required", missing);
}

bool check_workload_descriptor(const struct lb_workload *workload, struct error *error)
{
    double longest_think_ns = condition_params[CONDITION_THINK].maximum;
    if (!check_identity(workload->name, workload->summary, error))
        return false;
    if (!has_text(workload->operation))
        return FAIL(error, "operation, which says what one counted step is, is missing");
    if (workload->default_think_ns < 0 || (double)workload->default_think_ns > longest_think_ns)
        return FAIL(error, "default_think_ns must be from 0 to %.0f", longest_think_ns);
    return check_workload_operations(workload, error) && check_params(workload->params, error);
}
