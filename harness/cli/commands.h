/* The commands. Each returns the exit status, and leaves any message for main to print. */
#ifndef LOCKBENCH_HARNESS_CLI_COMMANDS_H
#define LOCKBENCH_HARNESS_CLI_COMMANDS_H

#include "harness/cli/invocation.h"

typedef int command_function(const struct invocation *invocation, struct error *error);

command_function run_command;
command_function list_command;
command_function report_command;
command_function study_command;
command_function check_command;
command_function doctor_command;
command_function profile_program_command;

#endif
