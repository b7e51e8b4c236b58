/* Runs a command once, and finds where it waits for its locks. */
#ifndef LOCKBENCH_HARNESS_SOURCES_COMMAND_PROFILE_H
#define LOCKBENCH_HARNESS_SOURCES_COMMAND_PROFILE_H

#include "harness/plan/request.h"
#include "harness/results/profile.h"

/* An interrupt only ends the command: what was seen until then is still the profile. */
bool profile_command(const struct request *request, struct program_profile *profile,
                     struct error *error);

#endif
