/* The phases of a cell's trials, and what can keep it from running here. */
#include "harness/host/mapping.h"
#include "harness/sources/workers/workers.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/table.h"

#include <sys/param.h>
#include <unistd.h>

#define DEFAULT_WINDOW_NS (25 * NS_PER_MS)
/* About the longest that the scheduler lets a busy process keep a wanted CPU. */
#define TIME_SLICE_NS (4 * NS_PER_MS)
/* Twice the longest sleep of PostgreSQL's spinlock. */
#define DEFAULT_DEADLINE_NS (2 * NS_PER_S)

/* Time for the last of many workers to see that the window has opened. */
#define WINDOW_PER_MEMBER_NS (50 * NS_PER_US)

enum { FEWEST_OPERATIONS_IN_WINDOW = 20 };

static int64_t or_automatic(int64_t asked_ns, int64_t automatic_ns)
{
    return asked_ns == AUTOMATIC ? automatic_ns : asked_ns;
}

static int64_t mean_hold_ns(const union lb_value *conditions)
{
    bool stalls = conditions[CONDITION_DISTURB].integer >= DISTURB_STALL;
    double stall_ns =
        (double)conditions[CONDITION_STALL].integer * conditions[CONDITION_DISTURB_CHANCE].real;
    return conditions[CONDITION_HOLD].integer + (stalls ? (int64_t)stall_ns : 0);
}

/* With more members than CPUs, a window must be long enough for each to get its turns. */
static void choose_phases(struct trial_spec *spec, const struct request *request, uint32_t members,
                          size_t cpus)
{
    size_t runnable = members + (size_t)spec->conditions[CONDITION_COMPETITORS].integer;
    int64_t turn_ns = TIME_SLICE_NS * (int64_t)howmany(runnable, MIN(cpus, members));
    int64_t hold_ns = mean_hold_ns(spec->conditions);
    int64_t think_ns = spec->conditions[CONDITION_THINK].integer;
    double rate = spec->conditions[CONDITION_RATE].real;
    int64_t operation_ns = MAX(hold_ns + think_ns, rate > 0 ? (int64_t)(1e9 / rate) : 0);
    int64_t window_ns =
        MAX(MAX(DEFAULT_WINDOW_NS, 3 * turn_ns), FEWEST_OPERATIONS_IN_WINDOW * operation_ns);
    spec->shortest_window_ns =
        request->duration_ns != AUTOMATIC
            ? 0
            : MAX(runnable > cpus ? turn_ns : 0, WINDOW_PER_MEMBER_NS * members);
    spec->duration_ns =
        or_automatic(request->duration_ns, MAX((int64_t)((double)window_ns * request->window_scale),
                                               spec->shortest_window_ns));
    spec->warmup_ns = or_automatic(request->warmup_ns, spec->duration_ns / 5);
    spec->wait_window_ns = or_automatic(request->wait_window_ns,
                                        spec->duration_ns / (request->metric->needs_waits ? 1 : 5));
    spec->deadline_ns = or_automatic(
        request->deadline_ns, DEFAULT_DEADLINE_NS + 4 * (hold_ns + think_ns) * (int64_t)members);
}

static const char *objection_to_pages(const struct arena *arena)
{
    enum page_kind kind = (enum page_kind)arena->spec->conditions[CONDITION_PAGES].integer;
    struct mapping mapping;
    struct error cause;
    if (kind == PAGES_SMALL)
        return NULL;
    if (!mapping_create(&mapping, arena->bytes, kind, &cause))
        return keep_text(cause.message);
    mapping_destroy(&mapping);
    return NULL;
}

static const char *objection(const struct arena *arena, const struct request *request)
{
    const struct trial_spec *spec = arena->spec;
    double rate = spec->conditions[CONDITION_RATE].real;
    size_t memory_limit = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 2;
    if ((spec->lock.primitive->capabilities & LB_THREADS_ONLY) && !arena->trial.threads)
        return "it works only among threads; add --isolation=thread";
    if (rate > 0 && rate < 1)
        return "--rate must be 0 or at least 1";
    if (rate > 0 && spec->workload->interdependent)
        return "its workers wait for one another, so arrivals cannot be planned with --rate";
    if (rate > 0 && request->metric->needs_closed_loop)
        return keep_format(
            "with --rate, CPU time goes on waiting for arrivals, so --metric=%s means nothing",
            request->metric->name);
    if (request->metric->needs_waits && request->wait_window_ns == 0 && rate == 0)
        return keep_format("--metric=%s needs a wait window", request->metric->name);
    if (arena->bytes > memory_limit)
        return keep_format("it needs %zu MiB of shared memory, and the limit is half of this "
                           "host's memory, %zu MiB",
                           arena->bytes >> 20, memory_limit >> 20);
    const char *refusal = spec->workload->refuse ? spec->workload->refuse(&arena->trial) : NULL;
    return refusal ? refusal : objection_to_pages(arena);
}

bool workers_fit(struct plan_cell *cell, const struct request *request,
                 const struct topology *topology, int64_t start_ns, int64_t member_start_ns,
                 struct error *error)
{
    struct trial_spec *spec = &cell->spec;
    struct arena arena;
    arena_lay_out(&arena, spec, NULL);
    const char *reason = objection(&arena, request);
    if (reason)
        return FAIL(error, "%s", reason);
    choose_phases(spec, request, arena.members,
                  topology->orders[spec->conditions[CONDITION_PIN].integer].count);
    spec->inlined = inlined_loop_of(spec->lock.primitive) && spec->workload->sole_counter_offset &&
                    spec->workload->sole_counter_offset(&arena.trial) &&
                    spec->conditions[CONDITION_RATE].real == 0 &&
                    spec->conditions[CONDITION_DISTURB].integer != DISTURB_FAULT &&
                    spec->conditions[CONDITION_INLINING].integer;
    cell->overhead_ns = start_ns + member_start_ns * arena.members;
    return true;
}
