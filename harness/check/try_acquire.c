/* Tries. The holder stays until the try has returned, so a try that waits for it hangs. */
#include "harness/check/checks.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"
#include "harness/check/stress.h"

enum { TRIER, RIVAL };

/* A weak compare-and-swap may fail for no reason, but not again and again. */
enum { ATTEMPTS_ON_A_FREE_LOCK = 3 };

static bool try_succeeds(struct fixture *fixture)
{
    for (int attempt = 0; attempt < ATTEMPTS_ON_A_FREE_LOCK; attempt++) {
        if (!fixture_run(fixture, TRIER, &step_try_acquire, 0))
            return false;
        if (fixture->workers[TRIER].try_succeeded)
            return true;
    }
    return FAIL(fixture->error, "try_acquire refused a free lock");
}

static bool try_fails(struct fixture *fixture, const struct step *taken_by)
{
    return fixture_run(fixture, TRIER, &step_try_acquire, 0) &&
           (!fixture->workers[TRIER].try_succeeded ||
            FAIL(fixture->error, "try_acquire took a lock held through %s", taken_by->name));
}

/* The second success shows that the refusal left nothing behind. */
static bool refused_until_released(struct fixture *fixture, const struct step *take,
                                   const struct step *give_back)
{
    return fixture_run(fixture, RIVAL, take, 0) && try_fails(fixture, take) &&
           fixture_run(fixture, RIVAL, give_back, 0) && try_succeeds(fixture) &&
           fixture_run(fixture, TRIER, &step_release, 0);
}

static bool success_excludes(struct fixture *fixture, const struct step *section)
{
    return try_succeeds(fixture) && fixture_block(fixture, RIVAL, section, 0) &&
           fixture_run(fixture, TRIER, &step_release, 0) && fixture_await(fixture, RIVAL);
}

bool check_try_acquire(struct fixture *fixture)
{
    if (!success_excludes(fixture, &step_write) ||
        !refused_until_released(fixture, &step_acquire, &step_release))
        return false;
    if (fixture_claims(fixture, LB_SHARED_MODE) &&
        !(success_excludes(fixture, &step_read) &&
          refused_until_released(fixture, &step_acquire_shared, &step_release_shared)))
        return false;
    return stress(fixture, STRESS_TRIES_AND_WRITES);
}
