#include "harness/sources/postgres/extension/serve.h"

#include "harness/sources/postgres/backend_request.h"
#include "harness/sources/workers/member/member.h"
#include "primitives/table.h"
#include "workloads/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

struct relay {
    struct lb_findings findings; /* first, so that its callbacks can cast their argument */
    struct backend_request *request;
};

static void relay_measure(struct lb_findings *findings, const char *name, double value)
{
    struct backend_request *request = ((struct relay *)findings)->request;
    if (request->measure_count == MOST_SET_UP_MEASURES)
        return;
    struct set_up_measure *measure = &request->measures[request->measure_count++];
    snprintf(measure->name, sizeof measure->name, "%s", name);
    measure->value = value;
}

__attribute__((format(printf, 2, 3))) static void relay_violation(struct lb_findings *findings,
                                                                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_first_message(((struct relay *)findings)->request->violation, format, arguments);
    va_end(arguments);
}

static const struct lb_primitive *find_lock(const struct lb_primitive *const *table,
                                            const char *name)
{
    while (*table && strcmp((*table)->name, name) != 0)
        table++;
    return *table;
}

static bool look_up_names(struct trial_spec *spec, const struct backend_request *request,
                          const struct lb_primitive *const *server_locks)
{
    const struct lb_workload *const *workload = builtin_workloads;
    while (*workload && strcmp((*workload)->name, request->workload_name) != 0)
        workload++;
    spec->workload = *workload;
    spec->lock.primitive = find_lock(server_locks, request->lock_name)
                               ?: find_lock(builtin_primitives, request->lock_name);
    if (spec->workload && spec->workload->outer_primitive)
        spec->outer.primitive = find_lock(builtin_primitives, spec->workload->outer_primitive);
    return spec->workload && spec->lock.primitive;
}

static const char *serve_in_arena(int32_t job, const struct trial_spec *spec,
                                  struct backend_request *request)
{
    void *base = mmap(request->arena_base, request->arena_bytes, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_FIXED_NOREPLACE, INHERITED_ARENA, 0);
    if (base != request->arena_base)
        return "cannot map the trial's memory at the coordinator's address";
    bool small_pages = spec->conditions[CONDITION_PAGES].integer == PAGES_SMALL;
    madvise(base, request->arena_bytes, small_pages ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    struct arena arena;
    arena_lay_out(&arena, spec, base);
    arena.wakeup_descriptor = INHERITED_WAKEUP;
    if (job == JOB_SET_UP) {
        struct relay relay = {{relay_measure, relay_violation}, request};
        request->set_up_errno = spec->workload->set_up(&arena.trial, &relay.findings);
    } else {
        member_run(&arena, (uint32_t)job);
    }
    return NULL;
}

/* A backend does one job and exits, so its mappings, binding and signal handler are left as is. */
const char *lockbench_serve(int32_t job, const struct lb_primitive *const *server_locks)
{
    struct backend_request *request =
        mmap(NULL, sizeof *request, PROT_READ | PROT_WRITE, MAP_SHARED, INHERITED_REQUEST, 0);
    if (request == MAP_FAILED)
        return "cannot map the coordinator's request";
    struct trial_spec spec = request->spec;
    if (!look_up_names(&spec, request, server_locks))
        return "backends have only the built-in locks and workloads";
    if (job != JOB_DESCRIBE_LOCK)
        return serve_in_arena(job, &spec, request);
    request->lock_size = spec.lock.primitive->lock_size;
    request->lock_alignment = spec.lock.primitive->lock_alignment;
    return NULL;
}
