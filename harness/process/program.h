/* Another program, run as a child in a session of its own. No shell is involved. */
#ifndef LOCKBENCH_HARNESS_PROCESS_PROGRAM_H
#define LOCKBENCH_HARNESS_PROCESS_PROGRAM_H

#include "harness/process/child.h"
#include "harness/support/words.h"

enum { MOST_INHERITED_DESCRIPTORS = 5 };

/* Of a contained program, with all that it started. */
struct program_usage {
    int64_t started_ns;
    int64_t ended_ns;
    int64_t user_ns;
    int64_t system_ns;
    int64_t context_switches;
    int status;
    bool not_started;
};

/* All but the arguments may be left zero. It must stay where it is until program_stop. */
struct program {
    struct words arguments;
    const char *input;                         /* its standard input; otherwise none */
    bool errors_apart;                         /* standard error is kept out of `output` */
    struct words environment;                  /* "NAME=value" to set, or "NAME" to remove */
    int inherited[MOST_INHERITED_DESCRIPTORS]; /* passed on as 3, 4 and so on */
    int inherited_count;
    const char *folder;   /* it runs there; under root, as the folder's owner */
    const unsigned *cpus; /* it may run only on these, if there are any */
    size_t cpu_count;
    bool contained;  /* whatever it starts is killed when it ends, or when this process does */
    int stop_signal; /* one that makes it tidy up and exit; SIGTERM if 0 */

    struct child child;
    int streams[3]; /* files in memory, which cannot fill up as a pipe does */
    /* From program_stop: what it printed, or the end of that if it is very long. */
    const char *output;
    const char *errors;
    struct program_usage usage;
    struct program_usage *shared_usage; /* while it runs */
};

bool program_start(struct program *program, struct error *error);
/* Ends it if it still runs. Does nothing unless it was started since the last call. */
void program_stop(struct program *program);
/* From start to stop. Fails, with its last lines, unless it exits with 0 in the time allowed. */
bool program_run(struct program *program, int64_t allowed_ns, struct error *error);

/* In hexadecimal, or NULL. */
const char *file_sha256(const char *path, struct error *error);
/* Enters the folder and, if another user owns it, becomes that user for good. */
bool enter_as_owner(const char *folder);
/* The last few lines, as one line for a message. */
const char *last_lines(const char *output);

#endif
