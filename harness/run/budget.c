#include "harness/run/budget.h"

#include "harness/analysis/needs.h"
#include "harness/plan/schedule.h"
#include "harness/process/events.h"
#include "harness/run/progress.h"
#include "harness/run/trial_runner.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <malloc.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

/* A look reads the whole run back, so looks are spaced by this share of the time so far. */
#define LOOK_SPACING 0.15
/* A group's claim on the time, beside one whose next verdict is within reach. */
#define PRECISION_WEIGHT 0.15
#define OUT_OF_REACH_WEIGHT 0.15

enum { ROUNDS_WITH_WAITS = 16 };

/* Cells that are compared with each other, and so run back to back. */
struct cell_group {
    struct trial_runner *runner;
    size_t *cells; /* those that still run come first */
    size_t cell_count;
    size_t running;
    uint32_t rounds;
    uint32_t look; /* the round after which it is next judged */
    enum need need;
    double share; /* of the time, by its plan's budget */
    double weight;
    double turn; /* the lowest runs next */
    double trial_ns;
};

struct budget {
    struct session *session;
    struct trial_runner *runners; /* by plan, as is the next */
    size_t *saved_trials;
    size_t plan_count;
    struct cell_group *groups;
    size_t group_count;
    size_t trials;
    size_t most_trials; /* that a result file can hold */
    int64_t last_ns;    /* when the budgets are spent */
    int64_t end_ns;     /* sooner, while every verdict is in */
    double turn;
};

static void add_groups(struct budget *budget, struct trial_runner *runner)
{
    const struct plan *plan = runner->plan;
    size_t first = budget->group_count;
    for (size_t i = 0; i < plan->cell_count; i++) {
        if (first + plan->cells[i].group >= budget->group_count)
            *APPEND(budget->groups, budget->group_count) =
                (struct cell_group){.runner = runner, .look = 1, .need = NEED_VERDICT, .weight = 1};
        struct cell_group *group = &budget->groups[first + plan->cells[i].group];
        *APPEND(group->cells, group->cell_count) = i;
        group->running++;
        group->trial_ns = fmax(group->trial_ns, (double)cell_estimated_ns(&plan->cells[i]));
    }
    for (size_t i = first; i < budget->group_count; i++)
        budget->groups[i].share = (double)plan->budget_ns / (double)(budget->group_count - first);
    budget->end_ns = budget->last_ns += plan->budget_ns;
    budget->most_trials = MIN(budget->most_trials, plan_most_trials(plan));
}

static bool windows_are_automatic(const struct request *request)
{
    return request->duration_ns == AUTOMATIC && request->warmup_ns == AUTOMATIC &&
           request->wait_window_ns == AUTOMATIC;
}

/* A window grows only as far as leaves the group time for its first look. */
static void choose_windows(struct cell_group *group, const struct cell_need *const *needs)
{
    const struct plan *plan = group->runner->plan;
    double scale = 0;
    double round_ns = 0;
    for (size_t i = 0; i < group->cell_count; i++) {
        scale = fmax(scale, needs[group->cells[i]] ? needs[group->cells[i]]->window_scale : 1);
        round_ns += (double)cell_estimated_ns(&plan->cells[group->cells[i]]);
    }
    scale = fmin(scale, fmax(1, group->share / round_ns / (2 * next_look(0))));
    for (size_t i = 0; windows_are_automatic(&plan->request) && i < group->cell_count; i++) {
        struct cell_state *state = &group->runner->cells[group->cells[i]];
        state->window_scale = scale;
        state->without_waits =
            group->rounds >= ROUNDS_WITH_WAITS && !plan->request.metric->needs_waits;
    }
}

/* `needs` is by the plan's cell, with NULL for one that has no trial yet. */
static void judge_group(struct cell_group *group, const struct cell_need *const *needs,
                        double time_left_ns)
{
    choose_windows(group, needs);
    group->look = next_look(group->rounds);
    if (group->rounds < next_look(0))
        return;
    double rounds_left = NAN;
    group->running = 0;
    group->need = NEED_NONE;
    for (size_t i = 0; i < group->cell_count; i++) {
        size_t cell = group->cells[i];
        if (!needs[cell] || needs[cell]->need == NEED_NONE)
            continue;
        group->need = MAX(group->need, needs[cell]->need);
        rounds_left = fmin(rounds_left, needs[cell]->rounds_left);
        group->cells[i] = group->cells[group->running];
        group->cells[group->running++] = cell;
    }
    bool out_of_reach = rounds_left * (double)group->running * group->trial_ns > time_left_ns;
    group->weight = group->need == NEED_PRECISION ? PRECISION_WEIGHT
                    : out_of_reach                ? OUT_OF_REACH_WEIGHT
                                                  : 1;
}

/* Also takes over where a resumed run left off. */
static bool judge_plan(struct budget *budget, size_t position, const struct run_record *run,
                       const struct cell_need *needs, size_t open_groups, struct error *error)
{
    struct trial_runner *runner = &budget->runners[position];
    const struct cell_need **by_cell = KEEP(const struct cell_need *, runner->plan->cell_count);
    uint32_t *rounds = KEEP(uint32_t, runner->plan->cell_count);
    budget->saved_trials[position] = 0;
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_record *cell = run->cells[i];
        if (strcmp(cell->identity.part, runner->plan->cells->identity.part) != 0)
            continue;
        if (!trial_runner_adopt(runner, run, cell, error))
            return false;
        by_cell[cell->number] = &needs[i];
        rounds[cell->number] = cell->trials[cell->trial_count - 1]->round + 1;
        budget->saved_trials[position] += cell->trial_count;
    }
    for (struct cell_group *group = budget->groups; group < budget->groups + budget->group_count;
         group++) {
        if (group->runner != runner)
            continue;
        for (size_t i = 0; i < group->cell_count; i++)
            group->rounds = MAX(group->rounds, rounds[group->cells[i]]);
        if (group->rounds >= group->look || group->running == 0)
            judge_group(group, by_cell,
                        2 * (double)(budget->end_ns - lb_now_ns()) / (double)MAX(open_groups, 1));
        group->turn = fmax(group->turn, budget->turn);
    }
    return true;
}

static size_t count_open(const struct budget *budget)
{
    size_t count = 0;
    for (size_t i = 0; i < budget->group_count; i++)
        count += budget->groups[i].need == NEED_VERDICT;
    return count;
}

static bool look(struct budget *budget, struct error *error)
{
    struct scope scope = scope_begin();
    const struct run_record *run = journal_read(&budget->session->journal, error);
    const struct cell_need *needs = run ? needs_of(analyse(run)) : NULL;
    size_t open_groups = count_open(budget);
    bool ok = run != NULL;
    budget->trials = run ? run->trial_count : 0;
    for (size_t i = 0; ok && i < budget->plan_count; i++)
        ok = judge_plan(budget, i, run, needs, open_groups, error);
    scope_end(scope);
    malloc_trim(0); /* or every later fork would pay for the analysis */

    int64_t origin_ns = budget->session->origin_ns;
    if (count_open(budget) > 0)
        budget->end_ns = budget->last_ns;
    else if (open_groups > 0)
        budget->end_ns =
            MIN(budget->end_ns, origin_ns + MOST_TIME_FOR_PRECISION * (lb_now_ns() - origin_ns));
    return ok;
}

/* Every group has its first round, and then two, before the time is shared out. */
static struct cell_group *next_group(const struct budget *budget)
{
    struct cell_group *next = NULL;
    double left_ns = (double)(budget->end_ns - lb_now_ns());
    for (struct cell_group *group = budget->groups; group < budget->groups + budget->group_count;
         group++) {
        bool fits = group->rounds < group->runner->plan->request.fewest_rounds ||
                    (double)group->running * group->trial_ns < left_ns;
        if (group->running == 0 || group->rounds >= group->look || !fits ||
            budget->trials + group->running > budget->most_trials)
            continue;
        if (!next || (MIN(group->rounds, 2) == MIN(next->rounds, 2) ? group->turn < next->turn
                                                                    : group->rounds < next->rounds))
            next = group;
    }
    return next;
}

static bool run_group(struct budget *budget, struct cell_group *group, struct error *error)
{
    host_load_await_quiet(&budget->session->load, budget->session->topology,
                          budget->end_ns - (int64_t)((double)group->running * group->trial_ns));
    schedule_cells(group->runner->plan, group->rounds, group->cells, group->running);
    int64_t started_ns = lb_now_ns();
    for (size_t i = 0; i < group->running && !events_interrupt(); i++) {
        progress_show((double)(budget->end_ns - lb_now_ns()), "%zu of %zu settings open, at most",
                      count_open(budget), budget->group_count);
        if (!run_trial(group->runner, group->cells[i], group->rounds, error))
            return false;
    }
    double taken_ns = (double)(lb_now_ns() - started_ns);
    group->trial_ns = taken_ns / (double)group->running;
    group->rounds++;
    budget->turn = group->turn;
    group->turn += taken_ns / (group->share * group->weight);
    budget->saved_trials[group->runner - budget->runners] += group->running;
    budget->trials += group->running;
    return true;
}

static bool any_awaits_look(const struct budget *budget)
{
    for (size_t i = 0; i < budget->group_count; i++)
        if (budget->groups[i].rounds >= budget->groups[i].look)
            return true;
    return false;
}

static bool spend(struct budget *budget, struct error *error)
{
    bool ok = look(budget, error);
    for (int64_t looked_ns = lb_now_ns(); ok && !events_interrupt();) {
        struct cell_group *group = next_group(budget);
        int64_t now_ns = lb_now_ns();
        bool due = (double)(now_ns - looked_ns) >
                       LOOK_SPACING * (double)(now_ns - budget->session->origin_ns) &&
                   group && group->rounds > 0;
        if ((due || !group) && now_ns < budget->last_ns && any_awaits_look(budget)) {
            ok = look(budget, error);
            looked_ns = lb_now_ns();
        } else if (group) {
            ok = run_group(budget, group, error);
        } else {
            break;
        }
    }
    return ok;
}

static bool write_finished_plans(const struct budget *budget, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < budget->plan_count; i++) {
        struct plan_record record = plan_record_of(budget->runners[i].plan);
        record.unfinished = false;
        record.trials = budget->saved_trials[i];
        record.runs = 0;
        for (size_t j = 0; j < budget->group_count; j++)
            if (budget->groups[j].runner == &budget->runners[i])
                record.runs = MAX(record.runs, budget->groups[j].rounds);
        ok = session_write_plan(budget->session, record, error);
    }
    return ok;
}

bool run_within_budget(struct session *session, const struct plan *plans, size_t plan_count,
                       struct error *error)
{
    struct budget budget = {
        .session = session,
        .runners = KEEP(struct trial_runner, plan_count),
        .saved_trials = KEEP(size_t, plan_count),
        .most_trials = MAX_TRIALS,
        .last_ns = session->origin_ns,
    };
    for (const struct plan *plan = plans; plan < plans + plan_count; plan++) {
        if (plan->budget_ns == 0)
            continue;
        budget.runners[budget.plan_count] = trial_runner_for(session, plan);
        add_groups(&budget, &budget.runners[budget.plan_count++]);
    }
    bool ok = budget.plan_count == 0 || spend(&budget, error);
    progress_clear();
    return ok && (events_interrupt() || write_finished_plans(&budget, error));
}
