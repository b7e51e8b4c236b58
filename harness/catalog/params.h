/* Values of the typed parameters that descriptors declare. */
#ifndef LOCKBENCH_HARNESS_CATALOG_PARAMS_H
#define LOCKBENCH_HARNESS_CATALOG_PARAMS_H

#include "harness/support/error.h"
#include "harness/support/values.h"
#include "primitives/primitive.h"

/* A list may be NULL, which is the same as empty. */
size_t param_count(const struct lb_param *params);
const struct lb_param *param_find(const struct lb_param *params, const char *name);

bool param_parse(const struct lb_param *param, const char *text, union lb_value *value,
                 struct error *error);
bool param_defaults(const struct lb_param *params, union lb_value *values, struct error *error);

/* Times are nanoseconds, and choices their names. */
struct value param_value(const struct lb_param *param, union lb_value value);
/* "1..64", "off|on" */
const char *param_range_text(const struct lb_param *param);

#endif
