/* Parameters that the harness applies to any workload. They are set and compared like the rest. */
#ifndef LOCKBENCH_HARNESS_CATALOG_CONDITIONS_H
#define LOCKBENCH_HARNESS_CATALOG_CONDITIONS_H

#include "primitives/primitive.h"

enum condition {
    CONDITION_HOLD,
    CONDITION_THINK,
    /* From here on, a record names a condition only if it was asked for. */
    CONDITION_RATE,
    CONDITION_PIN,
    CONDITION_COUNT,
};

enum pin_policy { PIN_SCATTER, PIN_COMPACT, PIN_CORE, PIN_NONE, PIN_POLICY_COUNT };

extern const struct lb_param condition_params[CONDITION_COUNT + 1];

#endif
