#include "harness/run/rounds.h"

#include "harness/plan/schedule.h"
#include "harness/process/events.h"
#include "harness/results/writer.h"
#include "harness/run/progress.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

enum { MOST_ATTEMPTS = 20 };

struct cell_state {
    bool *done; /* by round; NULL unless the run is resumed */
    double spin_budget;
    bool warned;
};

struct rounds {
    struct session *session;
    const struct plan *plan;
    struct cell_state *cells;
    size_t *order;
    struct progress progress;
};

static bool skip_saved_trials(struct rounds *rounds, const struct run_record *saved,
                              struct error *error)
{
    const struct plan *plan = rounds->plan;
    for (size_t i = 0; i < saved->cell_count; i++) {
        const struct cell_record *cell = saved->cells[i];
        if (strcmp(cell->identity.part, plan->request.part ? plan->request.part : "") != 0)
            continue;
        if (cell->number >= plan->cell_count ||
            strcmp(identity_key(&cell->identity),
                   identity_key(&plan->cells[cell->number].identity)) != 0)
            return FAIL(error, "%s:%zu: this trial is not in the plan that the header gives",
                        saved->name, cell->trials[0]->line_number);
        struct cell_state *state = &rounds->cells[cell->number];
        state->done = KEEP(bool, plan->runs);
        for (size_t j = 0; j < cell->trial_count && cell->trials[j]->round < plan->runs; j++) {
            state->done[cell->trials[j]->round] = true;
            state->spin_budget = cell->trials[j]->spin_budget;
            rounds->progress.trials_done++;
            rounds->progress.estimated_left_ns -=
                (double)cell_estimated_ns(&plan->cells[cell->number]);
        }
    }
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
static bool run_and_save(struct rounds *rounds, size_t number, uint32_t round, struct error *error)
{
    struct session *session = rounds->session;
    const struct plan_cell *cell = &rounds->plan->cells[number];
    struct cell_state *state = &rounds->cells[number];
    struct trial_order order = {schedule_round_seed(rounds->plan, round), state->spin_budget};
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
        return journal_append(&session->journal, trial_line(place, &result), error);
    }
    return FAIL(error,
                "suspended and continued (SIGCONT) during %d trials in a row; nothing can be "
                "measured like that",
                MOST_ATTEMPTS);
}

static bool run_trial(struct rounds *rounds, size_t number, uint32_t round, struct error *error)
{
    struct scope scope = scope_begin();
    progress_show(&rounds->progress);
    bool ok = run_and_save(rounds, number, round, error);
    scope_end(scope);
    double estimated_ns = (double)cell_estimated_ns(&rounds->plan->cells[number]);
    rounds->progress.trials_done++;
    rounds->progress.estimated_done_ns += estimated_ns;
    rounds->progress.estimated_left_ns -= estimated_ns;
    return ok;
}

static struct rounds rounds_of(struct session *session, const struct plan *plan)
{
    struct rounds rounds = {
        .session = session,
        .plan = plan,
        .cells = KEEP(struct cell_state, plan->cell_count),
        .order = KEEP(size_t, plan->cell_count),
        .progress = {.trials = plan->cell_count * plan->runs,
                     .estimated_left_ns = (double)plan_round_ns(plan) * plan->runs,
                     .started_ns = lb_now_ns(),
                     .part = plan->request.part,
                     .end_ns = session->end_ns},
    };
    for (size_t i = 0; i < plan->cell_count; i++)
        rounds.cells[i].spin_budget = NAN;
    return rounds;
}

static bool run_round(struct rounds *rounds, uint32_t round, struct error *error)
{
    schedule_round(rounds->plan, round, rounds->order);
    bool ok = true;
    for (size_t i = 0; ok && !events_interrupt() && i < rounds->plan->cell_count; i++) {
        const bool *done = rounds->cells[rounds->order[i]].done;
        if (!done || !done[round])
            ok = run_trial(rounds, rounds->order[i], round, error);
    }
    return ok;
}

bool run_rounds(struct session *session, const struct plan *plan, const struct run_record *saved,
                struct error *error)
{
    struct rounds rounds = rounds_of(session, plan);
    bool ok = !saved || skip_saved_trials(&rounds, saved, error);
    for (uint32_t round = 0; ok && !events_interrupt() && round < plan->runs; round++)
        ok = run_round(&rounds, round, error);
    progress_clear();
    return ok;
}

bool run_rounds_until(struct session *session, struct plan *plan, int64_t until_ns,
                      struct error *error)
{
    struct rounds rounds = rounds_of(session, plan);
    /* Twice the estimate keeps the whole study within the limit on trials. */
    uint32_t most = 2 * plan->runs;
    bool ok = true;
    for (uint32_t done = 0; ok && done < plan->runs;) {
        ok = run_round(&rounds, done++, error);
        if (!ok || events_interrupt())
            break;
        int64_t now_ns = lb_now_ns();
        double round_ns = (double)(now_ns - rounds.progress.started_ns) / done;
        double more = fmax(0, round((double)(until_ns - now_ns) / round_ns));
        uint32_t fitting = (uint32_t)fmin(done + more, most);
        if (fitting != plan->runs && (fitting == done || done == plan->runs)) {
            plan->runs = fitting;
            ok = session_write_plan(session, plan, error);
        }
    }
    progress_clear();
    return ok;
}
