#include "harness/run/session.h"

#include "harness/catalog/plugins.h"
#include "harness/host/context.h"
#include "harness/results/writer.h"
#include "harness/support/memory.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static bool open_source(struct session *session, const struct source *source,
                        const struct plan *plans, size_t plan_count, const struct run_record *saved,
                        struct error *error)
{
    const struct plan_cell **cells = NULL;
    size_t count = 0;
    for (const struct plan *plan = plans; plan < plans + plan_count; plan++)
        for (size_t i = 0; i < plan->cell_count; i++)
            if (plan->cells[i].source == source)
                *APPEND(cells, count) = &plan->cells[i];
    if (count == 0)
        return true;
    struct source_opening opening = {session->topology, cells, count, &session->context,
                                     saved ? &saved->context : NULL};
    void *state = source->open(&opening, error);
    if (state)
        *APPEND(session->sources, session->source_count) = (struct open_source){source, state};
    return state != NULL;
}

static bool check_alike(const struct named_values *then, const struct named_values *now,
                        const struct named_values *names, struct error *error)
{
    static const char *const must_match[] = {
        "arch",      "cpu_model", "cpus",           "cpu_quota", "kernel",    "preemption",
        "libc",      "compiler",  "compiler_flags", "version",   "servers.*", "pg_source.sha256",
        "patches.*", "scripts.*", "working_folder",
    };
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i].name;
        for (size_t j = 0; j < COUNT_OF(must_match); j++)
            if (fnmatch(must_match[j], name, 0) == 0 &&
                !values_equal(named_get(then, name), named_get(now, name)))
                return FAIL(error, "unlike runs are never pooled: %s was %s, and is now %s", name,
                            value_text(named_get(then, name)), value_text(named_get(now, name)));
    }
    return true;
}

bool session_open(struct session *session, const struct plan *plans, size_t plan_count,
                  const struct run_record *saved, struct error *error)
{
    topology_confine(session->topology);
    session->context = host_context(session->topology);
    if (!plugins_describe(&session->context, error))
        return false;
    for (const struct source *const *source = plans->request.sources; *source; source++)
        if (!open_source(session, *source, plans, plan_count, saved, error))
            return false;
    const char *inherited = named_text(&session->context, "scheduling.inherited_policy", "");
    if (strcmp(inherited, named_text(&session->context, "scheduling.workers_policy", inherited)) !=
        0)
        fprintf(stderr,
                "harness: the inherited scheduling policy, %s, was reset to the normal one\n",
                inherited);
    /* The pause before a resume is left out of the start times. */
    session->origin_ns = lb_now_ns() - (saved ? (int64_t)(fmin(run_seconds(saved), 1e8) * 1e9) : 0);
    if (!saved)
        return true;
    return plugins_match(&saved->context, &session->context, error) &&
           check_alike(&saved->context, &session->context, &session->context, error) &&
           check_alike(&saved->context, &session->context, &saved->context, error);
}

void session_close(struct session *session)
{
    while (session->source_count > 0) {
        const struct open_source *last = &session->sources[--session->source_count];
        last->source->close(last->state);
    }
}

void *session_source_state(const struct session *session, const struct source *source)
{
    for (size_t i = 0; i < session->source_count; i++)
        if (session->sources[i].source == source)
            return session->sources[i].state;
    return NULL;
}

bool session_write_plan(struct session *session, struct plan_record plan, struct error *error)
{
    return journal_append(&session->journal, plan_line(&plan), error);
}

const char *session_header(const struct session *session, const struct plan *plans,
                           const struct study_record *study)
{
    struct run_record run = {
        .context = session->context,
        .compare = plans->request.compare,
        .metric = plans->request.metric,
        .margin = plans->request.margin,
        .study = study,
    };
    struct plan_record first = plan_record_of(plans);
    return header_line(&run, &first);
}

bool session_write_header(struct session *session, const struct plan *plans, size_t plan_count,
                          const struct study_record *study, struct error *error)
{
    char date[32];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    named_set(&session->context, "date", text_value(keep_text(date)));
    named_set(&session->context, "command_line", text_value(session->command_line));
    named_set(&session->context, "seed", integer_value((int64_t)plans->seed));
    bool ok = journal_append(&session->journal, session_header(session, plans, study), error);
    for (size_t i = 1; ok && i < plan_count; i++)
        ok = session_write_plan(session, plan_record_of(&plans[i]), error);
    return ok;
}
