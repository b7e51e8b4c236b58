#include "harness/check/stage/worker.h"

#include "primitives/futex_call.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

void stage_worker_fail(struct lb_lock_context *context, const char *message)
{
    struct stage_worker *worker = (struct stage_worker *)context;
    snprintf(worker->failure, sizeof worker->failure, "%s", message);
    _exit(EXIT_FAILURE);
}

static void require_success(struct stage_worker *worker, const char *call, int error_number)
{
    if (error_number == 0)
        return;
    char message[sizeof worker->failure];
    snprintf(message, sizeof message, "%s: %s", call, strerror(error_number));
    stage_worker_fail(&worker->context, message);
}

/*
 * The interface promises that init precedes worker_start, and worker_start every operation. This
 * shows ThreadSanitizer that order, and is never called once a lock has been taken.
 */
static void order_setup(struct stage_worker *worker)
{
    atomic_fetch_add(&worker->stage->setup_order, 1);
}

static void init(struct stage_worker *worker, uint32_t lock)
{
    const struct lb_lock_context permitted = {
        .workers = worker->context.workers,
        .params = worker->context.params,
        .states = worker->context.states,
        .state_stride = worker->context.state_stride,
    };
    const struct stage *stage = worker->stage;
    if (stage->primitive->init)
        require_success(worker, "init", stage->primitive->init(stage->locks[lock], &permitted));
    order_setup(worker);
}

static void start(struct stage_worker *worker, uint32_t lock)
{
    (void)lock;
    const struct lb_primitive *primitive = worker->stage->primitive;
    order_setup(worker);
    if (primitive->worker_start)
        require_success(worker, "worker_start", primitive->worker_start(&worker->context));
    order_setup(worker);
}

static void meet(struct stage_worker *worker, uint32_t lock)
{
    (void)lock;
    order_setup(worker);
}

static void leave(struct stage_worker *worker, uint32_t lock)
{
    (void)lock;
    if (worker->stage->primitive->worker_finish)
        worker->stage->primitive->worker_finish(&worker->context);
}

const struct step step_init = {"init", init};
const struct step step_start = {"worker_start", start};
const struct step step_meet = {"starting", meet};
const struct step step_leave = {"worker_finish", leave};

static void *follow_orders(void *argument)
{
    struct stage_worker *worker = argument;
    worker->tid = gettid();
    const struct step *step = NULL;
    for (uint32_t done = 0; step != &step_leave; done++) {
        while (atomic_load(&worker->ordered) == done)
            futex_wait(&worker->ordered, done);
        step = worker->step;
        atomic_store(&worker->begun, done + 1);
        step->run(worker, worker->step_argument);
        atomic_store(&worker->finished, done + 1);
    }
    return NULL;
}

static void on_interrupt(int signal_number)
{
    (void)signal_number;
}

static void prepare_process(pid_t director)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != director)
        _exit(EXIT_FAILURE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigaction(STAGE_INTERRUPT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void stage_host_workers(struct stage *stage, uint32_t first, uint32_t count, pid_t director)
{
    prepare_process(director);
    struct stage_worker *workers = &stage->workers[first];
    for (uint32_t i = 0; i < count; i++)
        workers[i].pid = getpid();
    pthread_t threads[STAGE_MAX_WORKERS];
    for (uint32_t i = 1; i < count; i++)
        require_success(&workers[i], "pthread_create",
                        pthread_create(&threads[i], NULL, follow_orders, &workers[i]));
    follow_orders(&workers[0]);
    for (uint32_t i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    _exit(EXIT_SUCCESS);
}
