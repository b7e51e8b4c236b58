#include "harness/sources/workers/observations.h"

#include "harness/host/cpu_time.h"
#include "harness/sources/workers/wait_summary.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"
#include "primitives/spin_budget.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

_Static_assert(TALLY_CACHE_MISSES - TALLY_CYCLES + 1 == HARDWARE_EVENT_COUNT,
               "each hardware event has a tally");

void observations_note(struct observations *seen, enum trial_status status, const char *message)
{
    if (status <= seen->status)
        return;
    seen->status = status;
    error_set(&seen->message, "%s", message);
}

static void note_measure(struct lb_findings *findings, const char *name, double value)
{
    put_number(((struct observations *)findings)->measures, name, value);
}

__attribute__((format(printf, 2, 3))) static void note_violation(struct lb_findings *findings,
                                                                 const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    observations_note((struct observations *)findings, TRIAL_VIOLATION, message);
}

void observations_begin(struct observations *seen)
{
    *seen = (struct observations){
        .findings = {note_measure, note_violation},
        .measures = json_object(),
        .transfer_before_ns = NAN,
        .transfer_after_ns = NAN,
        .steal_ns = NAN,
        .throttled_ns = NAN,
    };
}

void observations_end(struct observations *seen)
{
    json_decref(seen->measures);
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
        sample.acquisitions += (double)atomic_load(&slot->acquisitions);
        sample.contended += (double)atomic_load(&slot->counters.contended);
        sample.spins += (double)atomic_load(&slot->counters.spins);
        sample.sleeps += (double)atomic_load(&slot->counters.sleeps);
        sample.wakeups += (double)atomic_load(&slot->counters.wakeups);
    }
    return sample;
}

void observations_check(struct observations *seen, const struct arena *arena)
{
    bool all_finished = seen->status == TRIAL_OK;
    uint64_t *operations = allocated(calloc(arena->members, sizeof *operations));
    for (uint32_t i = 0; i < arena->members; i++) {
        const struct member_slot *slot = &arena->slots[i];
        operations[i] = atomic_load(&slot->operations);
        if (*slot->violation)
            note_violation(&seen->findings, "worker %u: %.*s", i, MESSAGE_BYTES, slot->violation);
    }
    if (all_finished)
        arena->spec->workload->check(&arena->trial, operations, &seen->findings);
    free(operations);
}

/* A member that never saw an edge of the window has completed nothing since that edge. */
static uint64_t operations_in_window(const struct member_slot *slot)
{
    uint64_t at_end = atomic_load(&slot->operations);
    return (slot->closed.taken ? slot->closed.operations : at_end) -
           (slot->opened.taken ? slot->opened.operations : at_end);
}

static void tally_operations(const struct arena *arena, double *tallies, json_t *shares)
{
    tallies[TALLY_OPERATIONS] = 0;
    tallies[TALLY_HELPER_OPERATIONS] = 0;
    for (uint32_t i = 0; i < arena->members; i++) {
        double operations = (double)operations_in_window(&arena->slots[i]);
        bool is_worker = i < arena->trial.workers;
        tallies[is_worker ? TALLY_OPERATIONS : TALLY_HELPER_OPERATIONS] += operations;
        if (is_worker)
            json_array_append_new(shares, number_to_json(operations));
    }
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
static void record_conditions(const struct observations *seen, const struct arena *arena,
                              json_t *record)
{
    const union lb_value *conditions = arena->spec->conditions;
    double window_ns = (double)(seen->closed_ns - seen->opened_ns);
    if (conditions[CONDITION_COMPETITORS].integer > 0)
        put_number(seen->measures, "competitor_cpus",
                   (seen->at_closing.competitor_cpu_ns - seen->at_opening.competitor_cpu_ns) /
                       window_ns);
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
    put_number(record, "disturbance_attempts", attempts);
    put_number(record, "disturbances", effects);
    put_number(seen->measures, "disturbances_per_s", effects / window_ns * 1e9);
}

static int32_t carried_spin_budget(const struct arena *arena)
{
    int32_t estimate = arena->spec->spin_budget;
    for (uint32_t i = 0; i < arena->members; i++)
        if (atomic_load(&arena->slots[i].state) == MEMBER_FINISHED)
            estimate = spin_budget_blend(estimate, arena->slots[i].spin_budget);
    return estimate;
}

void observations_record(const struct observations *seen, const struct arena *arena, json_t *record)
{
    double tallies[TALLY_COUNT];
    for (enum tally tally = 0; tally < TALLY_COUNT; tally++)
        tallies[tally] = NAN;
    tallies[TALLY_STEAL_NS] = seen->steal_ns;
    tallies[TALLY_HOST_BUSY_NS] = seen->host_busy_ns;
    tallies[TALLY_OWN_BUSY_NS] = seen->own_busy_ns;
    tallies[TALLY_THROTTLED_NS] = seen->throttled_ns;
    put_text(record, "status", trial_status_names[seen->status]);
    if (seen->status != TRIAL_OK)
        put_text(record, "message", seen->message.message);
    json_t *shares = json_array();
    if (seen->closed_ns > 0) {
        tallies[TALLY_SECONDS] = (double)(seen->closed_ns - seen->opened_ns) / 1e9;
        tally_operations(arena, tallies, shares);
        tally_samples(seen, arena->spec, tallies);
        record_conditions(seen, arena, record);
        int hardware_errno = tally_marks(arena, tallies);
        if (hardware_errno != 0)
            put_text(record, "hardware_counters_unavailable",
                     hardware_counters_explain(hardware_errno));
    }
    tallies[TALLY_OPEN_WAITS] = record_waits(arena, seen->closed_ns, seen->ended_ns, record);
    for (enum tally tally = 0; tally < TALLY_COUNT; tally++)
        put_number(record, tally_names[tally], tallies[tally]);
    json_object_set_new(record, "worker_operations", shares);
    json_object_set_new(record, "line_transfer_ns",
                        json_pack("[oo]", number_to_json(round(seen->transfer_before_ns * 10) / 10),
                                  number_to_json(round(seen->transfer_after_ns * 10) / 10)));
    put_number(record, "offset_bytes", (double)arena->offset_bytes);
    put_number(record, "spin_budget", carried_spin_budget(arena));
    put_text(record, "delay_instruction", arena->spec->lock.primitive->delay_instruction);
    json_object_set(record, "measures", seen->measures);
}
