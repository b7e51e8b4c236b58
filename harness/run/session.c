#include "harness/run/session.h"

#include "harness/host/context.h"
#include "harness/sources/postgres/cluster.h"
#include "harness/sources/workers/member/busy.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <time.h>

/* Longer busy times are multiples of the calibration itself, and too slow to measure again. */
#define LONGEST_MEASURED_BUSY_NS (10 * NS_PER_MS)

bool session_begin(struct session *session, const struct topology *topology,
                   struct journal *journal, struct error *error)
{
    *session = (struct session){
        .stage = {.topology = topology, .quota = cpu_quota_of_self()},
        .journal = journal,
        .context = host_context(topology),
        .busy_steps_per_ns = busy_calibrate(),
        .origin_ns = lb_now_ns(),
    };
    return events_open(&session->stage.events, error);
}

int session_end(struct session *session)
{
    clusters_remove(&session->stage.clusters);
    events_close(&session->stage.events);
    return session->stage.events.interrupt;
}

static void measure_busy_times(const struct session *session, const struct plan *plan,
                               json_t *achieved)
{
    for (size_t i = 0; i < plan->cell_count; i++) {
        for (enum condition which = CONDITION_HOLD; which <= CONDITION_THINK; which++) {
            int64_t asked_ns = plan->cells[i].spec.conditions[which].integer;
            const char *asked = format_exact_time(asked_ns);
            if (asked_ns == 0 || asked_ns > LONGEST_MEASURED_BUSY_NS ||
                json_object_get(achieved, asked))
                continue;
            double ns = busy_measure_ns(busy_steps(asked_ns, session->busy_steps_per_ns));
            put_number(achieved, asked, round(ns * 10) / 10);
        }
    }
}

void session_note_servers(struct session *session, const struct plan *plan)
{
    for (size_t i = 0; i < plan->cell_count; i++) {
        const struct trial_spec *spec = &plan->cells[i].spec;
        if (!spec->server)
            continue;
        if (!json_object_get(session->context, "servers"))
            json_object_set_new(session->context, "servers", json_object());
        put_text(
            json_object_get(session->context, "servers"),
            condition_params[CONDITION_SERVER].choices[spec->conditions[CONDITION_SERVER].integer],
            spec->server->description);
    }
}

bool session_write_plan(struct session *session, const struct plan *plan, struct error *error)
{
    json_t *line = json_pack("{so}", "plan", plan_record(plan));
    bool ok = journal_append(session->journal, line, error);
    json_decref(line);
    return ok;
}

bool session_write_header(struct session *session, const struct plan *plans, size_t plan_count,
                          json_t *study, struct error *error)
{
    const struct plan *plan = &plans[0];
    char date[32];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    json_t *context = session->context;
    put_text(context, "date", date);
    put_text(context, "command_line", session->command_line);
    json_object_set_new(context, "seed", json_integer((json_int_t)plan->seed));
    put_number(context, "busy_steps_per_ns", session->busy_steps_per_ns);
    json_t *achieved = json_object();
    for (size_t i = 0; i < plan_count; i++) {
        measure_busy_times(session, &plans[i], achieved);
        session_note_servers(session, &plans[i]);
    }
    json_object_set_new(context, "busy_achieved_ns", achieved);
    json_t *header =
        json_pack("{si sO ss ss sf so sO*}", "format", RESULT_FORMAT_VERSION, "context", context,
                  "compare", plan->request.compare, "metric", metric_names[plan->request.metric],
                  "margin", plan->request.margin, "plan", plan_record(plan), "study", study);
    bool ok = journal_append(session->journal, header, error);
    json_decref(header);
    for (size_t i = 1; ok && i < plan_count; i++)
        ok = session_write_plan(session, &plans[i], error);
    return ok;
}

bool session_adopt(struct session *session, const struct run_record *saved, struct error *error)
{
    static const char *const must_match[] = {
        "arch", "cpu_model", "cpus",           "cpu_quota", "kernel",  "preemption",
        "libc", "compiler",  "compiler_flags", "version",   "servers",
    };
    for (size_t i = 0; i < COUNT_OF(must_match); i++) {
        const json_t *then = json_object_get(saved->context, must_match[i]);
        const json_t *now = json_object_get(session->context, must_match[i]);
        if (then != now && !json_equal(then, now))
            return FAIL(error, "unlike runs are never pooled: %s was %s, and is now %s",
                        must_match[i], json_as_text(then), json_as_text(now));
    }
    session->busy_steps_per_ns = get_number(saved->context, "busy_steps_per_ns");
    if (!(session->busy_steps_per_ns > 0 && session->busy_steps_per_ns < 1000))
        return FAIL(error, "the header has no usable 'busy_steps_per_ns'");
    /* The pause is left out of the start times. */
    double last_s = saved->trial_count > 0 ? saved->trials[saved->trial_count - 1]->started_s : 0;
    session->origin_ns = lb_now_ns() - (int64_t)(fmin(fmax(last_s, 0), 1e8) * 1e9);
    return true;
}
