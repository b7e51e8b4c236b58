#include "harness/results/identity.h"

#include "harness/support/memory.h"

#include <string.h>

static const char *setting_key(const struct cell_identity *identity, const char *left_out)
{
    return keep_format("%zu:%s%zu:%s%u %s", strlen(identity->part), identity->part,
                       strlen(identity->workload), identity->workload,
                       strcmp(left_out, "workers") == 0 ? 0 : identity->workers,
                       named_key(&identity->params, left_out));
}

const char *identity_key(const struct cell_identity *identity)
{
    return keep_format("%s/%u %zu:%s%s", setting_key(identity, ""), identity->arm,
                       strlen(identity->primitive), identity->primitive,
                       named_key(&identity->primitive_params, NULL));
}

const char *identity_pairing_key(const struct cell_identity *identity, const char *compare)
{
    return setting_key(identity, compare);
}

const char *identity_load_key(const struct cell_identity *identity)
{
    return setting_key(identity, "");
}

struct value identity_axis_value(const struct cell_identity *identity, const char *axis)
{
    if (strcmp(axis, "primitive") == 0)
        return text_value(identity->primitive);
    if (strcmp(axis, "workers") == 0)
        return integer_value(identity->workers);
    return named_get(named_find(&identity->params, axis) ? &identity->params
                                                         : &identity->primitive_params,
                     axis);
}
