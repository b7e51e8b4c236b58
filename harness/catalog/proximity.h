/*
 * Some processors predict a call to distant code more slowly. The kernel loads a program far from
 * its libraries, so a plugin's lock would lose a sixth of its uncontended speed to the same lock
 * built in. A program that is started through the dynamic loader lies among the libraries.
 */
#ifndef LOCKBENCH_HARNESS_CATALOG_PROXIMITY_H
#define LOCKBENCH_HARNESS_CATALOG_PROXIMITY_H

#include <stdbool.h>

/* Starts the program again in that way. It returns true if that has been done, false if it cannot
 * be. */
bool restart_beside_plugins(int argc, char **argv);

#endif
