#include "harness/sources/postgres/backends.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/stand_ins.h"
#include "harness/process/events.h"
#include "harness/sources/postgres/extension_server.h"
#include "harness/sources/postgres/query.h"
#include "harness/sources/workers/workers.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/postgres.h"
#include "primitives/table.h"
#include "workloads/table.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define EXIT_DEADLINE_NS (10 * NS_PER_S)
/* A client can see its backend die before the server does. */
#define DEATH_LOGGING_NS (50 * NS_PER_MS)
#define GIBIBYTE ((uintptr_t)1 << 30)

struct backends {
    struct trial_environment environment;
    struct extension_server *servers[MAX_SERVERS];
};

static bool run_job(const struct cluster *cluster, int job, int64_t timeout_s, struct error *error)
{
    char text[NAME_BYTES];
    snprintf(text, sizeof text, "SELECT lockbench_job(%d)", job);
    return query_run(cluster->folder.path, text, timeout_s, error);
}

static bool prepare(struct cluster *cluster, enum backend_job job, struct error *error)
{
    return run_job(cluster, job, QUERY_TIMEOUT_S, error) ||
           FAIL_WITHIN(error, "set-up failed (%s)", last_lines(cluster_stop(cluster)));
}

/* Tells the cluster of the next trial, and learns how large its lock is there. */
static bool announce_trial(struct extension_server *server, const struct trial_spec *spec,
                           struct lb_primitive *lock, struct error *error)
{
    struct backend_request *request = server->request;
    *request = (struct backend_request){.spec = *spec};
    snprintf(request->lock_name, NAME_BYTES, "%s", spec->lock.primitive->name);
    snprintf(request->workload_name, NAME_BYTES, "%s", spec->workload->name);
    if (!prepare(&server->cluster, JOB_DESCRIBE_LOCK, error))
        return false;
    lock->lock_size = request->lock_size;
    lock->lock_alignment = request->lock_alignment;
    return lock->lock_alignment <= LB_MAX_LOCK_ALIGNMENT ||
           FAIL(error, "the server aligns this lock to more than the limit of %d bytes",
                LB_MAX_LOCK_ALIGNMENT);
}

/*
 * A quarter of the way up to the stack, however many address bits there are. Linux puts a program
 * at the very bottom or at two thirds, and other mappings above one third.
 */
static void *free_address(void)
{
    return (void *)((uintptr_t)__builtin_frame_address(0) / 4 / GIBIBYTE * GIBIBYTE);
}

/* Only in a backend can the server's locks be made. */
static bool set_up(void *state, const struct arena *arena, struct lb_findings *findings,
                   struct error *error)
{
    struct extension_server *server = state;
    struct backend_request *request = server->request;
    request->arena_base = arena->base;
    request->arena_bytes = arena->bytes;
    if (!prepare(&server->cluster, JOB_SET_UP, error))
        return false;
    for (size_t i = 0; i < MIN(request->measure_count, MOST_SET_UP_MEASURES); i++)
        findings->measure(findings, request->measures[i].name, request->measures[i].value);
    if (*request->violation)
        findings->violation(findings, "%.*s", MESSAGE_BYTES, request->violation);
    return request->set_up_errno == 0 ||
           FAIL(error, "set-up failed: %s", strerror(request->set_up_errno));
}

static void run_client(void *state, const struct arena *arena, uint32_t index)
{
    struct error failure;
    if (!run_job(&((struct extension_server *)state)->cluster, (int)index, 0, &failure) &&
        atomic_load(&arena->slots[index].state) < MEMBER_FINISHED)
        member_report_failure(arena, index, failure.message);
}

/* Killing one backend may leave the server's own locks held, so the whole server goes. */
static const char *end_backends(void *state, const struct arena *arena, const struct child *clients)
{
    struct cluster *cluster = &((struct extension_server *)state)->cluster;
    bool clean = atomic_load(&arena->control->finished) == arena->members;
    int64_t deadline_ns = lb_now_ns() + EXIT_DEADLINE_NS;
    for (uint32_t i = 0; clean && i < arena->members; i++)
        clean = child_await(&clients[i], deadline_ns, false);
    if (clean)
        return NULL;
    if (atomic_load(&arena->control->failed_member_plus_one) > 0)
        child_await(&cluster->server.child, lb_now_ns() + DEATH_LOGGING_NS, false);
    return cause_of_death(cluster_stop(cluster));
}

static bool run(void *state, const struct plan_cell *cell, struct trial_order order,
                struct trial_result *result, struct error *error)
{
    struct backends *backends = state;
    struct extension_server *server = backends->servers[server_position(cell)];
    struct trial_spec spec = trial_spec_of(&backends->environment, cell, order);
    struct lb_primitive lock = *spec.lock.primitive;
    struct arena sizes;
    arena_lay_out(&sizes, &spec, NULL);
    if (!cluster_ensure_running(&server->cluster, sizes.members, error) ||
        !announce_trial(server, &spec, &lock, error))
        return events_interrupt() != 0;
    spec.lock.primitive = &lock;
    struct remote_members remote = {server, server->arena_file, free_address(),
                                    set_up, run_client,         end_backends};
    return trial_run(&backends->environment, &spec, &remote, result, error);
}

static bool is_built_in(const struct trial_spec *spec)
{
    const struct lb_primitive *const *primitive = builtin_primitives;
    while (*primitive && *primitive != spec->lock.primitive)
        primitive++;
    const struct lb_workload *const *workload = builtin_workloads;
    while (*workload && *workload != spec->workload)
        workload++;
    return *primitive && *workload;
}

static bool choose_model(struct plan_cell *cell, struct error *error)
{
    const char *name = spinlock_model_of(cell->source_data, error);
    const struct lb_primitive *model = name ? catalog_find_primitive(name, error) : NULL;
    return model && cell_replace_lock(cell, model, error);
}

static bool fit(struct plan_cell *cell, const struct request *request,
                const struct topology *topology, struct error *error)
{
    if (!cell->spec.workload->step)
        return FAIL(error, "--isolation applies only to the models");
    cell->source_data = installation_of_cell(cell, request, error);
    if (!cell->source_data || !installation_can_compile(cell->source_data, error) ||
        (cell->spec.lock.primitive == &spinlock_model_primitive && !choose_model(cell, error)))
        return false;
    if (primitive_unavailable(cell->spec.lock.primitive) &&
        !is_postgres_lock(cell->identity.primitive))
        return FAIL(error, "%s", primitive_unavailable(cell->spec.lock.primitive));
    if (!is_built_in(&cell->spec))
        return FAIL(error, "backends have only the built-in locks and workloads, and no plugins");
    if (cell->spec.conditions[CONDITION_PAGES].integer == PAGES_HUGE)
        return FAIL(error, "backends cannot be given explicit huge pages");
    return workers_fit(cell, request, topology, 8 * NS_PER_MS, 2 * NS_PER_MS, error);
}

static bool is_installed(const struct request *request, struct error *error)
{
    return installations_are_present(request, installation_can_compile, error);
}

static void close_source(void *state)
{
    struct backends *backends = state;
    for (size_t i = 0; i < MAX_SERVERS; i++)
        if (backends->servers[i])
            extension_server_destroy(backends->servers[i]);
    trial_environment_close(&backends->environment);
}

static void *open_source(const struct source_opening *opening, struct error *error)
{
    struct backends *backends = KEEP(struct backends, 1);
    if (!trial_environment_open(&backends->environment, opening, error))
        return NULL;
    for (size_t i = 0; i < opening->cell_count; i++) {
        const struct installation *installation = opening->cells[i]->source_data;
        size_t server = server_position(opening->cells[i]);
        if (backends->servers[server])
            continue;
        named_set(opening->context,
                  keep_format("servers.%s", condition_params[CONDITION_SERVER].choices[server]),
                  text_value(installation->description));
        const char *model = spinlock_model_of(installation, error);
        named_set(
            opening->context,
            keep_format("spinlock_models.%s", condition_params[CONDITION_SERVER].choices[server]),
            text_value(model));
        backends->servers[server] =
            model ? extension_server_create(installation, backends->environment.wakeup_descriptor,
                                            error)
                  : NULL;
        if (!backends->servers[server]) {
            close_source(backends);
            return NULL;
        }
    }
    return backends;
}

const struct source backend_source = {
    .axis = "isolation",
    .value = "backend",
    .conditions = ~0U,
    .options = (const char *const[]){"pg-config", NULL},
    .is_installed = is_installed,
    .fit = fit,
    .open = open_source,
    .run = run,
    .close = close_source,
};
