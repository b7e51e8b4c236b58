/*
 * The spinlock's variants against PostgreSQL's s_lock.c. Its numbers are spelled out here, not
 * taken from the code under test.
 *
 * A spin lasts microseconds, too short for another process to step into on a busy or single CPU.
 * So one thread plays both parts: it waits for a lock that it holds, and a timer's signal releases.
 */
#include "tests/primitives/rig.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"
#include "harness/support/memory.h"
#include "primitives/spinlock/tuned_delay.h"

#include <setjmp.h>
#include <string.h>
#include <sys/time.h>
#include <sys/utsname.h>

static const char *const variants[] = {"tas-isb", "tas-nodelay", "ttas-isb", "ttas-nodelay"};

/* For the locks that hold_a_new_lock makes. */
static const char *settings = "";

static struct {
    const struct lb_primitive *primitive;
    uint64_t lock;
    struct lb_node node;
    struct lb_lock_context context;
    struct lb_lock_counters counters;
    union lb_value params[LB_MAX_PARAMS];
    int32_t budget;
    volatile sig_atomic_t released;
    jmp_buf on_failure;
    const char *failure;
} solo;

static void note_failure(struct lb_lock_context *context, const char *message)
{
    (void)context;
    solo.failure = message;
    longjmp(solo.on_failure, 1);
}

static void acquire(void)
{
    solo.primitive->acquire(&solo.lock, &solo.context, &solo.node);
}

static void hold_a_new_lock(const struct lb_primitive *primitive, int32_t budget)
{
    memset(&solo, 0, sizeof solo);
    solo.primitive = primitive;
    solo.budget = budget;
    apply_settings(primitive, settings, solo.params);
    solo.context = (struct lb_lock_context){
        .workers = 1,
        .params = solo.params,
        .counters = &solo.counters,
        .spin_budget = &solo.budget,
        .fail = note_failure,
    };
    acquire();
}

static void release_on_signal(int signal_number)
{
    (void)signal_number;
    solo.primitive->release(&solo.lock, &solo.context, &solo.node);
    solo.released = true;
}

static void only_interrupt(int signal_number)
{
    (void)signal_number;
}

static void set_timer(void (*handler)(int), long first_us, long interval_us)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, interval_us}, {0, first_us}}, NULL);
}

enum wait_kind { NO_WAIT, SPUN, SLEPT };

static enum wait_kind race_a_release(long release_after_us, int64_t acquire_after_ns)
{
    set_timer(release_on_signal, release_after_us, 0);
    for (int64_t start_ns = lb_now_ns(); lb_now_ns() - start_ns < acquire_after_ns;)
        if (solo.released)
            break;
    acquire();
    if (solo.counters.sleeps)
        return SLEPT;
    return solo.counters.contended ? SPUN : NO_WAIT;
}

/* Moves the acquisition towards the release, or away, until the release falls within the spin. */
static int32_t budget_after_spinning(const char *variant, int32_t budget)
{
    enum { RELEASE_AFTER_US = 50, STEP_NS = 200, ATTEMPTS = 200000 };
    const struct lb_primitive *primitive = builtin(variant);
    int64_t acquire_after_ns = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        hold_a_new_lock(primitive, budget);
        enum wait_kind kind = race_a_release(RELEASE_AFTER_US, acquire_after_ns);
        if (kind == SPUN)
            return solo.budget;
        acquire_after_ns += kind == SLEPT ? STEP_NS : -STEP_NS;
    }
    return -1;
}

static int32_t budget_after_sleeping(const char *variant, int32_t budget)
{
    enum { RELEASE_AFTER_US = 5000, ATTEMPTS = 1000 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        hold_a_new_lock(builtin(variant), budget);
        if (race_a_release(RELEASE_AFTER_US, 0) == SLEPT)
            return solo.budget;
    }
    return -1;
}

static void the_lock_is_as_wide_as_postgresqls(void)
{
    struct utsname system;
    CU_ASSERT_EQUAL_FATAL(uname(&system), 0);
    size_t width = strcmp(system.machine, "x86_64") == 0 ? 1 : 4;
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        CU_ASSERT_EQUAL(builtin(variants[i])->lock_size, width);
        CU_ASSERT_EQUAL(builtin(variants[i])->lock_alignment, width);
    }
}

static void a_first_attempt_success_leaves_the_budget(void)
{
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        hold_a_new_lock(builtin(variants[i]), 500);
        CU_ASSERT_EQUAL(solo.budget, 500);
        CU_ASSERT_EQUAL(solo.lock, 1);
    }
}

static void spinning_adds_100_up_to_1000(void)
{
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        CU_ASSERT_EQUAL(budget_after_spinning(variants[i], 800), 900);
        CU_ASSERT_EQUAL(budget_after_spinning(variants[i], 950), 1000);
        CU_ASSERT_EQUAL(budget_after_spinning(variants[i], 1000), 1000);
    }
}

static void sleeping_subtracts_1_down_to_10(void)
{
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        CU_ASSERT_EQUAL(budget_after_sleeping(variants[i], 1000), 999);
        CU_ASSERT_EQUAL(budget_after_sleeping(variants[i], 11), 10);
        CU_ASSERT_EQUAL(budget_after_sleeping(variants[i], 10), 10);
    }
}

static void the_shared_estimate_starts_at_100_and_moves_by_a_sixteenth(void)
{
    CU_ASSERT_EQUAL(SPIN_BUDGET_INITIAL, 100);
    CU_ASSERT_EQUAL(spin_budget_blend(100, 1000), 156);
    CU_ASSERT_EQUAL(spin_budget_blend(100, 115), 100);
}

/* Uninterrupted, the sleeps would take over two minutes. */
static void wait_until_stuck(void)
{
    enum { INTERRUPT_EVERY_US = 200 };
    set_timer(only_interrupt, INTERRUPT_EVERY_US, INTERRUPT_EVERY_US);
    if (setjmp(solo.on_failure) == 0)
        acquire();
    set_timer(only_interrupt, 0, 0);
}

static void the_lock_is_stuck_after_1000_sleeps(void)
{
    enum { BUDGET = 37 };
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        hold_a_new_lock(builtin(variants[i]), BUDGET);
        wait_until_stuck();
        CU_ASSERT(solo.failure && strstr(solo.failure, "stuck"));
        CU_ASSERT_EQUAL(solo.counters.sleeps, 1000);
        /* A whole budget before each sleep, and before the one too many. */
        CU_ASSERT_EQUAL(solo.counters.spins, UINT64_C(1001) * BUDGET);
    }
}

/* The lock is released as soon as the waiter is asleep, so a shorter sleep would show. */
static bool time_first_sleeps(struct fixture *fixture)
{
    enum { HOLDER, WAITER, ROUNDS = 20 };
    const struct lb_lock_counters *counters = &fixture->workers[WAITER].counters;
    int sleepy_rounds = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t sleeps_before = counters->sleeps;
        if (!fixture_run(fixture, HOLDER, &step_acquire, 0))
            return false;
        int64_t start_ns = lb_now_ns();
        if (!fixture_block(fixture, WAITER, &step_write, 0) ||
            !fixture_run(fixture, HOLDER, &step_release, 0) || !fixture_await(fixture, WAITER))
            return false;
        int64_t sleeps = (int64_t)(counters->sleeps - sleeps_before);
        CU_ASSERT(lb_now_ns() - start_ns >= sleeps * 1000000);
        sleepy_rounds += sleeps > 0;
    }
    CU_ASSERT(sleepy_rounds > 0);
    return true;
}

static void a_sleep_lasts_a_millisecond_despite_a_release(void)
{
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        CU_ASSERT(performs(variants[i], 2, time_first_sleeps));
}

static void a_fixed_budget_is_spent_and_nothing_adapts(void)
{
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        settings = "adaptive=off spins=23";
        hold_a_new_lock(builtin(variants[i]), 500);
        wait_until_stuck();
        CU_ASSERT_EQUAL(solo.counters.spins, UINT64_C(1001) * 23);
        settings = "adaptive=off";
        CU_ASSERT_EQUAL(budget_after_sleeping(variants[i], 500), 500);
        CU_ASSERT_EQUAL(budget_after_spinning(variants[i], 500), 500);
    }
    settings = "";
}

static void without_sleep_a_waiter_outspins_its_budget(void)
{
    settings = "sleep=off";
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        do {
            hold_a_new_lock(builtin(variants[i]), 10);
            CU_ASSERT_NOT_EQUAL_FATAL(race_a_release(5000, 0), SLEPT);
        } while (solo.counters.spins < 1000);
        CU_ASSERT_EQUAL(solo.budget, 10);
    }
    settings = "";
}

/* Load can delay the release, and so the first sleep, but cannot bring either forward. */
static void a_time_budget_lasts_its_time_and_adapts(void)
{
    enum { BUDGET = 20, BUDGET_NS = BUDGET * 1000000 };
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        settings = "budget=time spin_unit=1ms";
        hold_a_new_lock(builtin(variants[i]), BUDGET);
        int64_t start_ns = lb_now_ns();
        race_a_release(30000, 0);
        CU_ASSERT((int64_t)solo.counters.sleeps * BUDGET_NS <= lb_now_ns() - start_ns);
        CU_ASSERT_EQUAL(budget_after_spinning(variants[i], 800), 900);
        settings = "budget=time";
        CU_ASSERT_EQUAL(budget_after_sleeping(variants[i], 1000), 999);
    }
    settings = "";
}

/* On a simulated clock, from a turn without a delay to one with a slow PAUSE. */
static void a_time_budget_ends_on_time_after_few_readings(void)
{
    enum { BUDGET_NS = 20000, READING_NS = 25 };
    static const double turns_ns[] = {0.3, 1, 13, 42, 140};
    for (size_t i = 0; i < COUNT_OF(turns_ns); i++) {
        struct tuned_delay delay = {.stride = TUNED_FIRST_STRIDE};
        int64_t now_ns = 1;
        int readings = 1;
        for (; tuned_delay_has_time(&delay, BUDGET_NS, now_ns); readings++)
            now_ns += (int64_t)(delay.stride * turns_ns[i]) + READING_NS;
        CU_ASSERT(now_ns > BUDGET_NS && now_ns < BUDGET_NS + BUDGET_NS / 100);
        CU_ASSERT(readings <= 12);
    }
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(the_lock_is_as_wide_as_postgresqls),
        TEST_CASE(a_first_attempt_success_leaves_the_budget),
        TEST_CASE(spinning_adds_100_up_to_1000),
        TEST_CASE(sleeping_subtracts_1_down_to_10),
        TEST_CASE(the_shared_estimate_starts_at_100_and_moves_by_a_sixteenth),
        TEST_CASE(the_lock_is_stuck_after_1000_sleeps),
        TEST_CASE(a_sleep_lasts_a_millisecond_despite_a_release),
        TEST_CASE(a_fixed_budget_is_spent_and_nothing_adapts),
        TEST_CASE(without_sleep_a_waiter_outspins_its_budget),
        TEST_CASE(a_time_budget_lasts_its_time_and_adapts),
        TEST_CASE(a_time_budget_ends_on_time_after_few_readings),
    };
    return RUN_SUITE("spinlock", cases);
}
