#include "harness/run/execution.h"

#include "harness/process/events.h"
#include "harness/run/budget.h"
#include "harness/run/rounds.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

/* Signals are held back from before the file is touched until all is tidied away. */
static bool run_session(struct execution *execution, bool resumed, session_script *script,
                        void *state, struct error *error)
{
    struct session session = {.topology = execution->topology,
                              .command_line = execution->command_line};
    struct journal *journal = &session.journal;
    bool opened = events_hold_signals(error) &&
                  (resumed ? journal_reopen(journal, execution->path, error)
                           : journal_create(journal, execution->path, execution->overwrite, error));
    bool ok = opened && script(&session, state, error);
    session_close(&session);
    execution->interrupt = events_release_signals();
    if (!opened)
        return false;
    /* The first failure is the one to report. */
    struct error later;
    if (!journal_is_empty(journal))
        execution->run = journal_read(journal, ok ? error : &later);
    ok = ok && execution->run;
    return journal_close(journal, ok ? error : &later) && ok;
}

bool execute_script(struct execution *execution, session_script *script, void *state,
                    struct error *error)
{
    return run_session(execution, false, script, state, error);
}

static bool run_one_plan(struct session *session, void *state, struct error *error)
{
    const struct plan *plan = state;
    return session_open(session, plan, 1, NULL, error) &&
           session_write_header(session, plan, 1, NULL, error) &&
           (plan->budget_ns > 0 ? run_within_budget(session, plan, 1, error)
                                : run_rounds(session, plan, NULL, error));
}

bool execute_plan(struct execution *execution, struct plan *plan, struct error *error)
{
    return execute_script(execution, run_one_plan, plan, error);
}

struct resumption {
    const struct request *given;
    size_t saved_trials;
};

/* Plugins are matched by their contents, wherever they now lie. */
static bool may_be_new(const char *argument)
{
    return strstr(argument, "--budget=") == argument || strstr(argument, "--plugin=") == argument;
}

static bool remake_plan(struct session *session, struct plan *plan,
                        const struct plan_record *record, const struct request *given,
                        bool of_first_release, struct error *error)
{
    for (size_t i = 0; i < given->arguments.count; i++)
        if (!words_contain(&record->arguments, given->arguments.items[i]) &&
            !may_be_new(given->arguments.items[i]))
            return FAIL(error,
                        "it was not run with %s; leave that out, since the file has its plan",
                        given->arguments.items[i]);
    struct request request = request_empty(given->sources);
    request.part = *record->part ? record->part : NULL;
    request.confirms = record->confirms;
    request.of_first_release = of_first_release;
    if (!request_replay(&request, &record->arguments, error))
        return false;
    session->topology = session->topology ?: topology_load(request.cpus, error);
    return session->topology && plan_make(plan, &request, session->topology, error);
}

/* A finished run keeps only the time that it took. A fixed design becomes a sequential one. */
static void add_budget(struct plan *plans, const struct run_record *saved, int64_t added_ns)
{
    double total_ns = 0;
    for (size_t i = 0; i < saved->plan_count; i++) {
        if (plans[i].request.confirms)
            continue;
        plans[i].budget_ns = plans[i].budget_ns ?: plan_round_ns(&plans[i]) * plans[i].runs;
        total_ns += (double)plans[i].budget_ns;
    }
    double wanted_ns =
        fmax(run_seconds(saved) * 1e9, saved->complete ? 0 : total_ns) + (double)added_ns;
    for (size_t i = 0; i < saved->plan_count; i++)
        plans[i].budget_ns = NS_PER_MS * (int64_t)ceil((double)plans[i].budget_ns / total_ns *
                                                       fmin(wanted_ns, LONGEST_BUDGET_NS) / 1e6);
}

/* Whoever resumes has had one more look at the results, which the intervals must then allow for. */
static bool extend_budgets(struct session *session, struct plan *plans,
                           const struct run_record *saved, int64_t added_ns, struct error *error)
{
    if (added_ns != AUTOMATIC)
        add_budget(plans, saved, added_ns);
    bool unfinished = added_ns != AUTOMATIC;
    for (size_t i = 0; i < saved->plan_count; i++)
        unfinished |= saved->plans[i].unfinished;
    for (size_t i = 0; unfinished && i < saved->plan_count; i++) {
        plans[i].extensions = saved->plans[i].extensions + 1;
        if (plans[i].budget_ns > 0 &&
            !session_write_plan(session, plan_record_of(&plans[i]), error))
            return false;
    }
    return !unfinished || run_within_budget(session, plans, saved->plan_count, error);
}

static bool run_missing_trials(struct session *session, void *state, struct error *error)
{
    struct resumption *resumption = state;
    const struct run_record *saved = journal_read(&session->journal, error);
    if (!saved)
        return false;
    resumption->saved_trials = saved->trial_count;
    struct plan *plans = KEEP(struct plan, saved->plan_count);
    bool of_first_release = !named_find(&saved->context, "scheduling.nice");
    bool ok = true;
    for (size_t i = 0; ok && i < saved->plan_count; i++)
        ok = remake_plan(session, &plans[i], &saved->plans[i], resumption->given, of_first_release,
                         error);
    if (!ok || !session_open(session, plans, saved->plan_count, saved, error))
        return FAIL_WITHIN(error, "cannot resume %s", saved->name);
    ok = journal_mend_end(&session->journal, saved, error) &&
         extend_budgets(session, plans, saved, resumption->given->budget_ns, error);
    for (size_t i = 0; ok && i < saved->plan_count; i++)
        ok = plans[i].budget_ns > 0 || run_rounds(session, &plans[i], saved, error);
    return ok;
}

bool execute_rest(struct execution *execution, const struct request *given, struct error *error)
{
    struct resumption resumption = {.given = given};
    bool ok = run_session(execution, true, run_missing_trials, &resumption, error);
    if (!ok && execution->run && execution->run->trial_count == resumption.saved_trials)
        execution->run = NULL;
    return ok;
}

int run_exit_status(const struct run_record *run)
{
    enum trial_status worst = run_worst_status(run);
    if (worst == TRIAL_VIOLATION)
        return EXIT_VIOLATION;
    return worst == TRIAL_CRASHED ? EXIT_CRASHED : EXIT_DONE;
}

int execution_exit_status(const struct execution *execution, bool succeeded, struct error *error)
{
    if (execution->interrupt == 0)
        return succeeded ? run_exit_status(execution->run) : EXIT_USAGE;
    if (succeeded || !execution->run)
        error_set(error, "interrupted by %s%s", signal_name(execution->interrupt),
                  succeeded && execution->path
                      ? keep_format("; harness --resume=%s finishes the run",
                                    shell_quoted(execution->path))
                      : "");
    return EXIT_SIGNAL_BASE + execution->interrupt;
}
