/* Paths and folders. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_FILES_H
#define LOCKBENCH_HARNESS_SUPPORT_FILES_H

#include "harness/support/words.h"

/* Without links or dots. A path that leads nowhere stays as it is. */
const char *absolute_path(const char *path);
/* The paths without the folders that all of them begin with. */
struct words distinguishing_ends(const struct words *paths);
/* With any missing parents. */
bool make_folders(const char *path, struct error *error);

#endif
