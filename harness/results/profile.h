/* What `harness profile` found. Unmeasured figures are NAN. */
#ifndef LOCKBENCH_HARNESS_RESULTS_PROFILE_H
#define LOCKBENCH_HARNESS_RESULTS_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct lock_profile {
    const char *site;
    bool is_many; /* all the further locks that are taken at that site */
    uint32_t threads;
    double acquisitions;
    double contended;
    double wait_ns;    /* over all threads */
    double hold_ns;    /* a median, as is the next */
    double between_ns; /* from a thread's release to its next attempt */
};

struct program_profile {
    const char *command;
    const char *failure; /* how it ended, unless it succeeded */
    double wall_ns;
    double wait_ns;
    double shortest_ns;         /* that it could take if nobody ever waited */
    struct lock_profile *locks; /* the worst, and the worst first */
    size_t listed;
    size_t lock_count;
    const char *model_command; /* or NULL */
};

#endif
