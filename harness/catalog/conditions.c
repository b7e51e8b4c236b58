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
    [CONDITION_ISOLATION] = {"isolation", "what a worker is", LB_PARAM_CHOICE, "process",
                             CHOICES("process", "thread", "backend")},
    [CONDITION_DISTURB] = {"disturb", "what befalls the holder now and then", LB_PARAM_CHOICE,
                           "none", CHOICES("none", "fault", "yield", "stall", "sleep")},
    [CONDITION_DISTURB_CHANCE] = {"disturb_chance", "the share of critical sections disturbed",
                                  LB_PARAM_REAL, "0.0001", .minimum = 1e-12, .maximum = 1},
    [CONDITION_STALL] = {"stall", "the length of a stall, which keeps the CPU, or of a sleep",
                         LB_PARAM_TIME, "50us", .minimum = 1, .maximum = 1e9},
    [CONDITION_COMPETITORS] = {"competitors", "CPU-bound processes on the workers' CPUs",
                               LB_PARAM_INTEGER, "0", .maximum = 4096},
    [CONDITION_PAGES] = {"pages", "the pages of shared memory; huge means explicit huge pages",
                         LB_PARAM_CHOICE, "small", CHOICES("small", "transparent", "huge")},
    [CONDITION_PREFAULT] = {"prefault", "workers touch the data's pages before the load starts",
                            LB_PARAM_CHOICE, "on", .choices = LB_OFF_ON},
    [CONDITION_SERVER] = {"server", "whose backends: the first of --pg-config, the second ...",
                          LB_PARAM_CHOICE, "A", CHOICES("A", "B", "C", "D")},
    [CONDITION_NUMA_MEMORY] =
        {"numa_memory",
         "the NUMA node of the shared data; touch leaves it to whoever touches it first",
         LB_PARAM_CHOICE, "first", CHOICES("first", "last", "interleave", "touch")},
    [CONDITION_HARDWARE_COUNTERS] = {"hardware_counters",
                                     "count cycles, instructions and cache misses in user mode",
                                     LB_PARAM_CHOICE, "on", .choices = LB_OFF_ON},
    [CONDITION_INLINING] =
        {"inlining", "compile short's one counter into each lock's own loop, if all have one",
         LB_PARAM_CHOICE, "on", .choices = LB_OFF_ON},
};
