/* The plugins in primitives/libraries/, which the harness carries. */
#ifndef LOCKBENCH_HARNESS_CATALOG_LIBRARY_LOCKS_H
#define LOCKBENCH_HARNESS_CATALOG_LIBRARY_LOCKS_H

#include "harness/support/words.h"

/* Adds the one of that name to the catalog, or all for NULL. One that does not load is unavailable.
 */
void library_locks_load(const char *name);

struct words library_lock_names(void);

#endif
