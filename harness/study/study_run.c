#include "harness/study/study_run.h"

#include "harness/process/events.h"
#include "harness/results/statement_rates.h"
#include "harness/run/budget.h"
#include "harness/run/rounds.h"
#include "harness/study/confirmation.h"
#include "harness/support/memory.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum { FEWEST_CONFIRMING_ROUNDS = 3 };

static bool confirm(struct session *session, const struct study_design *design,
                    const struct run_record *run, const struct comparison *headline, size_t number,
                    int64_t allowed_ns, struct error *error)
{
    const struct plan *original = design->plans;
    while (strcmp(original->request.part, headline->contender->record->identity.part) != 0)
        original++;
    struct request request;
    struct plan plan;
    if (!confirmation_request(&request, &original->request, run, headline, error))
        return false;
    request.part = keep_format("confirm-%zu", number);
    if (!request_set(&request, "runs", "1", error) ||
        !plan_make(&plan, &request, design->topology, error))
        return false;
    request.arguments.count--;
    const char *runs =
        keep_format("%" PRId64, MAX(FEWEST_CONFIRMING_ROUNDS, allowed_ns / plan_round_ns(&plan)));
    return request_set(&request, "runs", runs, error) &&
           plan_make(&plan, &request, design->topology, error) &&
           session_write_plan(session, plan_record_of(&plan), error) &&
           run_rounds(session, &plan, NULL, error);
}

static bool confirm_headlines(struct session *session, const struct study_design *design,
                              struct error *error)
{
    const struct run_record *run = journal_read(&session->journal, error);
    if (!run)
        return false;
    const struct comparison *headlines[MOST_CONFIRMATIONS];
    size_t count = choose_headlines(analyse(run), headlines);
    int64_t affordable = design->confirm_ns / SHORTEST_CONFIRMATION_NS;
    count = MIN(count, (size_t)MAX(affordable, 1));
    bool ok = true;
    for (size_t i = 0; ok && i < count && !events_interrupt(); i++)
        ok = confirm(session, design, run, headlines[i], i + 1, design->confirm_ns / (int64_t)count,
                     error);
    return ok;
}

/* The format promises them in the header, which is written before they are known. */
static bool save_statement_rates(struct session *session, struct study_design *design,
                                 struct error *error)
{
    const struct run_record *run = journal_read(&session->journal, error);
    if (run)
        find_statement_rates(run, &design->record);
    return run &&
           journal_replace_header(&session->journal,
                                  session_header(session, design->plans, &design->record), error);
}

static bool run_parts(struct session *session, void *state, struct error *error)
{
    struct study_design *design = state;
    return session_open(session, design->plans, design->plan_count, NULL, error) &&
           session_write_header(session, design->plans, design->plan_count, &design->record,
                                error) &&
           run_within_budget(session, design->plans, design->plan_count, error) &&
           (design->confirm_ns == 0 || events_interrupt() ||
            confirm_headlines(session, design, error)) &&
           (!design->study->pgbench || events_interrupt() ||
            save_statement_rates(session, design, error));
}

bool study_run(struct execution *execution, struct study_design *design, struct error *error)
{
    return execute_script(execution, run_parts, design, error);
}
