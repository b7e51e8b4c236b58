#include "harness/sources/postgres/backends.h"

#include "harness/sources/postgres/query.h"
#include "harness/sources/workers/member/member.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define EXIT_DEADLINE_NS (10 * NS_PER_S)
/* A client can see its backend die before the server does. */
#define OBITUARY_NS (50 * NS_PER_MS)
#define GIBIBYTE ((uintptr_t)1 << 30)

static bool run_job(const struct cluster *cluster, int job, int64_t timeout_s, struct error *error)
{
    char text[NAME_BYTES];
    snprintf(text, sizeof text, "SELECT lockbench_job(%d)", job);
    return query_run(&(struct query){cluster->folder.path, text, timeout_s, 0}, error);
}

static bool prepare(struct cluster *cluster, enum backend_job job, struct error *error)
{
    return run_job(cluster, job, QUERY_TIMEOUT_S, error) ||
           FAIL_WITHIN(error, "set-up failed (%s)", last_words(cluster_stop(cluster)));
}

bool backends_brief(struct cluster *cluster, const struct trial_spec *spec,
                    struct backend_spec *agreed, struct error *error)
{
    struct briefing *briefing = cluster->briefing;
    *briefing = (struct briefing){.spec = *spec};
    snprintf(briefing->lock_name, NAME_BYTES, "%s", spec->lock.primitive->name);
    snprintf(briefing->workload_name, NAME_BYTES, "%s", spec->workload->name);
    if (!prepare(cluster, JOB_DESCRIBE_LOCK, error))
        return false;
    *agreed = (struct backend_spec){*spec, *spec->lock.primitive};
    agreed->spec.lock.primitive = &agreed->lock;
    agreed->lock.lock_size = briefing->lock_size;
    agreed->lock.lock_alignment = briefing->lock_alignment;
    return agreed->lock.lock_alignment <= LB_MAX_LOCK_ALIGNMENT ||
           FAIL(error, "the server aligns this lock to more than the limit of %d bytes",
                LB_MAX_LOCK_ALIGNMENT);
}

/*
 * A quarter of the way up to the stack, however many address bits there are. Linux puts a program
 * at the very bottom or at two thirds, and other mappings above one third.
 */
void *backends_arena_address(void)
{
    return (void *)((uintptr_t)__builtin_frame_address(0) / 4 / GIBIBYTE * GIBIBYTE);
}

bool backends_set_up(struct cluster *cluster, const struct arena *arena,
                     struct lb_findings *findings, struct error *error)
{
    struct briefing *briefing = cluster->briefing;
    briefing->arena_base = arena->base;
    briefing->arena_bytes = arena->bytes;
    if (!prepare(cluster, JOB_SET_UP, error))
        return false;
    for (size_t i = 0; i < MIN(briefing->measure_count, MOST_SET_UP_MEASURES); i++)
        findings->measure(findings, briefing->measures[i].name, briefing->measures[i].value);
    if (*briefing->violation)
        findings->violation(findings, "%.*s", MESSAGE_BYTES, briefing->violation);
    return briefing->set_up_errno == 0 ||
           FAIL(error, "set-up failed: %s", strerror(briefing->set_up_errno));
}

void backends_client(const struct crew *crew, uint32_t index)
{
    struct error failure;
    if (!run_job(crew->cluster, (int)index, 0, &failure) &&
        atomic_load(&crew->arena->slots[index].state) < MEMBER_FINISHED)
        member_report_failure(crew->arena, index, failure.message);
}

static bool clients_remain(struct crew *crew)
{
    struct error casualty;
    while (!crew_all_alive(crew, &casualty))
        continue;
    for (size_t i = 0; i < crew->count; i++)
        if (crew->children[i].role == CHILD_MEMBER && crew->children[i].pid)
            return true;
    return false;
}

static const char *cause_of_death(const char *log)
{
    static const char *const signs[] = {"PANIC: ", "was terminated by", "exited with exit code"};
    for (char *rest = keep_text(log), *line = NULL; (line = strsep(&rest, "\n"));)
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (strstr(line, signs[i]))
                return line;
    return NULL;
}

/* Killing one backend may leave the server's own locks held, so the whole server goes. */
const char *backends_end(struct crew *crew)
{
    struct cluster *cluster = crew->cluster;
    const struct control *control = crew->arena->control;
    bool all_finished = atomic_load(&control->finished) == crew->arena->members;
    bool one_failed = atomic_load(&control->failed_member_plus_one) > 0;
    int64_t deadline_ns = lb_now_ns() + (all_finished ? EXIT_DEADLINE_NS : OBITUARY_NS);
    while ((all_finished ? clients_remain(crew) : one_failed) && lb_now_ns() < deadline_ns)
        events_wait(cluster->events, deadline_ns);
    if (all_finished && !clients_remain(crew))
        return NULL;
    return cause_of_death(cluster_stop(cluster));
}
