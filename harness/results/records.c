#include "harness/results/records.h"

#include "harness/support/json_values.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

const char *const metric_names[] = {"throughput", "p99", "cpu", NULL};
const char *const trial_status_names[] = {"ok", "stalled", "crashed", "violation", NULL};

const char *const tally_names[TALLY_COUNT] = {
    [TALLY_OPERATIONS] = "operations",
    [TALLY_SECONDS] = "seconds",
    [TALLY_HELPER_OPERATIONS] = "helper_operations",
    [TALLY_SAMPLED_OPERATIONS] = "sampled_operations",
    [TALLY_CPU_NS] = "cpu_ns",
    [TALLY_ACQUISITIONS] = "acquisitions",
    [TALLY_CONTENDED] = "contended",
    [TALLY_SPINS] = "spins",
    [TALLY_SLEEPS] = "sleeps",
    [TALLY_WAKEUPS] = "wakeups",
    [TALLY_CONTEXT_SWITCHES] = "context_switches",
    [TALLY_INVOLUNTARY_SWITCHES] = "involuntary_switches",
    [TALLY_PAGE_FAULTS] = "page_faults",
    [TALLY_CYCLES] = "cycles",
    [TALLY_INSTRUCTIONS] = "instructions",
    [TALLY_CACHE_MISSES] = "cache_misses",
    [TALLY_OPEN_WAITS] = "open_waits",
    [TALLY_STEAL_NS] = "steal_ns",
    [TALLY_THROTTLED_NS] = "throttled_ns",
    [TALLY_HOST_BUSY_NS] = "host_busy_ns",
    [TALLY_OWN_BUSY_NS] = "own_busy_ns",
};

const char *const cell_identity_keys[] = {
    "part", "arm", "primitive", "workload", "workers", "params", "primitive_params", NULL,
};

const char *cell_pairing_key(const json_t *identity, const char *compare)
{
    json_t *key = json_deep_copy(identity);
    json_object_del(key, "arm");
    json_object_del(key, "primitive");
    json_object_del(key, "primitive_params");
    json_object_del(key, compare);
    json_object_del(json_object_get(key, "params"), compare);
    const char *text = json_as_text(key);
    json_decref(key);
    return text;
}

json_t *cell_axis_value(const json_t *identity, const char *axis)
{
    if (strcmp(axis, "primitive") == 0 || strcmp(axis, "workers") == 0)
        return json_object_get(identity, axis);
    json_t *value = json_object_get(json_object_get(identity, "params"), axis);
    return value ? value : json_object_get(json_object_get(identity, "primitive_params"), axis);
}

const char *run_glossary(const struct run_record *run, const char *map, const char *name)
{
    const char *part = NULL;
    const json_t *plan = NULL;
    json_object_foreach (run->plans, part, plan) {
        const char *meaning = get_text(json_object_get(plan, map), name, NULL);
        if (meaning)
            return meaning;
    }
    return NULL;
}

double run_foreign_share(const struct run_record *run)
{
    double host_ns = 0;
    double own_ns = 0;
    for (size_t i = 0; i < run->trial_count; i++) {
        const double *tallies = run->trials[i]->tallies;
        if (!isnan(tallies[TALLY_HOST_BUSY_NS] + tallies[TALLY_OWN_BUSY_NS])) {
            host_ns += tallies[TALLY_HOST_BUSY_NS];
            own_ns += tallies[TALLY_OWN_BUSY_NS];
        }
    }
    /* The host's time comes in ticks of 10 ms, which take about a second to average out. */
    return host_ns >= 1e9 ? fmax(0, 1 - own_ns / host_ns) : NAN;
}

bool run_was_emulated(const struct run_record *run)
{
    return json_is_true(json_object_get(run->context, "emulated"));
}

enum trial_status run_worst_status(const struct run_record *run)
{
    enum trial_status worst = TRIAL_OK;
    for (size_t i = 0; i < run->trial_count; i++)
        worst = MAX(worst, run->trials[i]->status);
    return worst;
}
