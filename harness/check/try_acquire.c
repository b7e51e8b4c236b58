/* Tries. The holder stays until the try has returned, so a try that waits for it hangs. */
#include "harness/check/checks.h"

#include "harness/check/stage/direction.h"
#include "harness/check/stage/steps.h"
#include "harness/check/stress.h"

enum { TRIER, RIVAL };

/* A weak compare-and-swap may fail for no reason, but not again and again. */
enum { ATTEMPTS_ON_A_FREE_LOCK = 3 };

static bool try_succeeds(struct stage *stage)
{
    for (int attempt = 0; attempt < ATTEMPTS_ON_A_FREE_LOCK; attempt++) {
        if (!stage_run(stage, TRIER, &step_try_acquire, 0))
            return false;
        if (stage->workers[TRIER].try_succeeded)
            return true;
    }
    return FAIL(stage->error, "try_acquire refused a free lock");
}

static bool try_fails(struct stage *stage, const struct step *taken_by)
{
    return stage_run(stage, TRIER, &step_try_acquire, 0) &&
           (!stage->workers[TRIER].try_succeeded ||
            FAIL(stage->error, "try_acquire took a lock held through %s", taken_by->name));
}

/* The second success shows that the refusal left nothing behind. */
static bool refused_until_released(struct stage *stage, const struct step *take,
                                   const struct step *give_back)
{
    return stage_run(stage, RIVAL, take, 0) && try_fails(stage, take) &&
           stage_run(stage, RIVAL, give_back, 0) && try_succeeds(stage) &&
           stage_run(stage, TRIER, &step_release, 0);
}

static bool success_excludes(struct stage *stage, const struct step *section)
{
    return try_succeeds(stage) && stage_block(stage, RIVAL, section, 0) &&
           stage_run(stage, TRIER, &step_release, 0) && stage_await(stage, RIVAL);
}

bool check_try_acquire(struct stage *stage)
{
    if (!success_excludes(stage, &step_write) ||
        !refused_until_released(stage, &step_acquire, &step_release))
        return false;
    if (stage_claims(stage, LB_SHARED_MODE) &&
        !(success_excludes(stage, &step_read) &&
          refused_until_released(stage, &step_acquire_shared, &step_release_shared)))
        return false;
    return stress(stage, STRESS_TRIES_AND_WRITES);
}
