/* The child processes of one trial. None outlives the coordinator, however that ends. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_CREW_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_CREW_H

#include "harness/sources/workers/member/arena.h"
#include "harness/support/error.h"

enum child_role { CHILD_MEMBER, CHILD_OF_THREADS, CHILD_COMPETITOR };

struct child {
    pid_t pid; /* 0 once reaped */
    enum child_role role;
    uint32_t index; /* among those of its role */
};

struct crew {
    const struct arena *arena;
    struct cluster *cluster; /* NULL unless the members are backends */
    struct child *children;
    size_t count;
};

typedef void child_job(const struct crew *crew, uint32_t index);

void crew_begin(struct crew *crew, const struct arena *arena, struct cluster *cluster);
/* Returns the child's process number, or 0. */
pid_t crew_fork(struct crew *crew, enum child_role role, uint32_t index, child_job *job,
                struct error *error);
/* Does not wait. False, naming the child, if one has died or been stopped before its time. */
bool crew_all_alive(struct crew *crew, struct error *casualty);
/* Kills and reaps whoever is left. */
void crew_end(struct crew *crew);

/* What to add to the message when a process or thread could not be created. */
const char *explain_start_failure(int error_number);

#endif
