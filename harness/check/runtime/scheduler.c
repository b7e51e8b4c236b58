#include "harness/check/runtime/scheduler.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_BYTES = 256 * 1024, MOST_VISITS = 64, MOST_LOOPS = 256, SPINNING_VISITS = 3 };
/* In units of effort, each about a plain access. */
enum {
    ARRIVAL = 6,
    SWITCH = 40,
    SLEEP = 10000,
    LONGEST_SPIN = 1000000,
    LAST_SLICE = 400,
    NO_PROGRESS = 6000000
};

struct visit {
    const void *code;
    const void *address;
    unsigned count;  /* since another worker wrote */
    unsigned writes; /* in this operation */
};

struct worker {
    ucontext_t context;
    enum worker_state state;
    struct sleep sleep;
    enum waking waking;
    struct visit visits[MOST_VISITS];
    unsigned visit_count;
    struct visit *visit; /* the latest */
    unsigned clock_readings;
    int64_t patience; /* while it spins on alone */
    const void *loop;
    bool learning;
    bool exhausted;
};

/* How long a spin at this place is worth following; 0 if it is endless. */
static struct loop {
    const void *code;
    int64_t patience;
} loops[MOST_LOOPS];
static unsigned loop_count;

unsigned self;
bool executing;
static const struct program *running;
static struct worker workers[EXPLORED_WORKERS];
static _Alignas(64) char stacks[EXPLORED_WORKERS][STACK_BYTES];
static ucontext_t outside;
static enum outcome ending;
static int64_t now_ns;
static uint64_t stalled; /* effort that only a lock which makes no progress runs up */
static uint64_t slice_random;

_Noreturn void end_execution(enum outcome outcome)
{
    if (!executing) {
        exploration->finished = true;
        _exit(0);
    }
    ending = outcome;
    setcontext(&outside);
    __builtin_unreachable();
}

_Noreturn void found(enum finding finding, const void *code, const void *other_code,
                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(exploration->sentence, sizeof exploration->sentence, format, arguments);
    va_end(arguments);
    exploration->finding = finding;
    exploration->places[0] = code_offset(code);
    exploration->places[1] = code_offset(other_code);
    end_execution(OUTCOME_FOUND);
}

static const struct loop *loop_at(const void *code)
{
    for (unsigned i = 0; i < loop_count; i++)
        if (loops[i].code == code)
            return &loops[i];
    return NULL;
}

bool some_spin_ends(void)
{
    for (unsigned i = 0; i < loop_count; i++)
        if (loops[i].patience > 0)
            return true;
    return false;
}

bool spinning_alone(void)
{
    return workers[self].loop;
}

int decide(uint32_t options, int usual)
{
    int option = spinning_alone() ? usual : choose(options, usual);
    if (option < 0)
        end_execution(OUTCOME_VOID);
    return option;
}

static int64_t patience_for(const struct worker *worker)
{
    if (worker->state != SPINNING || worker->exhausted)
        return 0;
    const struct loop *loop = loop_at(worker->visit->code);
    return loop ? loop->patience : LONGEST_SPIN;
}

static void switch_to(unsigned next)
{
    unsigned from = self;
    workers[next].state = RUNNABLE;
    if (next == from)
        return;
    int own_errno = errno;
    effort_spent += SWITCH;
    if (running->switching)
        running->switching(from, next);
    self = next;
    swapcontext(&workers[from].context, &workers[next].context);
    errno = own_errno;
}

static int next_in_state(enum worker_state state)
{
    for (unsigned i = 1; i <= running->workers; i++)
        if (workers[(self + i) % running->workers].state == state)
            return (int)((self + i) % running->workers);
    return -1;
}

/* Nobody has a reason to go on, so spinners and timed sleepers get turns of uneven length. */
static void force_a_turn(void)
{
    bool all_finished = true;
    for (unsigned i = 1; i <= running->workers; i++) {
        unsigned next = (self + i) % running->workers;
        struct worker *worker = &workers[next];
        all_finished &= worker->state == FINISHED;
        if (worker->state == SPINNING) {
            worker->loop = worker->visit->code;
            worker->patience = LAST_SLICE + (int64_t)(lb_random(&slice_random) % LAST_SLICE);
        } else if (worker->state == ASLEEP && worker->sleep.early >> TIMED_OUT & 1) {
            worker->waking = TIMED_OUT;
            exploration->needed_timeout |= next_in_state(SPINNING) < 0;
        } else {
            continue;
        }
        stalled += (uint64_t)2 * LAST_SLICE;
        switch_to(next);
        return;
    }
    if (!all_finished)
        running->stuck();
    end_execution(OUTCOME_SOUND);
}

static int usual_worker(void)
{
    if (workers[self].state == RUNNABLE || (temper.hasty && patience_for(&workers[self])))
        return (int)self;
    int next = next_in_state(RUNNABLE);
    for (unsigned i = 0; next < 0 && i < running->workers; i++)
        next = patience_for(&workers[i]) ? (int)i : -1;
    return next >= 0 ? next : next_in_state(AWAITING_REST);
}

/* An option is a worker, plus EXPLORED_WORKERS times the way in which it wakes. */
static void reschedule(void)
{
    if ((stalled += LAST_SLICE / 2) > NO_PROGRESS)
        running->stuck();
    int usual = usual_worker();
    if (usual < 0) {
        force_a_turn();
        return;
    }
    uint32_t options = 0;
    for (unsigned i = 0; i < running->workers; i++) {
        options |= (uint32_t)(workers[i].state == RUNNABLE || patience_for(&workers[i])) << i;
        for (unsigned way = WOKEN_SPURIOUSLY; workers[i].state == ASLEEP && way <= TIMED_OUT; way++)
            options |= (workers[i].sleep.early >> way & 1) << (i + way * EXPLORED_WORKERS);
    }
    unsigned option = (unsigned)decide(options, usual);
    struct worker *next = &workers[option % EXPLORED_WORKERS];
    if (next->state == ASLEEP)
        next->waking = (enum waking)(option / EXPLORED_WORKERS);
    if (next->state == SPINNING) {
        next->patience = patience_for(next);
        next->loop = next->visit->code;
        next->learning = !loop_at(next->loop) && loop_count < MOST_LOOPS;
        NARRATE(option, next->loop, "goes on spinning until it stops by itself");
    }
    switch_to(option % EXPLORED_WORKERS);
}

static void stop_spinning_alone(struct worker *worker, bool left_the_loop)
{
    bool learning = worker->learning;
    if (learning)
        loops[loop_count++] = (struct loop){
            worker->loop,
            left_the_loop ? MIN(LONGEST_SPIN, 16 * (LONGEST_SPIN - worker->patience) + 4096) : 0};
    worker->loop = NULL;
    worker->learning = false;
    worker->exhausted = !left_the_loop;
    if (learning && !left_the_loop)
        end_execution(OUTCOME_AGAIN);
}

void spend(uint64_t effort)
{
    effort_spent += MIN(effort, SWITCH);
    if (spinning_alone())
        workers[self].patience -= (int64_t)effort;
    if ((!spinning_alone() || workers[self].patience < -LONGEST_SPIN) &&
        (stalled += effort) > NO_PROGRESS)
        running->stuck();
}

static struct visit *visit_at(struct worker *worker, const void *code, const void *address)
{
    struct visit *visit = worker->visits;
    while (visit < worker->visits + worker->visit_count &&
           (visit->code != code || visit->address != address))
        visit++;
    if (visit == worker->visits + MOST_VISITS)
        return visit - 1;
    if (visit == worker->visits + worker->visit_count)
        worker->visits[worker->visit_count++] = (struct visit){.code = code, .address = address};
    return visit;
}

void arrive(const void *code, const void *address)
{
    struct worker *worker = &workers[self];
    spend(ARRIVAL);
    worker->visit = visit_at(worker, code, address);
    bool is_new = worker->visit->count++ == 0;
    if (worker->loop && !is_new && worker->patience > 0)
        return;
    if (worker->loop)
        stop_spinning_alone(worker, is_new);
    if (worker->visit->count >= SPINNING_VISITS)
        worker->state = SPINNING;
    reschedule();
}

static void clear_counts(struct worker *worker)
{
    for (unsigned i = 0; i < worker->visit_count; i++)
        worker->visits[i].count = 0;
    worker->exhausted = false;
    worker->clock_readings = 0;
}

/* Two spinners that write as they spin would otherwise keep each other running for ever. */
void changed_memory(void)
{
    if (workers[self].visit && ++workers[self].visit->writes > SPINNING_VISITS)
        return;
    for (struct worker *other = workers; other < workers + running->workers; other++) {
        if (other == &workers[self])
            continue;
        clear_counts(other);
        other->state = other->state == SPINNING ? RUNNABLE : other->state;
    }
}

void forget_visits(void)
{
    struct worker *worker = &workers[self];
    if (worker->loop)
        stop_spinning_alone(worker, true);
    clear_counts(worker);
    worker->visit_count = 0;
    worker->visit = NULL;
}

/* Ever faster for a worker that watches the clock, so that a timed spin soon ends. */
int64_t read_clock_ns(void)
{
    unsigned readings = workers[self].clock_readings++;
    spend(ARRIVAL);
    return now_ns += temper.tick_ns << MIN(readings / 2, 12);
}

void pass_time(int64_t duration_ns)
{
    now_ns += duration_ns;
    spend(spinning_alone() ? SLEEP : SWITCH);
    stalled += spinning_alone() && !workers[self].learning ? SLEEP : 0;
}

enum waking sleep_on(struct sleep sleep)
{
    struct worker *worker = &workers[self];
    if (worker->loop)
        stop_spinning_alone(worker, true);
    worker->sleep = sleep;
    worker->state = ASLEEP;
    reschedule();
    clear_counts(worker);
    return worker->waking;
}

int wake_sleepers(struct sleep sleep, int most)
{
    uint32_t sleepers = 0;
    for (unsigned i = 0; i < running->workers; i++)
        sleepers |=
            (uint32_t)(workers[i].state == ASLEEP && workers[i].sleep.address == sleep.address &&
                       workers[i].sleep.scope == sleep.scope &&
                       (workers[i].sleep.bits & sleep.bits))
            << i;
    int woken = 0;
    for (; sleepers && woken < most; woken++) {
        int first = __builtin_ctz(sleepers);
        int chosen = __builtin_popcount(sleepers) > most - woken ? decide(sleepers, first) : first;
        sleepers &= ~(1U << chosen);
        workers[chosen].state = RUNNABLE;
        workers[chosen].waking = WOKEN;
    }
    return woken;
}

void start_worker(unsigned worker)
{
    workers[worker].state = RUNNABLE;
}

void await(enum worker_state state)
{
    workers[self].state = state;
    reschedule();
}

enum worker_state state_of(unsigned worker)
{
    return workers[worker].state;
}

const void *waiting_place(unsigned worker)
{
    const struct worker *waiter = &workers[worker];
    return waiter->state == ASLEEP ? waiter->sleep.code
           : waiter->visit         ? waiter->visit->code
                                   : NULL;
}

unsigned stack_owner(const void *address)
{
    return (unsigned)MIN(((uintptr_t)address - (uintptr_t)stacks) / STACK_BYTES, EXPLORED_WORKERS);
}

static void run_body(void)
{
    running->body();
    await(FINISHED);
}

static __attribute__((noinline)) void make_context(unsigned worker)
{
    ucontext_t *context = &workers[worker].context;
    if (!context->uc_stack.ss_size)
        getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stacks[worker], .ss_size = STACK_BYTES};
    makecontext(context, run_body, 0);
}

enum outcome execute(const struct program *program)
{
    running = program;
    now_ns = INT64_C(1000000000000);
    stalled = slice_random = self = 0;
    for (unsigned i = 0; i < program->workers; i++) {
        struct worker *worker = &workers[i];
        make_context(i);
        worker->state = i < program->started ? RUNNABLE : UNSTARTED;
        worker->visit_count = worker->clock_readings = 0;
        worker->visit = NULL;
        worker->loop = NULL;
        worker->learning = worker->exhausted = false;
    }
    effort_spent += (uint64_t)2 * SWITCH;
    executing = true;
    swapcontext(&outside, &workers[0].context);
    executing = false;
    return ending;
}
