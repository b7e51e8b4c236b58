#include "harness/catalog/conditions.h"

#define CHOICES(...)                                                                               \
    .choices = (const char *const[])                                                               \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

const struct lb_param condition_params[CONDITION_COUNT + 1] = {
    [CONDITION_HOLD] = {"hold", "extra busy time inside the lock", LB_PARAM_TIME, "0",
                        .maximum = 1e9},
    [CONDITION_THINK] = {"think", "busy time between operations; a workload may set the default",
                         LB_PARAM_TIME, "0", .maximum = 1e9},
    [CONDITION_RATE] = {"rate",
                        "open-loop arrivals a second over all workers; 0 is as fast as possible",
                        LB_PARAM_REAL, "0", .maximum = 1e10},
    [CONDITION_PIN] = {"pin", "how workers are bound to CPUs", LB_PARAM_CHOICE, "scatter",
                       CHOICES("scatter", "compact", "core", "none")},
};
