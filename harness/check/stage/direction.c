#include "harness/check/stage/direction.h"

#include "harness/check/stage/worker.h"
#include "primitives/futex_call.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

enum { POLL_NS = 50000, LONGEST_CHARGED_POLL_NS = 100000000 };

void stage_sleep(int64_t duration_ns)
{
    struct timespec left = {duration_ns / 1000000000, duration_ns % 1000000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

static bool accept_exit(const struct stage *stage, uint32_t child, int status)
{
    for (uint32_t i = 0; i < stage->worker_count; i++)
        if (*stage->workers[i].failure && stage->workers[i].pid == stage->workers[child].pid)
            return FAIL(stage->error, "worker %u gave up: %s", i, stage->workers[i].failure);
    if (WIFSIGNALED(status))
        return FAIL(stage->error, "a worker crashed: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0 || stage->workers[child].step != &step_leave)
        return FAIL(stage->error, "a worker exited with status %d", WEXITSTATUS(status));
    return true;
}

static bool reap_children(struct stage *stage)
{
    for (uint32_t i = 0; i < stage->worker_count; i++) {
        int status = 0;
        if (!stage->children[i] || waitpid(stage->children[i], &status, WNOHANG) <= 0)
            continue;
        stage->children[i] = 0;
        if (!accept_exit(stage, i, status))
            return false;
    }
    return true;
}

/* One turn of a wait for the worker. False if the wait is in vain. */
static bool keep_waiting(struct stage *stage, uint32_t worker, int64_t *waited_ns)
{
    if (*waited_ns > stage->deadline_ns)
        return FAIL(stage->error, "worker %u hung in %s for %g s", worker,
                    stage->workers[worker].step->name, (double)stage->deadline_ns / 1e9);
    int64_t before_ns = lb_now_ns();
    stage_sleep(POLL_NS);
    bool ok = reap_children(stage);
    /* A long gap means that the job or the machine was suspended, which is not the lock's fault. */
    int64_t gap_ns = lb_now_ns() - before_ns;
    *waited_ns += gap_ns < LONGEST_CHARGED_POLL_NS ? gap_ns : LONGEST_CHARGED_POLL_NS;
    return ok;
}

void stage_order(struct stage *stage, uint32_t worker, const struct step *step, uint32_t argument)
{
    struct stage_worker *target = &stage->workers[worker];
    target->step = step;
    target->step_argument = argument;
    atomic_fetch_add(&target->ordered, 1);
    futex_wake(&target->ordered, 1);
}

bool stage_is_idle(const struct stage *stage, uint32_t worker)
{
    const struct stage_worker *target = &stage->workers[worker];
    return atomic_load(&target->finished) == atomic_load(&target->ordered);
}

bool stage_await(struct stage *stage, uint32_t worker)
{
    for (int64_t waited_ns = 0; !stage_is_idle(stage, worker);)
        if (!keep_waiting(stage, worker, &waited_ns))
            return false;
    return true;
}

bool stage_await_begun(struct stage *stage, uint32_t worker)
{
    const struct stage_worker *target = &stage->workers[worker];
    for (int64_t waited_ns = 0; atomic_load(&target->begun) != atomic_load(&target->ordered);)
        if (!keep_waiting(stage, worker, &waited_ns))
            return false;
    return true;
}

bool stage_await_all(struct stage *stage)
{
    for (uint32_t i = 0; i < stage->worker_count; i++)
        if (!stage_await(stage, i))
            return false;
    return true;
}

bool stage_await_exits(struct stage *stage)
{
    for (uint32_t i = 0; i < stage->worker_count; i++)
        for (int64_t waited_ns = 0; stage->children[i];)
            if (!keep_waiting(stage, i, &waited_ns))
                return false;
    return true;
}

bool stage_run(struct stage *stage, uint32_t worker, const struct step *step, uint32_t lock)
{
    stage_order(stage, worker, step, lock);
    return stage_await(stage, worker);
}

bool stage_observe(struct stage *stage, uint32_t worker, struct task_state *state)
{
    const struct stage_worker *target = &stage->workers[worker];
    if (task_state_read(target->pid, target->tid, state))
        return true;
    /* A thread vanishes a little before its process can be reaped, which would explain more. */
    stage_sleep(LONGEST_CHARGED_POLL_NS);
    if (reap_children(stage))
        error_set(stage->error, "cannot read the state of worker %u from /proc", worker);
    return false;
}

bool stage_await_blocked(struct stage *stage, uint32_t worker, int64_t patience_ns)
{
    struct task_state first;
    if (!stage_await_begun(stage, worker) || !stage_observe(stage, worker, &first))
        return false;
    struct task_state latest = first;
    /* Idleness is tested after each observation, because an idle worker is asleep too. */
    for (int64_t waited_ns = 0; !stage_is_idle(stage, worker);) {
        if (latest.asleep || latest.cpu_ns - first.cpu_ns >= patience_ns)
            return true;
        if (!keep_waiting(stage, worker, &waited_ns) || !stage_observe(stage, worker, &latest))
            return false;
    }
    return FAIL(stage->error, "worker %u got through %s while the lock was held", worker,
                stage->workers[worker].step->name);
}

bool stage_block(struct stage *stage, uint32_t worker, const struct step *step, uint32_t lock)
{
    stage_order(stage, worker, step, lock);
    return stage_await_blocked(stage, worker, STAGE_PATIENCE_NS);
}

void stage_interrupt(const struct stage *stage, uint32_t worker)
{
    tgkill(stage->workers[worker].pid, stage->workers[worker].tid, STAGE_INTERRUPT);
}
