#include "harness/run/rounds.h"

#include "harness/plan/schedule.h"
#include "harness/run/progress.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/spin_budget.h"

#include <math.h>
#include <string.h>

enum { MOST_ATTEMPTS = 20 };

struct cell_state {
    bool *done; /* by round; NULL unless the run is resumed */
    int32_t spin_budget;
    bool warned;
};

struct rounds {
    struct session *session;
    const struct plan *plan;
    struct cell_state *cells;
    size_t *order;
    struct progress progress;
};

static int32_t usable_spin_budget(double recorded)
{
    return (int32_t)fmin(fmax(recorded, SPIN_BUDGET_MIN), SPIN_BUDGET_MAX);
}

static bool skip_saved_trials(struct rounds *rounds, const struct run_record *saved,
                              struct error *error)
{
    const struct plan *plan = rounds->plan;
    for (size_t i = 0; i < saved->cell_count; i++) {
        const struct cell_record *cell = saved->cells[i];
        if (strcmp(cell->part, plan->request.part ? plan->request.part : "") != 0)
            continue;
        if (cell->number >= plan->cell_count ||
            strcmp(json_as_text(cell->identity),
                   json_as_text(plan->cells[cell->number].identity)) != 0)
            return FAIL(error, "%s:%zu: this trial is not in the plan that the header gives",
                        saved->name, cell->trials[0]->line_number);
        struct cell_state *state = &rounds->cells[cell->number];
        state->done = KEEP(bool, plan->runs);
        for (size_t j = 0; j < cell->trial_count && cell->trials[j]->round < plan->runs; j++) {
            state->done[cell->trials[j]->round] = true;
            state->spin_budget = usable_spin_budget(cell->trials[j]->spin_budget);
            rounds->progress.trials_done++;
            rounds->progress.estimated_left_ns -=
                (double)cell_estimated_ns(&plan->cells[cell->number]);
        }
    }
    return true;
}

static void warn_once(const struct plan_cell *cell, struct cell_state *state, const json_t *record)
{
    const char *message = get_text(record, "message", NULL);
    if (!message || state->warned)
        return;
    state->warned = true;
    progress_clear();
    fprintf(stderr, "harness: %s: %s: %s\n", cell_description(cell), get_text(record, "status", ""),
            message);
}

/* Returns the record, or NULL if the host could not run the trial. */
static json_t *attempt(struct rounds *rounds, size_t number, uint32_t round, struct error *error)
{
    struct session *session = rounds->session;
    const struct plan_cell *cell = &rounds->plan->cells[number];
    struct trial_spec spec = cell->spec;
    spec.seed = schedule_round_seed(rounds->plan, round);
    spec.spin_budget = rounds->cells[number].spin_budget;
    spec.busy_steps_per_ns = session->busy_steps_per_ns;
    spec.count_hardware = !get_text(session->context, "hardware_counters_unavailable", NULL);
    json_t *record = json_copy(cell->identity);
    put_number(record, "cell", (double)number);
    put_number(record, "round", round);
    put_number(record, "started_s", floor((double)(lb_now_ns() - session->origin_ns) / 1e6) / 1e3);
    session->stage.events.continued = false;
    if (trial_run(&session->stage, &spec, record, error))
        return record;
    json_decref(record);
    error_prefix(error, "%s", cell_description(cell));
    return NULL;
}

static bool run_and_save(struct rounds *rounds, size_t number, uint32_t round, struct error *error)
{
    const struct events *events = &rounds->session->stage.events;
    const struct plan_cell *cell = &rounds->plan->cells[number];
    progress_show(&rounds->progress);
    json_t *record = NULL;
    /* A window that was suspended has measured the pause, so that trial is run again. */
    int attempts = 0;
    do {
        json_decref(record);
        if (++attempts > MOST_ATTEMPTS)
            return FAIL(error,
                        "suspended and continued (SIGCONT) during %d trials in a row; "
                        "nothing can be measured like that",
                        MOST_ATTEMPTS);
        record = attempt(rounds, number, round, error);
    } while (record && events->continued && !events->interrupt);
    bool ok = record != NULL;
    if (ok && !events->interrupt) {
        rounds->cells[number].spin_budget = usable_spin_budget(get_number(record, "spin_budget"));
        warn_once(cell, &rounds->cells[number], record);
        ok = journal_append(rounds->session->journal, record, error);
    }
    json_decref(record);
    rounds->progress.trials_done++;
    rounds->progress.estimated_done_ns += (double)cell_estimated_ns(cell);
    rounds->progress.estimated_left_ns -= (double)cell_estimated_ns(cell);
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
        rounds.cells[i].spin_budget = SPIN_BUDGET_INITIAL;
    return rounds;
}

static bool interrupted(const struct rounds *rounds)
{
    return rounds->session->stage.events.interrupt != 0;
}

static bool run_round(struct rounds *rounds, uint32_t round, struct error *error)
{
    schedule_round(rounds->plan, round, rounds->order);
    bool ok = true;
    for (size_t i = 0; ok && !interrupted(rounds) && i < rounds->plan->cell_count; i++) {
        const bool *done = rounds->cells[rounds->order[i]].done;
        if (!done || !done[round])
            ok = run_and_save(rounds, rounds->order[i], round, error);
    }
    return ok;
}

bool run_rounds(struct session *session, const struct plan *plan, const struct run_record *saved,
                struct error *error)
{
    struct rounds rounds = rounds_of(session, plan);
    bool ok = !saved || skip_saved_trials(&rounds, saved, error);
    for (uint32_t round = 0; ok && !interrupted(&rounds) && round < plan->runs; round++)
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
        if (!ok || interrupted(&rounds))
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
