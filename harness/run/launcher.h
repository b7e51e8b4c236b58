/* How the members of a trial come to run member_run, and how they are got rid of. */
#ifndef LOCKBENCH_HARNESS_RUN_LAUNCHER_H
#define LOCKBENCH_HARNESS_RUN_LAUNCHER_H

#include "harness/support/error.h"
#include "harness/worker/arena.h"

/* The processes of one trial. */
struct crew {
    const struct arena *arena;
    pid_t *pids; /* 0 once reaped */
    uint32_t count;
};

struct launcher {
    /* `stop` must follow even if this fails. */
    bool (*start)(struct crew *crew, struct error *error);
    /* Does not wait. False, naming the member, if one has died or been stopped. */
    bool (*all_alive)(struct crew *crew, struct error *casualty);
    /* Nothing touches the arena after this. */
    void (*stop)(struct crew *crew);
};

extern const struct launcher process_launcher;

#endif
