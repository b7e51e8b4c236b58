/* A program that runs in a cluster's folder, as its owner, and does not outlive the coordinator. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_TOOL_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_TOOL_H

#include "harness/run/events.h"
#include "harness/sources/postgres/folder.h"
#include "harness/support/words.h"

struct tool {
    struct words arguments;
    const char *server_options; /* optional: what a client asks of its backends */
    const int *inherited;       /* optional: descriptors to pass on as 3, 4 and so on */
    int inherited_count;
    int stop_signal; /* one that makes it tidy up and exit; SIGTERM if 0 */

    pid_t pid;  /* 0 once reaped */
    int status; /* as from waitpid */
    int output; /* a file in memory, with all that it printed */
};

bool tool_start(struct tool *tool, const struct folder *folder, struct error *error);
/* Does not wait. */
bool tool_running(struct tool *tool);
/* Ends it if it still runs, and returns the end of what it printed. */
const char *tool_stop(struct tool *tool);

/* From start to finish. Returns what it printed, or NULL if it failed or the run was interrupted.
 */
const char *tool_run(struct tool *tool, const struct folder *folder, struct events *events,
                     struct error *error);

/* The last few lines, as one line for a message. */
const char *last_words(const char *output);

#endif
