#include "harness/sources/workers/workers.h"

#include "harness/catalog/catalog.h"
#include "harness/host/scheduling.h"
#include "harness/sources/workers/ceiling.h"
#include "harness/sources/workers/member/busy.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/spin_budget.h"

#include <errno.h>
#include <linux/sched.h>
#include <math.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Longer busy times are multiples of the calibration itself, and too slow to measure again. */
#define LONGEST_MEASURED_BUSY_NS (10 * NS_PER_MS)

/* The kernel's struct sched_attr, which glibc declares only from version 2.41. */
struct scheduling_request {
    uint32_t size;
    uint32_t policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns;
    uint64_t deadline_ns;
    uint64_t period_ns;
};

/*
 * Among hundreds of busy workers, a waking coordinator would queue for its CPU and overshoot the
 * window. A short slice, which any user may ask for, gets it there sooner without a larger share.
 * Children do not inherit it, and kernels before 6.12 ignore it. The flag that keeps it from them
 * would also take away a raised priority, so a user who has one goes without.
 */
static void ask_for_prompt_wakeups(void)
{
    int niceness = getpriority(PRIO_PROCESS, 0);
    if (niceness < 0)
        return;
    struct scheduling_request request = {
        .size = sizeof request,
        .policy = SCHED_NORMAL,
        .flags = SCHED_FLAG_RESET_ON_FORK,
        .nice = niceness,
        .slice_ns = 100 * NS_PER_US,
    };
    syscall(SYS_sched_setattr, 0, &request, 0);
}

static void measure_busy_times(const struct source_opening *opening, double steps_per_ns)
{
    for (size_t i = 0; i < opening->cell_count; i++) {
        for (enum condition which = CONDITION_HOLD; which <= CONDITION_THINK; which++) {
            int64_t asked_ns = opening->cells[i]->spec.conditions[which].integer;
            const char *fact = keep_format("busy_achieved_ns.%s", format_exact_time(asked_ns));
            if (asked_ns == 0 || asked_ns > LONGEST_MEASURED_BUSY_NS ||
                named_find(opening->context, fact))
                continue;
            double ns = busy_measure_ns(busy_steps(asked_ns, steps_per_ns));
            named_set(opening->context, fact, number_value(round(ns * 10) / 10));
        }
    }
}

/* A run has one calibration, however many sources it has and however often it is resumed. */
bool trial_environment_open(struct trial_environment *environment,
                            const struct source_opening *opening, struct error *error)
{
    double steps_per_ns =
        named_number(opening->saved_context ?: opening->context, "busy_steps_per_ns");
    if (isnan(steps_per_ns) && !opening->saved_context)
        steps_per_ns = busy_calibrate();
    if (!(steps_per_ns > 0 && steps_per_ns < 1000))
        return FAIL(error, "the header has no usable 'busy_steps_per_ns'");
    named_set(opening->context, "busy_steps_per_ns", number_value(steps_per_ns));
    measure_busy_times(opening, steps_per_ns);
    ask_for_prompt_wakeups();
    named_set(opening->context, "scheduling.workers_policy", text_value(scheduling_policy()));
    *environment = (struct trial_environment){
        .topology = opening->topology,
        .quota = cpu_quota_of_self(),
        .busy_steps_per_ns = steps_per_ns,
        .count_hardware = !named_text(opening->context, "hardware_counters_unavailable", NULL),
        .wakeup_descriptor = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
    };
    return environment->wakeup_descriptor >= 0 ||
           FAIL(error, "cannot make an eventfd: %s", strerror(errno));
}

void trial_environment_close(const struct trial_environment *environment)
{
    close(environment->wakeup_descriptor);
}

struct trial_spec trial_spec_of(const struct trial_environment *environment,
                                const struct plan_cell *cell, struct trial_order order)
{
    struct trial_spec spec = cell->spec;
    spec.seed = order.seed;
    spec.warmup_ns = llround((double)spec.warmup_ns * order.window_scale);
    spec.wait_window_ns =
        order.without_waits ? 0 : llround((double)spec.wait_window_ns * order.window_scale);
    spec.duration_ns =
        MAX(llround((double)spec.duration_ns * order.window_scale), spec.shortest_window_ns);
    spec.spin_budget =
        isnan(order.spin_budget)
            ? SPIN_BUDGET_INITIAL
            : (int32_t)fmin(fmax(order.spin_budget, SPIN_BUDGET_MIN), SPIN_BUDGET_MAX);
    spec.busy_steps_per_ns = environment->busy_steps_per_ns;
    spec.count_hardware =
        environment->count_hardware && spec.conditions[CONDITION_HARDWARE_COUNTERS].integer;
    return spec;
}

static bool fit(struct plan_cell *cell, const struct request *request,
                const struct topology *topology, struct error *error)
{
    const char *obstacle = primitive_unavailable(cell->spec.lock.primitive);
    if (obstacle)
        return FAIL(error, "%s", obstacle);
    return workers_fit(cell, request, topology, NS_PER_MS, 400 * NS_PER_US, error);
}

static void *open_source(const struct source_opening *opening, struct error *error)
{
    struct trial_environment *environment = KEEP(struct trial_environment, 1);
    return trial_environment_open(environment, opening, error) ? environment : NULL;
}

static bool run(void *environment, const struct plan_cell *cell, struct trial_order order,
                struct trial_result *result, struct error *error)
{
    struct trial_spec spec = trial_spec_of(environment, cell, order);
    if (!trial_run(environment, &spec, NULL, result, error))
        return false;
    if (order.with_ceiling && result->status == TRIAL_OK)
        measure_ceiling(environment, spec, result);
    return true;
}

static void close_source(void *environment)
{
    trial_environment_close(environment);
}

const struct source worker_source = {
    .conditions = ~CONDITION_BIT(CONDITION_SERVER),
    .fit = fit,
    .open = open_source,
    .run = run,
    .close = close_source,
};
