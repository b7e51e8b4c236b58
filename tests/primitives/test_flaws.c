/* Every conformance check fails, and for the right reason, on a lock with the flaw that it seeks.
 */
#include "tests/primitives/rig.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"
#include "harness/check/stress.h"
#include "tests/primitives/flawed_lock.h"
#include "tests/primitives/unfair_locks.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only where a hang is due, since the test has to sit through it. */
enum { SHORT_DEADLINE_NS = 1000000000 };

static bool catches_in(enum conformance_isolation isolation, const char *check, enum flaw flaw,
                       const char *phrase)
{
    struct conformance_subject subject = {
        .primitive = &flawed_primitive,
        .params = &(union lb_value){.integer = flaw},
        .isolation = isolation,
        .deadline_ns = strstr(phrase, "hung") ? SHORT_DEADLINE_NS : 0,
    };
    return ends_as(CHECK_FAILED, phrase, check, &subject);
}

static bool catches(const char *check, enum flaw flaw, const char *phrase)
{
    return catches_in(CONFORMANCE_PROCESSES, check, flaw, phrase);
}

static bool refutes(const char *check, const struct lb_primitive *primitive, const char *phrase)
{
    return ends_as(CHECK_FAILED, phrase, check,
                   &(struct conformance_subject){.primitive = primitive});
}

static void the_lock_passes_without_a_flaw(void)
{
    struct conformance_subject processes = {.primitive = &flawed_primitive};
    struct conformance_subject threads = {.primitive = &flawed_primitive,
                                          .isolation = CONFORMANCE_THREADS};
    for (const struct conformance_check *check = conformance_checks; check->name; check++) {
        enum check_status due = check->claims == LB_FIFO ? CHECK_SKIPPED : CHECK_PASSED;
        CU_ASSERT(ends_as(due, "", check->name, &processes));
        CU_ASSERT(ends_as(due, "", check->name, &threads));
    }
}

/* Free-running contention finds a race by chance, and a busy machine lowers the odds. */
static bool eventually_fails(bool (*script)(struct fixture *fixture), enum flaw flaw,
                             const char *phrase)
{
    enum { WORKERS = 4, ATTEMPTS = 50 };
    struct conformance_subject subject = {.primitive = &flawed_primitive,
                                          .params = &(union lb_value){.integer = flaw}};
    struct error error;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++)
        if (!fixture_run_script(&subject, WORKERS, script, &error))
            return strstr(error.message, phrase);
    return false;
}

static bool stress_reads_and_writes(struct fixture *fixture)
{
    return stress(fixture, STRESS_READS_AND_WRITES);
}

static void missing_exclusion_is_caught(void)
{
    CU_ASSERT(catches("exclusion", FLAW_NO_EXCLUSION, "got through acquire"));
    CU_ASSERT(catches_in(CONFORMANCE_THREADS, "exclusion", FLAW_NO_EXCLUSION, "got through"));
    CU_ASSERT(catches("nesting", FLAW_RELEASES_LATEST_LOCK, "hung"));
}

static void races_are_caught(void)
{
    CU_ASSERT(eventually_fails(conformance_find("exclusion")->script, FLAW_RACY_ENTRY, "lost"));
    CU_ASSERT(
        eventually_fails(conformance_find("oversubscription")->script, FLAW_NO_EXCLUSION, "lost"));
    CU_ASSERT(eventually_fails(stress_reads_and_writes, FLAW_READERS_IGNORE_WRITER, "read beside"));
}

static void faulty_shared_modes_are_caught(void)
{
    CU_ASSERT(catches("shared", FLAW_READERS_EXCLUDE_READERS, "hung in acquire_shared"));
    CU_ASSERT(catches("shared", FLAW_READERS_IGNORE_WRITER, "got through acquire_shared"));
    CU_ASSERT(catches("shared", FLAW_WRITER_IGNORES_READERS, "got through acquire"));
}

static void faulty_tries_are_caught(void)
{
    CU_ASSERT(catches("try", FLAW_TRY_WAITS, "hung in try_acquire"));
    CU_ASSERT(catches("try", FLAW_TRY_ALWAYS_FAILS, "refused a free lock"));
    CU_ASSERT(catches("try", FLAW_TRY_ALWAYS_SUCCEEDS, "took a lock held through acquire"));
    CU_ASSERT(catches("try", FLAW_WRITER_IGNORES_READERS, "held through acquire_shared"));
    CU_ASSERT(catches("try", FLAW_TRY_TAKES_NOTHING, "got through"));
}

static void lost_wakeups_are_caught(void)
{
    CU_ASSERT(catches("wakeups", FLAW_PRIVATE_FUTEX, "after the release: worker 1 hung"));
    CU_ASSERT(catches_in(CONFORMANCE_THREADS, "wakeups", FLAW_WAKES_NOBODY, "hung"));
    CU_ASSERT(catches("signals", FLAW_SIGNAL_ADMITS, "after a signal: worker 3 got through"));
    CU_ASSERT(catches("signals", FLAW_SIGNAL_LOSES_WAITER, "after the release: worker 1 hung"));
}

static void false_fifo_claims_are_caught(void)
{
    CU_ASSERT(refutes("fifo", &ranked_primitive, "worker 4 overtook worker 1"));
    CU_ASSERT(refutes("fifo", &barging_primitive, "overtook"));
}

static void false_counters_are_caught(void)
{
    CU_ASSERT(catches("counters", FLAW_CONTENDED_UNCOUNTED, "`contended` did not rise"));
    CU_ASSERT(catches("counters", FLAW_CONTENDED_ALWAYS_COUNTED, "had no rival"));
    CU_ASSERT(catches("counters", FLAW_SPINS_UNCOUNTED, "`spins`"));
    CU_ASSERT(catches("counters", FLAW_SLEEPS_UNCOUNTED, "`sleeps`"));
    CU_ASSERT(catches("counters", FLAW_WAKEUPS_UNCOUNTED, "`wakeups`"));
    struct lb_primitive secret_sleeper = flawed_primitive;
    secret_sleeper.capabilities &= ~(uint32_t)LB_SLEEPS;
    CU_ASSERT(refutes("counters", &secret_sleeper, "LB_SLEEPS"));
}

static void an_understated_size_is_caught(void)
{
    struct lb_primitive understated = *builtin("lwlock");
    understated.lock_size /= 2;
    CU_ASSERT(refutes("exclusion", &understated, "beyond its lock_size"));
}

static void deaths_are_explained(void)
{
    CU_ASSERT(catches("exclusion", FLAW_INIT_FAILS, "gave up: init: "));
    CU_ASSERT(catches("exclusion", FLAW_CRASHES, "crashed: Abort"));
    CU_ASSERT(catches("exclusion", FLAW_GIVES_UP, "worker 1 gave up: out of patience"));
    CU_ASSERT(catches_in(CONFORMANCE_THREADS, "exclusion", FLAW_CRASHES, "crashed: Abort"));
    CU_ASSERT(catches_in(CONFORMANCE_THREADS, "exclusion", FLAW_GIVES_UP, "worker 1 gave up"));
}

static void a_failed_check_leaves_no_process(void)
{
    CU_ASSERT(catches("exclusion", FLAW_CRASHES, "crashed"));
    CU_ASSERT(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

static bool die_with_a_worker_blocked(struct fixture *fixture)
{
    return fixture_run(fixture, 0, &step_acquire, 0) &&
           fixture_block(fixture, 1, &step_acquire, 0) && raise(SIGKILL) == 0;
}

static void workers_die_with_their_controller(void)
{
    enum { WORKERS = 2, DEADLINE_S = 20 };
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return; /* qemu-user refuses, and the orphans are then out of reach */
    fflush(NULL);
    if (fork() == 0)
        _exit(performs("futex", WORKERS, die_with_a_worker_blocked));
    alarm(DEADLINE_S);
    int killed = 0;
    for (int status = 0; wait(&status) > 0;)
        killed += WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    alarm(0);
    CU_ASSERT_EQUAL(killed, 1 + WORKERS);
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(the_lock_passes_without_a_flaw),
        TEST_CASE(missing_exclusion_is_caught),
        TEST_CASE(races_are_caught),
        TEST_CASE(faulty_shared_modes_are_caught),
        TEST_CASE(faulty_tries_are_caught),
        TEST_CASE(lost_wakeups_are_caught),
        TEST_CASE(false_fifo_claims_are_caught),
        TEST_CASE(false_counters_are_caught),
        TEST_CASE(an_understated_size_is_caught),
        TEST_CASE(deaths_are_explained),
        TEST_CASE(a_failed_check_leaves_no_process),
        TEST_CASE(workers_die_with_their_controller),
    };
    return RUN_SUITE("flaws", cases);
}
