#include "harness/sources/workers/ceiling.h"

#include "harness/process/events.h"
#include "harness/sources/workers/member/wait_timer.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <sys/param.h>

#define WINDOW_NS (6 * NS_PER_MS)
#define LONGEST_WINDOW_NS (250 * NS_PER_MS)
#define MOST_BYTES ((size_t)1 << 30)
enum { WANTED_OPERATIONS = 100 };

static bool can_work_apart(const struct trial_spec *spec)
{
    struct arena arena;
    arena_lay_out(&arena, spec, NULL);
    struct lb_trial alone = arena.trial;
    alone.workers = 1;
    return !spec->workload->interdependent && arena.trial.helpers == 0 &&
           arena.bytes <= MOST_BYTES && spec->conditions[CONDITION_RATE].real == 0 &&
           !(spec->workload->refuse && spec->workload->refuse(&alone));
}

void measure_ceiling(const struct trial_environment *environment, struct trial_spec spec,
                     struct trial_result *result)
{
    spec.unshared = true;
    spec.lock = (struct lock_choice){&unshared_lock, {{0}}};
    /* Workers beyond the CPUs would add nothing but the cost of switching. */
    if (spec.conditions[CONDITION_COMPETITORS].integer == 0)
        spec.workers = (uint32_t)MIN(
            spec.workers,
            environment->topology->orders[spec.conditions[CONDITION_PIN].integer].count);
    int64_t operation_ns =
        spec.conditions[CONDITION_HOLD].integer + spec.conditions[CONDITION_THINK].integer;
    spec.duration_ns = MAX(WINDOW_NS, WANTED_OPERATIONS * operation_ns);
    spec.warmup_ns = spec.wait_window_ns = spec.duration_ns / 3;
    struct trial_result apart = trial_result_empty();
    struct error no_ceiling;
    if (spec.duration_ns > LONGEST_WINDOW_NS || events_interrupt() || !can_work_apart(&spec) ||
        !trial_run(environment, &spec, NULL, &apart, &no_ceiling) || apart.status != TRIAL_OK)
        return;
    /* Each worker may have all but finished one more. */
    double rate = (apart.tallies[TALLY_OPERATIONS] + spec.workers) / apart.tallies[TALLY_SECONDS];
    named_set(&result->details, "unshared_ops_per_second", number_value(round(rate)));
    named_set(&result->details, "serial_ns", named_get(&apart.details, "serial_ns"));
}
