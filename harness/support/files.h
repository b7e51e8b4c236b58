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
/* A folder of ours in the user's cache, which is made if need be, or NULL. */
const char *cache_folder(const char *name, struct error *error);
/* Keeps the text beyond the run, and returns a clause that says where. */
const char *save_log(const char *text);

#endif
