#include "harness/run/rounds.h"

#include "harness/plan/schedule.h"
#include "harness/process/events.h"
#include "harness/run/progress.h"
#include "harness/run/trial_runner.h"
#include "harness/support/memory.h"

#include <string.h>

struct rounds {
    struct trial_runner runner;
    bool *done; /* by round, and within that by cell */
    size_t trials_done;
    double estimated_done_ns; /* of the trials run since started_ns */
    double estimated_left_ns;
    int64_t started_ns;
};

static bool skip_saved_trials(struct rounds *rounds, const struct run_record *saved,
                              struct error *error)
{
    const struct plan *plan = rounds->runner.plan;
    for (size_t i = 0; i < saved->cell_count; i++) {
        const struct cell_record *cell = saved->cells[i];
        if (strcmp(cell->identity.part, plan->cells->identity.part) != 0)
            continue;
        if (!trial_runner_adopt(&rounds->runner, saved, cell, error))
            return false;
        for (size_t j = 0; j < cell->trial_count && cell->trials[j]->round < plan->runs; j++) {
            rounds->done[cell->trials[j]->round * plan->cell_count + cell->number] = true;
            rounds->trials_done++;
            rounds->estimated_left_ns -= (double)cell_estimated_ns(&plan->cells[cell->number]);
        }
    }
    return true;
}

static bool run_and_count(struct rounds *rounds, size_t cell, uint32_t round, struct error *error)
{
    const struct plan *plan = rounds->runner.plan;
    double pace = rounds->estimated_done_ns > 0
                      ? (double)(lb_now_ns() - rounds->started_ns) / rounds->estimated_done_ns
                      : 1;
    progress_show(rounds->estimated_left_ns * pace, "trial %zu of %zu, about",
                  ++rounds->trials_done, plan->cell_count * plan->runs);
    rounds->estimated_done_ns += (double)cell_estimated_ns(&plan->cells[cell]);
    rounds->estimated_left_ns -= (double)cell_estimated_ns(&plan->cells[cell]);
    return run_trial(&rounds->runner, cell, round, error);
}

bool run_rounds(struct session *session, const struct plan *plan, const struct run_record *saved,
                struct error *error)
{
    struct rounds rounds = {
        .runner = trial_runner_for(session, plan),
        .done = saved ? KEEP(bool, plan->cell_count * plan->runs) : NULL,
        .estimated_left_ns = (double)plan_round_ns(plan) * plan->runs,
        .started_ns = lb_now_ns(),
    };
    size_t *order = KEEP(size_t, plan->cell_count);
    bool ok = !saved || skip_saved_trials(&rounds, saved, error);
    for (uint32_t round = 0; ok && !events_interrupt() && round < plan->runs; round++) {
        schedule_round(plan, round, order);
        for (size_t i = 0; ok && !events_interrupt() && i < plan->cell_count; i++) {
            if (i == 0 || plan->cells[order[i]].group != plan->cells[order[i - 1]].group)
                host_load_await_quiet(&session->load, session->topology, INT64_MAX);
            if (!saved || !rounds.done[round * plan->cell_count + order[i]])
                ok = run_and_count(&rounds, order[i], round, error);
        }
    }
    progress_clear();
    return ok;
}
