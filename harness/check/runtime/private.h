/* Memory of which each worker has its own copy at one address: thread-locals, and a process's
 * globals. */
#ifndef LOCKBENCH_HARNESS_CHECK_RUNTIME_PRIVATE_H
#define LOCKBENCH_HARNESS_CHECK_RUNTIME_PRIVATE_H

#include "harness/check/exploration.h"

/* Gives each worker a copy of what the module and the block hold now. Worker 0's is in place. */
void private_open(void *module, void *block, size_t block_bytes);
void private_switch(unsigned from, unsigned to);
/* With worker 0's in place: fixes what a reset goes back to. */
void private_save(void);
void private_reset(void);

#endif
