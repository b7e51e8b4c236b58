/* Every option, with its help and the commands that take it. */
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

/* In argp's form. */
extern const char usage_forms[];
extern const char help_text[];

#endif
