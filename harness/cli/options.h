/* Every command and option, with its help. */
#ifndef LOCKBENCH_HARNESS_CLI_OPTIONS_H
#define LOCKBENCH_HARNESS_CLI_OPTIONS_H

#include "harness/cli/invocation.h"

#define FOR_COMMAND(command) (1U << (command))

struct option_entry {
    const char *name;     /* NULL for a heading in the help */
    const char *argument; /* NULL for a flag */
    const char *help;
    unsigned commands;
    bool shapes_plan;
    bool argument_optional;
};

extern const struct option_entry option_entries[];
extern const size_t option_entry_count;

/* The texts are in argp's form. */
struct command_entry {
    const char *name;
    const char *usage;
    const char *help;
};

/* In the order of enum command. The help of a plain run is that of the whole program. */
extern const struct command_entry command_entries[COMMAND_COUNT];

#endif
