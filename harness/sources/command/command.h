/* Trials that are each one run of the user's command, with its pthread locks replaced. */
#ifndef LOCKBENCH_HARNESS_SOURCES_COMMAND_COMMAND_H
#define LOCKBENCH_HARNESS_SOURCES_COMMAND_COMMAND_H

#include "harness/plan/source.h"

extern const struct source command_source;

#endif
