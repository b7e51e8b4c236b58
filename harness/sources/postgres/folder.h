/*
 * A cluster's temporary folder, which goes away however the run ends.
 *
 * A process of its own waits for the end of a pipe, and then removes the folder. The coordinator
 * holds the pipe open, and so does every program that it runs there, with all its descendants. The
 * folder is thus removed just when the last of them is gone.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_FOLDER_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_FOLDER_H

#include "harness/process/child.h"

#include <sys/types.h>

#define DATA_SUBFOLDER "data"

struct folder {
    const char *path;
    int lease; /* the pipe's writing end */
    struct child remover;
};

/* Under $TMPDIR, or /tmp. Only its owner can enter it. */
bool folder_create(struct folder *folder, struct error *error);
/* Writes a file, making the folders on its relative path. */
bool folder_write(const struct folder *folder, const char *path, const void *bytes, size_t count,
                  struct error *error);
/* For root, whom PostgreSQL refuses: gives the folder and its contents to another user. */
bool folder_hand_over(const struct folder *folder, uid_t user, gid_t group, struct error *error);
/* Returns once the folder is gone. */
void folder_remove(struct folder *folder);

#endif
