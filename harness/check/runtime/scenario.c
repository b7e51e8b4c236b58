/* Runs a scenario's scripts on a lock, and judges what the workers do. */
#include "harness/check/runtime/hooks.h"
#include "harness/check/runtime/private.h"
#include "primitives/spin_budget.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum { LOCKS = 2, WATCHDOG_S = 2, SIGNAL_STACK_BYTES = 1 << 16 };
enum mode { OUTSIDE, READING, WRITING };

/* Each worker has its own, at this one address. */
static struct {
    struct lb_lock_context context;
    struct lb_lock_counters counters;
    int32_t spin_budget;
} own;

static const struct lb_primitive *primitive;
static struct program program;
static struct region *locks[LOCKS];
static struct region *data[LOCKS];
static struct region *nodes[EXPLORED_WORKERS][LOCKS];

static struct progress {
    enum mode inside[LOCKS][EXPLORED_WORKERS];
    enum mode queued[EXPLORED_WORKERS]; /* seen to wait, with everybody else at rest */
    enum mode wanting[EXPLORED_WORKERS];
    unsigned started;
    unsigned readers_met;
    unsigned users_done;
} now;

static _Noreturn void give_up(struct lb_lock_context *context, const char *message)
{
    (void)context;
    found(FOUND_FAULT, CALLER, NULL, "Worker %u gives up: %s", self, message);
}

static void operate(lb_lock_operation *operation, unsigned lock)
{
    operation(locks[lock]->start, &own.context, (struct lb_node *)nodes[self][lock]->start);
    settle();
    forget_visits();
}

static void enter(unsigned lock, enum mode mode)
{
    NARRATE(self, NULL, "ENTERS%s%s", lock ? " the second lock" : "",
            mode == READING ? " to read" : "");
    for (unsigned other = 0; other < program.workers; other++) {
        if (now.inside[lock][other] && (mode == WRITING || now.inside[lock][other] == WRITING))
            found(FOUND_FAULT, NULL, NULL,
                  "Broken exclusion: worker %u enters while worker %u is inside", self, other);
        bool came_first = now.queued[other] && (!now.queued[self] || other < self);
        if ((exploration->scenario.claims & LB_FIFO) && came_first &&
            (mode == WRITING || now.queued[other] == WRITING))
            found(FOUND_FAULT, NULL, NULL,
                  "Not FIFO, though it claims to be: worker %u enters before worker %u, which was "
                  "waiting before it came",
                  self, other);
    }
    now.inside[lock][self] = mode;
    now.queued[self] = now.wanting[self] = OUTSIDE;
    check_access((struct access){data[lock]->start, 1, NULL},
                 mode == WRITING ? PLAIN_WRITE : PLAIN_READ, next_access());
    arrive(NULL, NULL);
    forget_visits();
}

static void acquire(unsigned lock, enum mode mode)
{
    now.wanting[self] = mode;
    operate(mode == WRITING ? primitive->acquire : primitive->acquire_shared, lock);
    enter(lock, mode);
}

static bool try_acquire(void)
{
    bool taken = primitive->try_acquire(locks[0]->start, &own.context,
                                        (struct lb_node *)nodes[self][0]->start);
    settle();
    forget_visits();
    if (taken)
        enter(0, WRITING);
    return taken;
}

static void release(unsigned lock)
{
    enum mode mode = now.inside[lock][self];
    NARRATE(self, NULL, "LEAVES%s", lock ? " the second lock" : "");
    now.inside[lock][self] = OUTSIDE;
    operate(mode == WRITING ? primitive->release : primitive->release_shared, lock);
}

static void start_next(void)
{
    unsigned next = now.started++;
    model_catch_up(next);
    start_worker(next);
    await(AWAITING_REST);
    model_catch_up(self);
    now.queued[next] = now.wanting[next];
}

static void meet(void)
{
    if (++now.readers_met == 1)
        await(AWAITING_OTHERS);
    for (unsigned other = 0; other < program.workers; other++)
        if (state_of(other) == AWAITING_OTHERS)
            start_worker(other);
}

static void follow_script(void)
{
    bool was_last = false;
    for (const char *letter = exploration->scenario.scripts[self]; *letter; letter++) {
        if (*letter == 'W' || *letter == 'R' || *letter == 'B')
            acquire(*letter == 'B', *letter == 'R' ? READING : WRITING);
        if (*letter == 'u' && letter[1] == 'f')
            was_last = ++now.users_done == program.workers;
        if (*letter == 'u' || *letter == 'b')
            release(*letter == 'b');
        if (*letter == 'f' && was_last) {
            NARRATE(self, NULL, "FREES the lock, as its last user");
            free_region(locks[0], next_access());
        }
        if (*letter == '+')
            start_next();
        if (*letter == 'm')
            meet();
        if (*letter == 'T' && !try_acquire())
            letter++;
    }
}

static void explain_standstill(void)
{
    unsigned waiter = self;
    bool meeting = false;
    for (unsigned i = program.workers; i-- > 0;) {
        meeting |= state_of(i) == AWAITING_OTHERS;
        if (state_of(i) == ASLEEP || (state_of(i) == SPINNING && state_of(waiter) != ASLEEP))
            waiter = i;
    }
    const void *place = waiting_place(waiter);
    if (meeting)
        found(FOUND_FAULT, place, NULL,
              "Not a shared mode, though it claims one: worker %u waits to read, with only a "
              "reader inside and no writer waiting",
              waiter);
    if (state_of(waiter) == ASLEEP)
        found(FOUND_FAULT, place, NULL,
              "A lost wake-up: worker %u sleeps for good, and nobody is left to wake it", waiter);
    found(FOUND_FAULT, place, NULL,
          "A deadlock: worker %u spins for good, and nobody is left to let it go on", waiter);
}

static enum outcome execute_scenario(void)
{
    forget_unsettled();
    shared_reset();
    model_reset();
    private_reset();
    now = (struct progress){.started = program.started};
    return execute(&program);
}

static void lay_out(void)
{
    size_t stride = lb_round_up(primitive->worker_state_size, LB_SLOT_SPACING);
    shared_open(LOCKS * primitive->lock_size + program.workers * stride);
    own.context = (struct lb_lock_context){.workers = program.workers,
                                           .params = exploration->params,
                                           .state_stride = stride,
                                           .counters = &own.counters,
                                           .spin_budget = &own.spin_budget,
                                           .fail = give_up};
    own.spin_budget = SPIN_BUDGET_INITIAL;
    for (unsigned lock = 0; lock < LOCKS; lock++) {
        locks[lock] = shared_region(primitive->lock_size, lock ? "lock2" : "lock");
        (data[lock] = shared_region(1, "data"))->is_data = true;
        for (unsigned i = 0; i < program.workers; i++)
            nodes[i][lock] = shared_region(sizeof(struct lb_node), lock ? "node%u'" : "node%u", i);
    }
    for (unsigned i = 0; i < program.workers; i++) {
        char *state = shared_region(stride, "state%u", i)->start;
        own.context.states = own.context.states ?: state;
    }
}

/* Outside any execution, so that it is done once. */
static void set_up(void)
{
    for (unsigned lock = 0; primitive->init && lock < LOCKS; lock++)
        if (primitive->init(locks[lock]->start, &own.context) != 0)
            give_up(NULL, "init failed");
    for (self = 0; self < program.workers; self++) {
        own.context.random = own.context.worker = self;
        own.context.numa_node = self % 2;
        own.context.state = lb_lock_state_of(&own.context, self);
        if (primitive->worker_start && primitive->worker_start(&own.context) != 0)
            give_up(NULL, "worker_start failed");
        private_switch(self, (self + 1) % program.workers);
    }
    self = 0;
    for (uint32_t turn = 0; turn < exploration->scenario.earlier_turns; turn++) {
        operate(primitive->acquire, 0);
        operate(primitive->release, 0);
    }
    private_save();
}

static void on_signal(int number)
{
    static uint64_t last_effort = UINT64_MAX;
    if (number != SIGVTALRM)
        found(FOUND_FAULT, NULL, NULL, "A crash: worker %u gets SIG%s", self, sigabbrev_np(number));
    if (effort_spent == last_effort)
        found(FOUND_FAULT, NULL, NULL,
              "A deadlock: worker %u loops for good, and no longer looks at shared memory", self);
    last_effort = effort_spent;
}

static void catch_signals(void)
{
    static char stack[SIGNAL_STACK_BYTES];
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGVTALRM};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i],
                  &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER},
                  NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{WATCHDOG_S, 0}, {WATCHDOG_S, 0}}, NULL);
}

HOOK(void, run, const char *path, struct exploration *request)
{
    exploration = request;
    void *module = dlopen(path, RTLD_NOW);
    const struct lb_primitive *const *entry =
        module ? dlsym(module, "lb_plugin_primitives") ?: dlsym(module, "builtin_primitives")
               : NULL;
    while (entry && *entry && strcmp((*entry)->name, request->primitive) != 0)
        entry++;
    if (!entry || !*entry)
        found(FOUND_UNSEEN_CODE, NULL, NULL, "code that does not load: %s",
              dlerror() ?: "it lacks the lock");
    primitive = *entry;
    program = (struct program){
        .body = follow_script, .switching = private_switch, .stuck = explain_standstill};
    while (program.workers < EXPLORED_WORKERS && request->scenario.scripts[program.workers])
        program.workers++;
    program.started = program.workers;
    for (const char *letter = request->scenario.scripts[0]; letter && *letter; letter++)
        program.started -= *letter == '+';
    lay_out();
    private_open(module, &own, sizeof own);
    catch_signals();
    set_up();
    search(request, execute_scenario, some_spin_ends);
}
