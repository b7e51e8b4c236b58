#include "harness/results/records.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "harness/support/memory.h"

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
    [TALLY_REPLACED_ACQUISITIONS] = "replaced_acquisitions",
    [TALLY_NATIVE_ACQUISITIONS] = "native_acquisitions",
};

struct plan_record *run_plan_of(const struct run_record *run, const char *part)
{
    for (size_t i = 0; i < run->plan_count; i++)
        if (strcmp(run->plans[i].part, part) == 0)
            return &run->plans[i];
    return NULL;
}

bool run_param_is_time(const struct run_record *run, const char *name)
{
    for (size_t i = 0; i < run->plan_count; i++)
        if (named_text(&run->plans[i].units, name, NULL))
            return true;
    return false;
}

const char *run_operation_of(const struct run_record *run, const char *workload)
{
    const char *operation = NULL;
    for (size_t i = 0; !operation && i < run->plan_count; i++)
        operation = named_text(&run->plans[i].operations, workload, NULL);
    return operation;
}

const char *workload_term(const struct run_record *run, const char *workload, const char *name,
                          const char *otherwise)
{
    for (size_t i = 0; i < run->plan_count; i++)
        if (run->plans[i].terms.count > 0)
            otherwise =
                named_text(&run->plans[i].terms, keep_format("%s.%s", workload, name), otherwise);
    return otherwise;
}

const char *run_term(const struct run_record *run, const char *name, const char *otherwise)
{
    const char *agreed = NULL;
    for (size_t i = 0; i < run->cell_count; i++) {
        const char *own = workload_term(run, run->cells[i]->identity.workload, name, NULL);
        if (!own || (agreed && strcmp(own, agreed) != 0))
            return otherwise;
        agreed = own;
    }
    return agreed ?: otherwise;
}

struct run_record *run_in_own_terms(const struct run_record *run)
{
    struct run_record *copy = KEEP(struct run_record, 1);
    *copy = *run;
    const char *term = run_term(run, run->metric->name, NULL);
    if (term) {
        struct metric *metric = KEEP(struct metric, 1);
        *metric = *run->metric;
        metric->phrase = metric->ratio_label = term;
        metric->subject = keep_format("The %s", term);
        const char *inverse = is_throughput(metric) ? run_term(run, "inverse", NULL) : NULL;
        metric->shown_as_time = inverse != NULL;
        metric->heading = inverse ?: term;
        metric->axis_label = inverse ? run->metric->axis_label : term;
        copy->metric = metric;
    }
    return copy;
}

const char *members_of(const struct run_record *run, const struct cell_identity *cell)
{
    return counted(cell->workers, workload_term(run, cell->workload, "member", "worker"));
}

double cell_wait_samples(const struct cell_record *cell, const char *pattern)
{
    double count = 0;
    for (size_t i = 0; i < cell->wait_event_count; i++)
        if (fnmatch(pattern, cell->wait_samples[i].name, 0) == 0)
            count += cell->wait_samples[i].sum;
    return count;
}

double run_seconds(const struct run_record *run)
{
    if (run->trial_count == 0)
        return 0;
    const struct trial_record *last = run->trials[run->trial_count - 1];
    return fmax(last->started_s, 0) + fmax(last->tallies[TALLY_SECONDS], 0);
}

bool run_was_emulated(const struct run_record *run)
{
    return values_equal(named_get(&run->context, "emulated"), flag_value(true));
}

enum trial_status run_worst_status(const struct run_record *run)
{
    enum trial_status worst = TRIAL_OK;
    for (size_t i = 0; i < run->trial_count; i++)
        worst = MAX(worst, run->trials[i]->status);
    return worst;
}
