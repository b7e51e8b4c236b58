#include "harness/study/study_run.h"

#include "harness/process/events.h"
#include "harness/run/rounds.h"
#include "harness/sources/postgres/backends.h"
#include "harness/sources/postgres/pgbench.h"
#include "harness/study/confirmation.h"
#include "harness/support/memory.h"

#include <string.h>
#include <sys/param.h>

/* A part that overran, or finished early, changes what is left for the others. */
static int64_t end_of_share(int64_t end_ns, double share, double shares_left)
{
    int64_t now_ns = lb_now_ns();
    return now_ns + (int64_t)((double)(end_ns - now_ns) * share / shares_left);
}

static bool confirm(struct session *session, const struct study_design *design,
                    const struct run_record *run, const struct comparison *headline, size_t number,
                    int64_t until_ns, struct error *error)
{
    const struct plan *original = design->plans;
    while (strcmp(original->request.part, headline->contender->record->identity.part) != 0)
        original++;
    struct request request;
    struct plan plan;
    if (!confirmation_request(&request, &original->request, run, headline, error))
        return false;
    request.part = keep_format("confirm-%zu", number);
    if (!plan_make(&plan, &request, design->topology, error))
        return false;
    plan.runs = (uint32_t)MAX(1, (until_ns - lb_now_ns()) / plan_round_ns(&plan));
    return session_write_plan(session, &plan, error) &&
           run_rounds_until(session, &plan, until_ns, error);
}

static bool confirm_headlines(struct session *session, const struct study_design *design,
                              struct error *error)
{
    const struct run_record *run = journal_read(&session->journal, error);
    if (!run)
        return false;
    const struct comparison *headlines[MOST_CONFIRMATIONS];
    size_t count = choose_headlines(analyse(run), headlines);
    int64_t affordable = (session->end_ns - lb_now_ns() + NS_PER_S) / SHORTEST_CONFIRMATION_NS;
    count = MIN(count, (size_t)MAX(affordable, 1));
    bool ok = true;
    for (size_t i = 0; ok && i < count && !events_interrupt(); i++)
        ok = confirm(session, design, run, headlines[i], i + 1,
                     end_of_share(session->end_ns, 1, (double)(count - i)), error);
    return ok;
}

/* First of all, so that the header can hold the figures. An interrupt is no failure. */
static bool time_statements(struct session *session, struct study_design *design,
                            struct error *error)
{
    void *backends = session_source_state(session, &backend_source);
    return !backends ||
           pgbench_measure(backends, session->topology, session->origin_ns + design->pgbench_ns,
                           &design->record, error) ||
           events_interrupt();
}

static bool run_parts(struct session *session, void *state, struct error *error)
{
    struct study_design *design = state;
    if (!session_open(session, design->plans, design->plan_count, NULL, error))
        return false;
    int64_t sweep_end_ns = session->origin_ns + design->pgbench_ns + design->sweep_ns;
    session->end_ns = sweep_end_ns + design->confirm_ns;
    bool ok =
        (design->pgbench_ns == 0 || time_statements(session, design, error)) &&
        session_write_header(session, design->plans, design->plan_count, &design->record, error);
    double shares_left = 1;
    for (size_t i = 0; ok && i < design->plan_count; i++) {
        ok = run_rounds_until(session, &design->plans[i],
                              end_of_share(sweep_end_ns, design->shares[i], shares_left), error);
        shares_left -= design->shares[i];
    }
    return ok && (design->confirm_ns == 0 || events_interrupt() ||
                  confirm_headlines(session, design, error));
}

bool study_run(struct execution *execution, struct study_design *design, struct error *error)
{
    return execute_script(execution, run_parts, design, error);
}
