#include "harness/run/execution.h"

#include "harness/run/rounds.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"

static bool run_session(struct execution *execution, struct journal *journal,
                        session_script *script, void *state, struct error *error)
{
    struct session session;
    if (!session_begin(&session, execution->topology, journal, error))
        return false;
    session.command_line = execution->command_line;
    bool ok = script(&session, state, error);
    execution->interrupt = session_end(&session);
    /* The first failure is the one to report. */
    struct error later;
    execution->run = journal_read(journal, ok ? error : &later);
    ok = ok && execution->run;
    return journal_close(journal, ok ? error : &later) && ok;
}

bool execute_script(struct execution *execution, session_script *script, void *state,
                    struct error *error)
{
    struct journal journal;
    return journal_create(&journal, execution->path, execution->overwrite, error) &&
           run_session(execution, &journal, script, state, error);
}

static bool run_one_plan(struct session *session, void *plan, struct error *error)
{
    return session_write_header(session, plan, 1, NULL, error) &&
           run_rounds(session, plan, NULL, error);
}

bool execute_plan(struct execution *execution, struct plan *plan, struct error *error)
{
    return execute_script(execution, run_one_plan, plan, error);
}

struct resumption {
    const struct run_record *saved;
    struct plan *plans;
    size_t plan_count;
};

static bool run_missing_trials(struct session *session, void *state, struct error *error)
{
    const struct resumption *rest = state;
    for (size_t i = 0; i < rest->plan_count; i++)
        session_note_servers(session, &rest->plans[i]);
    if (!session_adopt(session, rest->saved, error))
        return FAIL_WITHIN(error, "cannot resume %s", rest->saved->name);
    bool ok = journal_mend_end(session->journal, rest->saved, error);
    for (size_t i = 0; ok && i < rest->plan_count; i++)
        ok = run_rounds(session, &rest->plans[i], rest->saved, error);
    return ok;
}

static bool remake_plan(struct execution *execution, struct plan *plan, const json_t *record,
                        const struct words *given, struct error *error)
{
    struct words arguments = get_words(record, "arguments");
    for (size_t i = 0; i < given->count; i++)
        if (!words_contain(&arguments, given->items[i]))
            return FAIL(error,
                        "it was not run with %s; leave that out, since the file has its plan",
                        given->items[i]);
    struct request request = request_empty();
    request.part = get_text(record, "part", NULL);
    if (!request_replay(&request, &arguments, error))
        return false;
    if (!execution->topology)
        execution->topology = topology_load(request.cpus, error);
    return execution->topology && plan_make(plan, &request, execution->topology, error);
}

bool execute_rest(struct execution *execution, const struct words *arguments, struct error *error)
{
    struct journal journal;
    if (!journal_reopen(&journal, execution->path, error))
        return false;
    struct resumption rest = {.saved = journal_read(&journal, error)};
    if (!rest.saved)
        return false;
    const char *part = NULL;
    const json_t *record = NULL;
    json_object_foreach (rest.saved->plans, part, record)
        if (!remake_plan(execution, APPEND(rest.plans, rest.plan_count), record, arguments, error))
            return FAIL_WITHIN(error, "cannot resume %s", execution->path);
    bool ok = run_session(execution, &journal, run_missing_trials, &rest, error);
    if (!ok && execution->run && execution->run->trial_count == rest.saved->trial_count)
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
    if (succeeded)
        error_set(error, "interrupted by %s%s", signal_name(execution->interrupt),
                  execution->path ? keep_format("; harness --resume=%s finishes the run",
                                                shell_quoted(execution->path))
                                  : "");
    return EXIT_SIGNAL_BASE + execution->interrupt;
}
