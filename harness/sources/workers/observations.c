#include "harness/sources/workers/observations.h"

#include "harness/host/cpu_time.h"
#include "harness/support/memory.h"
#include "primitives/spin_budget.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

_Static_assert(TALLY_CACHE_MISSES - TALLY_CYCLES + 1 == HARDWARE_EVENT_COUNT,
               "each hardware event has a tally");

static void note_measure(struct lb_findings *findings, const char *name, double value)
{
    named_set(&((struct observations *)findings)->result->measures, keep_text(name),
              number_value(value));
}

__attribute__((format(printf, 2, 3))) static void note_violation(struct lb_findings *findings,
                                                                 const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    trial_result_note(((struct observations *)findings)->result, TRIAL_VIOLATION, message);
}

struct observations observations_for(struct trial_result *result)
{
    return (struct observations){.findings = {note_measure, note_violation}, .result = result};
}

/* From outside, because a worker that spins through the whole window never reports for itself. */
struct sample sample_members(const struct arena *arena)
{
    struct sample sample = {0};
    for (uint32_t i = 0; i < arena->members; i++) {
        const struct member_slot *slot = &arena->slots[i];
        if (i >= arena->trial.workers) {
            /* Helpers are no part of an operation's cost, but threads have only the one clock. */
            sample.cpu_ns -= arena->trial.threads ? thread_cpu_ns(slot->pid, slot->tid) : 0;
            continue;
        }
        if (i == 0 || !arena->trial.threads)
            sample.cpu_ns += process_cpu_ns(slot->pid);
        sample.operations += (double)atomic_load(&slot->operations);
        sample.acquisitions +=
            (double)atomic_load(arena->spec->inlined ? &slot->operations : &slot->acquisitions);
        sample.contended += (double)atomic_load(&slot->counters.contended);
        sample.spins += (double)atomic_load(&slot->counters.spins);
        sample.sleeps += (double)atomic_load(&slot->counters.sleeps);
        sample.wakeups += (double)atomic_load(&slot->counters.wakeups);
    }
    return sample;
}

static void check_invariant(struct observations *seen, const struct arena *arena)
{
    bool all_finished = seen->result->status == TRIAL_OK;
    uint64_t *operations = KEEP(uint64_t, arena->members);
    for (uint32_t i = 0; i < arena->members; i++) {
        const struct member_slot *slot = &arena->slots[i];
        operations[i] = atomic_load(&slot->operations);
        if (*slot->violation)
            note_violation(&seen->findings, "worker %u: %.*s", i, MESSAGE_BYTES, slot->violation);
    }
    if (all_finished && !arena->spec->unshared)
        arena->spec->workload->check(&arena->trial, operations, &seen->findings);
}

/* A member that never saw an edge of the window has completed nothing since that edge. */
static uint64_t operations_in_window(const struct member_slot *slot)
{
    uint64_t at_end = atomic_load(&slot->operations);
    return (slot->closed.taken ? slot->closed.operations : at_end) -
           (slot->opened.taken ? slot->opened.operations : at_end);
}

static void tally_operations(const struct arena *arena, struct trial_result *result)
{
    double *tallies = result->tallies;
    uint64_t *operations = KEEP(uint64_t, arena->members);
    tallies[TALLY_OPERATIONS] = 0;
    tallies[TALLY_HELPER_OPERATIONS] = 0;
    for (uint32_t i = 0; i < arena->members; i++) {
        operations[i] = operations_in_window(&arena->slots[i]);
        tallies[i < arena->trial.workers ? TALLY_OPERATIONS : TALLY_HELPER_OPERATIONS] +=
            (double)operations[i];
    }
    result->worker_operations = operations;
}

static void tally_samples(const struct observations *seen, const struct trial_spec *spec,
                          double *tallies)
{
    uint32_t capabilities = spec->lock.primitive->capabilities;
    const struct sample *from = &seen->at_opening;
    const struct sample *to = &seen->at_closing;
    tallies[TALLY_SAMPLED_OPERATIONS] = to->operations - from->operations;
    /* Between planned arrivals a worker polls the clock, which is not the lock's doing. */
    if (spec->conditions[CONDITION_RATE].real == 0 && !isnan(to->cpu_ns - from->cpu_ns))
        tallies[TALLY_CPU_NS] = fmax(0, to->cpu_ns - from->cpu_ns);
    tallies[TALLY_ACQUISITIONS] = to->acquisitions - from->acquisitions;
    if (capabilities & LB_COUNTS_CONTENDED)
        tallies[TALLY_CONTENDED] = to->contended - from->contended;
    if (capabilities & LB_COUNTS_SPINS)
        tallies[TALLY_SPINS] = to->spins - from->spins;
    if (capabilities & LB_COUNTS_SLEEPS)
        tallies[TALLY_SLEEPS] = to->sleeps - from->sleeps;
    if (capabilities & LB_COUNTS_WAKEUPS)
        tallies[TALLY_WAKEUPS] = to->wakeups - from->wakeups;
}

/* Returns the errno value with which a worker's hardware counters failed, or 0. */
static int tally_marks(const struct arena *arena, double *tallies)
{
    double sums[TALLY_COUNT] = {0};
    int hardware_errno = 0;
    for (uint32_t i = 0; i < arena->trial.workers; i++) {
        const struct window_mark *from = &arena->slots[i].opened;
        const struct window_mark *to = &arena->slots[i].closed;
        if (!to->taken)
            return 0;
        double involuntary = (double)(to->involuntary_switches - from->involuntary_switches);
        sums[TALLY_INVOLUNTARY_SWITCHES] += involuntary;
        sums[TALLY_CONTEXT_SWITCHES] +=
            involuntary + (double)(to->voluntary_switches - from->voluntary_switches);
        sums[TALLY_PAGE_FAULTS] += (double)(to->page_faults - from->page_faults);
        for (int event = 0; event < HARDWARE_EVENT_COUNT; event++)
            sums[TALLY_CYCLES + event] +=
                (double)(to->hardware.values[event] - from->hardware.values[event]);
        hardware_errno = hardware_errno ?: arena->slots[i].hardware_errno;
    }
    bool has_hardware = arena->spec->count_hardware && hardware_errno == 0;
    enum tally last = has_hardware ? TALLY_CACHE_MISSES : TALLY_PAGE_FAULTS;
    for (enum tally tally = TALLY_CONTEXT_SWITCHES; tally <= last; tally++)
        tallies[tally] = sums[tally];
    return hardware_errno;
}

/* Page faults are counted by the kernel, so one that did not happen is not claimed. */
static void record_conditions(const struct observations *seen, const struct arena *arena)
{
    struct trial_result *result = seen->result;
    const union lb_value *conditions = arena->spec->conditions;
    double window_ns = (double)(seen->closed_ns - seen->opened_ns);
    if (atomic_load(&arena->slots->state) == MEMBER_FINISHED && arena->slots->hold_achieved_ns > 0)
        named_set(&result->measures, "hold_achieved_ns",
                  number_value(round(arena->slots->hold_achieved_ns * 10) / 10));
    if (conditions[CONDITION_COMPETITORS].integer > 0)
        named_set(
            &result->measures, "competitor_cpus",
            number_value((seen->at_closing.competitor_cpu_ns - seen->at_opening.competitor_cpu_ns) /
                         window_ns));
    if (conditions[CONDITION_DISTURB].integer == DISTURB_NONE)
        return;
    double attempts = 0;
    double effects = 0;
    for (uint32_t i = 0; i < arena->members; i++) {
        const struct window_mark *from = &arena->slots[i].opened;
        const struct window_mark *to = &arena->slots[i].closed;
        uint64_t most = conditions[CONDITION_DISTURB].integer == DISTURB_FAULT
                            ? to->page_faults - from->page_faults
                            : UINT64_MAX;
        attempts +=
            to->taken ? (double)(to->disturbance_attempts - from->disturbance_attempts) : NAN;
        effects += to->taken ? (double)MIN(to->disturbances - from->disturbances, most) : NAN;
    }
    named_set(&result->details, "disturbance_attempts", number_value(attempts));
    named_set(&result->details, "disturbances", number_value(effects));
    named_set(&result->measures, "disturbances_per_s", number_value(effects / window_ns * 1e9));
}

static int32_t carried_spin_budget(const struct arena *arena)
{
    int32_t estimate = arena->spec->spin_budget;
    for (uint32_t i = 0; i < arena->members; i++)
        if (atomic_load(&arena->slots[i].state) == MEMBER_FINISHED)
            estimate = spin_budget_blend(estimate, arena->slots[i].spin_budget);
    return estimate;
}

/* A wait that never ended lasts until ended_ns; an arrival that was never served, until closed_ns.
 */
static uint64_t add_unfinished(struct histogram *waits, const struct trial_spec *spec,
                               int64_t open_since_ns, int64_t closed_ns, int64_t ended_ns)
{
    double rate = spec->conditions[CONDITION_RATE].real;
    if (open_since_ns == 0 || open_since_ns > (rate > 0 ? closed_ns : ended_ns))
        return 0;
    /* Behind the oldest unserved arrival stand all that were planned after it. */
    if (rate > 0)
        return histogram_add_series(waits, (uint64_t)(closed_ns - open_since_ns),
                                    1e9 * spec->workers / rate);
    histogram_add(waits, (uint64_t)(ended_ns - open_since_ns));
    return 1;
}

static void merge_waits(const struct observations *seen, const struct arena *arena)
{
    struct histogram *waits = KEEP(struct histogram, 1);
    struct histogram *operations = KEEP(struct histogram, 1);
    uint64_t outlasted = 0;
    for (uint32_t i = 0; i < arena->trial.workers; i++) {
        struct wait_log *log = &arena->wait_logs[i];
        wait_log_flush(log);
        histogram_merge(waits, &log->histogram);
        histogram_merge(operations, &log->operations);
        if (log->operation_since_ns > 0)
            histogram_add(operations, (uint64_t)MAX(seen->ended_ns - log->operation_since_ns, 0));
        outlasted += log->outlasted_window + add_unfinished(waits, arena->spec, log->open_since_ns,
                                                            seen->closed_ns, seen->ended_ns);
    }
    /* With a rate, a wait is the whole operation already. */
    seen->result->operation_times =
        arena->spec->conditions[CONDITION_RATE].real > 0 ? waits : operations;
    if (histogram_count(waits) == 0)
        return;
    seen->result->waits = waits;
    seen->result->tallies[TALLY_OPEN_WAITS] = (double)outlasted;
}

/* The least that any worker saw, since a preemption only adds to it. */
static double serial_ns(const struct arena *arena)
{
    double least_ns = NAN;
    for (uint32_t i = 0; i < arena->trial.workers; i++) {
        const struct wait_log *log = &arena->wait_logs[i];
        /* A worker that hardly ran in the window may have timed no hold at all. */
        if (histogram_count(&log->operations) >= 4)
            least_ns = fmin(least_ns, (double)log->busiest_hold_ns /
                                          ((double)histogram_count(&log->operations) + 1));
    }
    return least_ns;
}

void observations_conclude(struct observations *seen, const struct arena *arena)
{
    struct trial_result *result = seen->result;
    check_invariant(seen, arena);
    if (seen->closed_ns > 0) {
        result->tallies[TALLY_SECONDS] = (double)(seen->closed_ns - seen->opened_ns) / 1e9;
        tally_operations(arena, result);
        tally_samples(seen, arena->spec, result->tallies);
        record_conditions(seen, arena);
        merge_waits(seen, arena);
        int hardware_errno = tally_marks(arena, result->tallies);
        if (hardware_errno != 0)
            named_set(&result->details, "hardware_counters_unavailable",
                      text_value(hardware_counters_explain(hardware_errno)));
    }
    named_set(&result->details, "dispatch", text_value(arena->spec->inlined ? "inlined" : "calls"));
    named_set(&result->details, "offset_bytes", number_value((double)arena->offset_bytes));
    if (arena->spec->unshared)
        named_set(&result->details, "serial_ns", number_value(round(serial_ns(arena) * 10) / 10));
    result->spin_budget = carried_spin_budget(arena);
    result->delay_instruction = arena->spec->lock.primitive->delay_instruction;
}
