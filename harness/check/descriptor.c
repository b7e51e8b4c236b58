/* What can be told about a lock without running it. */
#include "harness/check/checks.h"

#include "harness/catalog/params.h"

#include <string.h>

enum {
    KNOWN_CAPABILITIES =
        LB_SHARED_MODE | LB_TRY | LB_FIFO | LB_SLEEPS | LB_COUNTS_ALL | LB_NO_EXCLUSION,
};

static bool has_text(const char *text)
{
    return text && *text;
}

/* Commas, dots and equals signs separate names on the command line. */
static bool is_name(const char *text)
{
    return has_text(text) && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-_")];
}

static bool check_identity(const struct lb_primitive *primitive, struct error *error)
{
    if (primitive->version != LB_PRIMITIVE_VERSION || primitive->size < sizeof *primitive)
        return FAIL(error, "the descriptor does not begin with this version's LB_PRIMITIVE_HEADER");
    if (!is_name(primitive->name) || strcmp(primitive->name, "all") == 0)
        return FAIL(error, "the name must consist of a-z, 0-9, '-' and '_', and not be \"all\"");
    return has_text(primitive->summary) || FAIL(error, "the summary is missing");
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

static bool check_param(const struct lb_param *params, const struct lb_param *param,
                        struct error *error)
{
    if (!is_name(param->name) || !has_text(param->summary) || !has_text(param->default_text))
        return FAIL(error, "parameter \"%s\" needs a plain name, a summary and a default",
                    param->name);
    if (param_find(params, param->name) != param)
        return FAIL(error, "parameter %s is declared twice", param->name);
    if (param->type == LB_PARAM_CHOICE && !param->choices)
        return FAIL(error, "parameter %s has no choices", param->name);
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

bool check_descriptor(const struct lb_primitive *primitive, struct error *error)
{
    return check_identity(primitive, error) && check_layout(primitive, error) &&
           check_operations(primitive, error) && check_params(primitive->params, error);
}
