/* Whole trials of locks that misbehave: each must end, and say which worker was at fault. */
#include "harness/plan/plan.h"
#include "harness/process/events.h"
#include "harness/sources/table.h"
#include "harness/support/memory.h"
#include "tests/support/suite.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CULPRIT = 1 };

static const struct topology *topology;
static struct plan_cell cell;
static struct lb_primitive lock;

/* Leaves a copy of a sound lock in `lock`, for the test to spoil. */
static void prepare(const char *isolation, const char *duration)
{
    struct words arguments = words_of((const char *const[]){
        "--primitive=futex", "--workers=3", "--warmup=0", "--wait-window=10ms", "--deadline=50ms",
        "--set=inlining=off", keep_format("--isolation=%s", isolation),
        keep_format("--duration=%s", duration), NULL});
    struct request request = request_empty(trial_sources);
    struct plan plan;
    struct error error;
    topology = topology ?: allocated(topology_load(NULL, &error));
    if (!request_replay(&request, &arguments, &error) ||
        !plan_make(&plan, &request, topology, &error))
        abort();
    cell = plan.cells[0];
    lock = *cell.spec.lock.primitive;
    cell.spec.lock.primitive = &lock;
}

static void expect(const char *status, const char *message)
{
    struct error error;
    struct trial_result result = trial_result_empty();
    struct source_opening opening = {.topology = topology, .context = KEEP(struct named_values, 1)};
    void *state = cell.source->open(&opening, &error);
    CU_ASSERT_FATAL(state && events_hold_signals(&error));
    CU_ASSERT(
        cell.source->run(state, &cell, (struct trial_order){.window_scale = 1}, &result, &error));
    events_release_signals();
    cell.source->close(state);
    CU_ASSERT_STRING_EQUAL(trial_status_names[result.status], status);
    CU_ASSERT(result.message && strstr(result.message, message));
    CU_ASSERT(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

static int hang_at_start(struct lb_lock_context *context)
{
    while (context->worker == CULPRIT)
        pause();
    return 0;
}

static int refuse_to_start(struct lb_lock_context *context)
{
    return context->worker == CULPRIT ? ENOSPC : 0;
}

static void never_acquire(void *word, struct lb_lock_context *context, struct lb_node *node)
{
    (void)word;
    (void)context;
    (void)node;
    for (;;)
        pause();
}

static void give_up(void *word, struct lb_lock_context *context, struct lb_node *node)
{
    if (context->worker == CULPRIT)
        context->fail(context, "stuck");
    never_acquire(word, context, node);
}

static void leave(void *word, struct lb_lock_context *context, struct lb_node *node)
{
    if (context->worker == CULPRIT)
        _exit(0);
    never_acquire(word, context, node);
}

static void hang_at_finish(struct lb_lock_context *context)
{
    (void)context;
    for (;;)
        pause();
}

static void a_start_that_never_ends_meets_its_deadline(void)
{
    prepare("process", "1ms");
    lock.worker_start = hang_at_start;
    expect("crashed", "worker 1 did not start within");
}

/* The windows are long, so these pass in time only if the coordinator wakes at the event. */
static void failures_end_the_trial_at_once(const char *isolation)
{
    prepare(isolation, "60min");
    lock.worker_start = refuse_to_start;
    expect("crashed", "worker 1 failed: futex could not start: No space left");
    prepare(isolation, "60min");
    lock.acquire = give_up;
    expect("crashed", "worker 1 failed: stuck");
    lock.acquire = leave;
    expect("crashed", "exited early with status 0");
    prepare(isolation, "1ms");
    lock.worker_finish = hang_at_finish;
    expect("stalled", "worker 0 and 2 more did not finish within");
}

static void failing_processes(void)
{
    failures_end_the_trial_at_once("process");
}

static void failing_threads(void)
{
    failures_end_the_trial_at_once("thread");
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(failing_processes),
        TEST_CASE(failing_threads),
        TEST_CASE(a_start_that_never_ends_meets_its_deadline),
    };
    return RUN_SUITE("trial", cases);
}
