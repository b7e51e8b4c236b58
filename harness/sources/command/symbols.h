/* Names for places in a program's code. */
#ifndef LOCKBENCH_HARNESS_SOURCES_COMMAND_SYMBOLS_H
#define LOCKBENCH_HARNESS_SOURCES_COMMAND_SYMBOLS_H

#include "harness/sources/command/control.h"

/* "update (table.c:41)", for the innermost of the frames that is not in a system header. */
const char *site_of(const struct profile_control *control,
                    const struct code_address frames[PROFILE_FRAMES]);

#endif
