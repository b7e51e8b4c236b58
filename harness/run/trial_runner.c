#include "harness/run/trial_runner.h"

#include "harness/plan/schedule.h"
#include "harness/process/events.h"
#include "harness/results/writer.h"
#include "harness/run/progress.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

enum { MOST_ATTEMPTS = 20 };

struct trial_runner trial_runner_for(struct session *session, const struct plan *plan)
{
    struct trial_runner runner = {session, plan, KEEP(struct cell_state, plan->cell_count)};
    for (size_t i = 0; i < plan->cell_count; i++)
        runner.cells[i] = (struct cell_state){.spin_budget = NAN, .window_scale = 1};
    return runner;
}

bool trial_runner_adopt(struct trial_runner *runner, const struct run_record *saved,
                        const struct cell_record *cell, struct error *error)
{
    const struct plan *plan = runner->plan;
    if (cell->number >= plan->cell_count ||
        strcmp(identity_key(&cell->identity), identity_key(&plan->cells[cell->number].identity)) !=
            0)
        return FAIL(error, "%s:%zu: this trial is not in the plan that the header gives",
                    saved->name, cell->trials[0]->line_number);
    runner->cells[cell->number].spin_budget = cell->trials[cell->trial_count - 1]->spin_budget;
    return true;
}

static void warn_once(const struct plan_cell *cell, struct cell_state *state,
                      const struct trial_result *result)
{
    if (result->status == TRIAL_OK || state->warned)
        return;
    state->warned = true;
    progress_notice(keep_format("%s: %s: %s", cell_description(cell),
                                trial_status_names[result->status], result->message));
}

/* A window that was suspended has measured the pause, so that trial is run again. */
static bool run_and_save(struct trial_runner *runner, size_t number, uint32_t round,
                         struct error *error)
{
    struct session *session = runner->session;
    const struct plan_cell *cell = &runner->plan->cells[number];
    struct cell_state *state = &runner->cells[number];
    struct trial_order order = {schedule_round_seed(runner->plan, round), state->spin_budget,
                                state->window_scale, state->without_waits,
                                cell->measures_ceiling && (round & (round - 1)) == 0};
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        struct trial_place place = {&cell->identity, number, round,
                                    floor((double)(lb_now_ns() - session->origin_ns) / 1e6) / 1e3};
        struct trial_result result = trial_result_empty();
        events_forget_suspension();
        if (!cell->source->run(session_source_state(session, cell->source), cell, order, &result,
                               error))
            return FAIL_WITHIN(error, "%s", cell_description(cell));
        if (events_interrupt())
            return true;
        if (events_suspended())
            continue;
        state->spin_budget = result.spin_budget;
        warn_once(cell, state, &result);
        host_load_note(&session->load, &result);
        return journal_append(&session->journal, trial_line(place, &result), error);
    }
    return FAIL(error,
                "suspended and continued (SIGCONT) during %d trials in a row; nothing can be "
                "measured like that",
                MOST_ATTEMPTS);
}

bool run_trial(struct trial_runner *runner, size_t cell, uint32_t round, struct error *error)
{
    struct scope scope = scope_begin();
    bool ok = run_and_save(runner, cell, round, error);
    scope_end(scope);
    return ok;
}
