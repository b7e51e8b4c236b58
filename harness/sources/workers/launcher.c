#include "harness/sources/workers/launcher.h"

#include "harness/sources/postgres/backends.h"
#include "harness/sources/workers/member/member.h"
#include "harness/support/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* The default of 8 MiB would use up a limited address space with few workers. */
#define THREAD_STACK_BYTES ((size_t)512 << 10)

struct member_thread {
    pthread_t thread;
    const struct arena *arena;
    uint32_t index;
};

static void *run_thread(void *argument)
{
    const struct member_thread *self = argument;
    member_run(self->arena, self->index);
    return NULL;
}

/* The threads have a process of their own, so that one that hangs or crashes can be killed. */
static void run_threads(const struct crew *crew, uint32_t unused_index)
{
    (void)unused_index;
    const struct arena *arena = crew->arena;
    struct member_thread *threads = allocated(calloc(arena->members, sizeof *threads));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    for (uint32_t i = 0; i < arena->members; i++) {
        threads[i] = (struct member_thread){.arena = arena, .index = i};
        int cause = pthread_create(&threads[i].thread, &attributes, run_thread, &threads[i]);
        if (cause != 0) {
            atomic_store(&arena->control->thread_errno, cause);
            _exit(EXIT_FAILURE);
        }
    }
    for (uint32_t i = 0; i < arena->members; i++)
        pthread_join(threads[i].thread, NULL);
    free(threads);
}

static void run_process(const struct crew *crew, uint32_t index)
{
    member_run(crew->arena, index);
}

bool launch_members(struct crew *crew, struct error *error)
{
    if (crew->arena->trial.threads)
        return crew_fork(crew, CHILD_OF_THREADS, 0, run_threads, error) != 0;
    for (uint32_t i = 0; i < crew->arena->members; i++)
        if (!crew_fork(crew, CHILD_MEMBER, i, crew->cluster ? backends_client : run_process, error))
            return false;
    return true;
}
