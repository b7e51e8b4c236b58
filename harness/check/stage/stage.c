/* Sets a stage and takes it down. */
#include "harness/check/stage/stage.h"

#include "harness/catalog/params.h"
#include "harness/check/stage/direction.h"
#include "harness/check/stage/worker.h"
#include "primitives/spin_budget.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Far beyond any delay that load explains: only a faulty lock ever waits this long. */
#define DEFAULT_DEADLINE_NS INT64_C(20000000000)

/* A fence of known bytes follows each lock, to catch one that is larger than it says. */
enum { FENCE_BYTES = 64, FENCE_PATTERN = 0xa5 };

static unsigned char *fence_after(const struct stage *stage, uint32_t lock)
{
    return (unsigned char *)stage->locks[lock] + stage->primitive->lock_size;
}

static bool fences_intact(const struct stage *stage)
{
    for (uint32_t lock = 0; lock < STAGE_LOCKS; lock++)
        for (size_t i = 0; i < FENCE_BYTES; i++)
            if (fence_after(stage, lock)[i] != FENCE_PATTERN)
                return FAIL(stage->error, "the lock wrote beyond its lock_size of %zu",
                            stage->primitive->lock_size);
    return true;
}

static void prepare_worker(struct stage *stage, uint32_t index, char *states, size_t state_stride)
{
    struct stage_worker *worker = &stage->workers[index];
    worker->stage = stage;
    worker->spin_budget = SPIN_BUDGET_INITIAL;
    worker->context = (struct lb_lock_context){
        .worker = index,
        .workers = stage->worker_count,
        .params = stage->params,
        .state = states + index * state_stride,
        .states = states,
        .state_stride = state_stride,
        .counters = &worker->counters,
        .spin_budget = &worker->spin_budget,
        .random = index,
        .fail = stage_worker_fail,
    };
}

/* The mapping holds the stage, then the locks, then the workers' states. */
static struct stage *map_stage(const struct lb_primitive *primitive, uint32_t workers)
{
    size_t lock_stride = lb_round_up(primitive->lock_size + FENCE_BYTES, LB_SLOT_SPACING);
    size_t state_stride = lb_round_up(primitive->worker_state_size, LB_SLOT_SPACING);
    size_t states_offset = sizeof(struct stage) + STAGE_LOCKS * lock_stride;
    size_t bytes = states_offset + workers * state_stride;
    struct stage *stage =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (stage == MAP_FAILED)
        return NULL;
    stage->primitive = primitive;
    stage->worker_count = workers;
    stage->mapped_bytes = bytes;
    for (uint32_t lock = 0; lock < STAGE_LOCKS; lock++) {
        stage->locks[lock] = (char *)(stage + 1) + lock * lock_stride;
        memset(fence_after(stage, lock), FENCE_PATTERN, FENCE_BYTES);
    }
    for (uint32_t i = 0; i < workers; i++)
        prepare_worker(stage, i, (char *)stage + states_offset, state_stride);
    return stage;
}

static bool set_params(struct stage *stage, const union lb_value *values)
{
    const struct lb_param *params = stage->primitive->params;
    if (!values)
        return param_defaults(params, stage->params, stage->error);
    memcpy(stage->params, values, param_count(params) * sizeof *values);
    return true;
}

static bool fork_workers(struct stage *stage, enum conformance_isolation isolation)
{
    uint32_t per_child = isolation == CONFORMANCE_THREADS ? stage->worker_count : 1;
    pid_t director = getpid();
    /* Sanitizers flush a child's copy of the buffers even in _exit. */
    fflush(NULL);
    for (uint32_t first = 0; first < stage->worker_count; first += per_child) {
        pid_t child = fork();
        if (child < 0)
            return FAIL(stage->error, "cannot fork: %s", strerror(errno));
        if (child == 0)
            stage_host_workers(stage, first, per_child, director);
        stage->children[first] = child;
    }
    return true;
}

static bool run_everywhere(struct stage *stage, const struct step *step)
{
    for (uint32_t i = 0; i < stage->worker_count; i++)
        stage_order(stage, i, step, 0);
    return stage_await_all(stage);
}

static bool set_up_locks(struct stage *stage)
{
    for (uint32_t lock = 0; lock < STAGE_LOCKS; lock++)
        if (!stage_run(stage, 0, &step_init, lock))
            return false;
    return run_everywhere(stage, &step_start) && run_everywhere(stage, &step_meet);
}

static void kill_children(struct stage *stage)
{
    for (uint32_t i = 0; i < stage->worker_count; i++)
        if (stage->children[i])
            kill(stage->children[i], SIGKILL);
    for (uint32_t i = 0; i < stage->worker_count; i++)
        while (stage->children[i] && waitpid(stage->children[i], NULL, 0) < 0 && errno == EINTR)
            continue;
}

bool stage_perform(const struct conformance_subject *subject, uint32_t workers,
                   bool (*script)(struct stage *stage), struct error *error)
{
    struct stage *stage = map_stage(subject->primitive, workers);
    if (!stage)
        return FAIL(error, "cannot map shared memory: %s", strerror(errno));
    stage->error = error;
    stage->deadline_ns = DEFAULT_DEADLINE_NS;
    bool ok = set_params(stage, subject->params) && fork_workers(stage, subject->isolation) &&
              set_up_locks(stage);
    if (subject->deadline_ns)
        stage->deadline_ns = subject->deadline_ns;
    ok = ok && script(stage) && run_everywhere(stage, &step_leave) && stage_await_exits(stage);
    kill_children(stage);
    ok = fences_intact(stage) && ok;
    munmap(stage, stage->mapped_bytes);
    return ok;
}
