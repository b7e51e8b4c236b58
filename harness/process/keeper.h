/* A process between the harness and a program, which inherits and ends all that the program leaves.
 */
#ifndef LOCKBENCH_HARNESS_PROCESS_KEEPER_H
#define LOCKBENCH_HARNESS_PROCESS_KEEPER_H

#include "harness/process/program.h"

/*
 * Returns only in a new child, which is to become the program. The caller waits for that, or for
 * SIGTERM, kills every descendant, fills in the usage and exits.
 */
void keeper_start(struct program_usage *usage);

#endif
