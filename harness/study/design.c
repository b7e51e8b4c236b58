#include "harness/study/design.h"

#include "harness/catalog/params.h"
#include "harness/plan/source.h"
#include "harness/plan/worker_counts.h"
#include "harness/study/confirmation.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

/* Windows shrink until this many rounds fit, but not below the smallest scale. */
enum { WANTED_ROUNDS = 6, FEWEST_ROUNDS = 2 };
#define SMALLEST_SCALE 0.08
#define SMALLEST_OPTIONAL_SCALE 0.25
#define CONFIRMATION_SHARE 0.22
#define LEAST_BUDGET_TO_CONFIRM_NS (45 * NS_PER_S)
#define LONGEST_CONFIRMATION_NS (100 * NS_PER_S)

/* The fewest CPUs that any table was published for. Below that, its counts would only be a crowd.
 */
enum { PUBLISHED_CPUS = 8 };

#define REPORT_SHARE 0.08
#define LONGEST_REPORT_NS (2 * NS_PER_S)

static bool is_budget(const char *argument)
{
    return strstr(argument, "--budget=") == argument;
}

/* A part's counts on this host. One worker never waits, so it cannot bear on a question about
 * waiting. */
static struct words with_workers_of_host(const struct words *arguments,
                                         const struct study_part *part,
                                         const struct topology *topology)
{
    struct request whole = request_empty(NULL);
    struct words kept = {0};
    struct error said_later;
    if (!request_replay(&whole, arguments, &said_later) || whole.workers.count == 0)
        return *arguments;
    for (size_t i = 0; i < arguments->count; i++)
        if (strstr(arguments->items[i], "--workers=") != arguments->items[i])
            words_add(&kept, arguments->items[i]);
    if (topology->usable_count >= PUBLISHED_CPUS)
        words_add_all(&whole.workers, &part->published_workers);
    struct words counts = worker_counts(&whole.workers, topology);
    for (size_t i = 0; i < counts.count; i++) {
        uint32_t workers = 0;
        bool is_valid =
            parse_workers(counts.items[i], topology->usable_count, &workers, &said_later);
        /* A multiple that is valid for one CPU has only outgrown the limit. */
        if (!is_valid && parse_workers(counts.items[i], 1, &workers, &said_later))
            words_add(&kept, keep_format("--workers=%d", MAX_WORKERS));
        else if (!is_valid || workers > 1 || !part->switches[PART_CONTENDED])
            words_add(&kept, keep_format("--workers=%s", counts.items[i]));
    }
    return kept;
}

static bool takes_override(const struct request *request, const char *argument)
{
    struct error for_another_part;
    const char *subject = argument_subject(argument);
    const struct lb_param *condition = param_find(condition_params, subject);
    for (const struct source *const *source = request->sources; condition && *source; source++)
        if ((*source)->workload && request_uses(request, *source))
            return (*source)->conditions & CONDITION_BIT(condition - condition_params);
    return strstr(argument, "--set=") == argument
               ? request_knows(request, subject)
               : request_takes(request, argument, &for_another_part);
}

/* What the command line sets replaces what the part says of the same thing. */
static bool request_of_part(struct study_design *design, const struct study_part *part,
                            struct request *request, struct error *error)
{
    *request = request_empty(design->overrides->sources);
    if (!request_replay(request, &part->arguments, error))
        return false;
    struct words overrides = {0};
    struct words subjects = {0};
    for (size_t i = 0; i < design->overrides->arguments.count; i++) {
        const char *argument = design->overrides->arguments.items[i];
        if (!takes_override(request, argument))
            continue;
        words_add_once(&design->taken, argument);
        words_add(&subjects, argument_subject(argument));
        if (!is_budget(argument))
            words_add(&overrides, argument);
    }
    struct words arguments = {0};
    for (size_t i = 0; i < part->arguments.count; i++)
        if (!words_contain(&subjects, argument_subject(part->arguments.items[i])))
            words_add(&arguments, part->arguments.items[i]);
    arguments = with_workers_of_host(&arguments, part, design->topology);
    *request = request_empty(design->overrides->sources);
    request->part = part->name;
    uint64_t seed = (design->seed + (uint64_t)(part - design->study->parts)) & INT64_MAX;
    return request_replay(request, &arguments, error) &&
           request_replay(request, &overrides, error) &&
           request_set(request, "seed", keep_format("%" PRIu64, seed), error);
}

static bool applies(const struct study_design *design, const struct study_part *part)
{
    return (!part->with || request_option(design->overrides, part->with)) &&
           !(part->without && request_option(design->overrides, part->without));
}

static struct error lack_of_options(const struct study *study)
{
    struct words options = {0};
    for (size_t i = 0; i < study->part_count; i++)
        if (study->parts[i].with)
            words_add_once(&options, keep_format("--%s", study->parts[i].with));
    struct error lack;
    error_set(&lack, "it needs %s",
              options.count ? words_in_prose(&options, "or") : "fewer options");
    return lack;
}

static struct part_record part_record_of(const struct study_part *part, const char *unanswered)
{
    return (struct part_record){
        .name = part->name,
        .question = part->question,
        .unanswered = unanswered ? keep_text(unanswered) : NULL,
        .interaction = part->switches[PART_INTERACTION],
        .ranking = part->switches[PART_RANKING],
        .challenge = part->switches[PART_CHALLENGE],
        .supporting = part->switches[PART_SUPPORTING],
    };
}

static double windows_ns(const struct plan *plan)
{
    double total_ns = 0;
    for (size_t i = 0; i < plan->cell_count; i++)
        total_ns += (double)cell_phases_ns(&plan->cells[i]);
    return total_ns;
}

/* The part is given its share of the time that all the parts would have. */
static bool is_affordable(const struct study_design *design, const struct study_part *part,
                          const struct plan *plan, struct error *error)
{
    double total_share = 0;
    for (size_t i = 0; i < design->study->part_count; i++)
        total_share +=
            applies(design, &design->study->parts[i]) ? design->study->parts[i].share : 0;
    double round_ns =
        (double)plan_round_ns(plan) - (1 - SMALLEST_OPTIONAL_SCALE) * windows_ns(plan);
    double needed_ns = WANTED_ROUNDS * round_ns * total_share / part->share;
    return !part->switches[PART_OPTIONAL] || needed_ns <= (double)design->sweep_ns ||
           FAIL(error, "it needs a --budget of about %.0fmin",
                ceil((needed_ns + LONGEST_REPORT_NS +
                      fmin(needed_ns * CONFIRMATION_SHARE / (1 - CONFIRMATION_SHARE),
                           LONGEST_CONFIRMATION_NS)) /
                     60e9));
}

static bool plan_parts(struct study_design *design, struct error *error)
{
    const struct study *study = design->study;
    design->plans = KEEP(struct plan, study->part_count);
    design->shares = KEEP(double, study->part_count);
    double total_share = 0;
    struct error cause;
    struct error first_cause = {{0}};
    for (const struct study_part *part = study->parts; part < study->parts + study->part_count;
         part++) {
        if (!applies(design, part))
            continue;
        struct request request;
        bool requested = request_of_part(design, part, &request, &cause);
        /* What the user has installed is no fault of the study's file. */
        bool lacking = requested && !request_is_installed(&request, &cause);
        bool planned =
            requested && !lacking &&
            plan_make(&design->plans[design->plan_count], &request, design->topology, &cause) &&
            is_affordable(design, part, &design->plans[design->plan_count], &cause);
        if (!planned && !lacking && !part->switches[PART_OPTIONAL])
            return FAIL(error, "%s:%zu: [%s]: %s", study->source, part->line_number, part->name,
                        cause.message);
        *APPEND(design->record.parts, design->record.part_count) =
            part_record_of(part, planned ? NULL : cause.message);
        if (!planned && !*first_cause.message)
            first_cause = cause;
        if (planned && !part->switches[PART_OPTIONAL])
            design->wanted_ns =
                fmax(design->wanted_ns,
                     WANTED_ROUNDS * (double)plan_round_ns(&design->plans[design->plan_count]) /
                         part->share);
        if (planned)
            total_share += design->shares[design->plan_count++] = part->share;
    }
    for (size_t i = 0; i < design->plan_count; i++)
        design->shares[i] /= total_share;
    design->wanted_ns *= total_share;
    design->impossible = design->plan_count == 0;
    if (design->record.part_count == 0)
        first_cause = lack_of_options(study);
    return !design->impossible || FAIL(error, "%s: %s", study->source, first_cause.message);
}

/* A window that the study sets itself is left alone. */
static bool shorten_windows(struct study_design *design, struct plan *plan, double allowed_ns,
                            struct error *error)
{
    double overhead_ns = (double)plan_round_ns(plan) - windows_ns(plan);
    double scale = (allowed_ns / WANTED_ROUNDS - overhead_ns) / windows_ns(plan);
    struct request request = plan->request;
    if (scale >= 1 || request.duration_ns != AUTOMATIC)
        return true;
    const char *text = keep_format("%.2g", fmax(scale, SMALLEST_SCALE) * request.window_scale);
    words_add(&design->record.limits, keep_format("To fit the budget, the windows of part '%s' "
                                                  "were cut to %s of their usual length.",
                                                  request.part, text));
    return request_set(&request, "window-scale", text, error) &&
           plan_make(plan, &request, design->topology, error);
}

static bool fit_to_budget(struct study_design *design, struct error *error)
{
    double shortfall = 0;
    for (size_t i = 0; i < design->plan_count; i++) {
        struct plan *plan = &design->plans[i];
        double allowed_ns = (double)design->sweep_ns * design->shares[i];
        if (!shorten_windows(design, plan, allowed_ns, error))
            return false;
        double rounds = allowed_ns / (double)plan_round_ns(plan);
        plan->runs = (uint32_t)fmin(
            fmax(round(rounds), FEWEST_ROUNDS),
            floor(MAX_TRIALS * design->shares[i] / 2 / (double)plan->cell_count) + 1);
        plan->budget_ns = (int64_t)allowed_ns / NS_PER_MS * NS_PER_MS;
        shortfall += design->shares[i] * fmax(FEWEST_ROUNDS / rounds, 1e-9);
    }
    return shortfall <= 1 ||
           FAIL(error, "%s needs a --budget of at least %.0fs on this host", design->study->source,
                ceil((double)design->budget_ns * shortfall * 1.05 / 1e9));
}

static struct study_record study_record_of(const struct study_design *design)
{
    const struct study *study = design->study;
    struct words command = words_of((const char *const[]){"harness", "study", NULL});
    words_add(&command, shell_quoted(study->source));
    words_add(&command, keep_format("--budget=%s", format_exact_time(design->budget_ns)));
    for (size_t i = 0; i < design->overrides->arguments.count; i++)
        if (!is_budget(design->overrides->arguments.items[i]))
            words_add(&command, shell_quoted(design->overrides->arguments.items[i]));
    if (design->overrides->seed == AUTOMATIC)
        words_add(&command, keep_format("--seed=%" PRIu64, design->seed));
    struct study_record record = {.name = study->name,
                                  .title = study->title,
                                  .question = study->question,
                                  .command = words_join(&command, " "),
                                  .published = study->published};
    words_add_all(&record.limits, &study->limits);
    return record;
}

static bool plan_within(struct study_design *design, int64_t whole_ns, struct error *error)
{
    design->budget_ns = whole_ns;
    design->plan_count = 0;
    design->wanted_ns = 0;
    double budget_ns = (double)design->budget_ns;
    if (design->budget_ns >= LEAST_BUDGET_TO_CONFIRM_NS)
        design->confirm_ns =
            MIN(MAX((int64_t)(budget_ns * CONFIRMATION_SHARE), SHORTEST_CONFIRMATION_NS),
                LONGEST_CONFIRMATION_NS);

    design->sweep_ns = design->budget_ns - design->confirm_ns -
                       MIN((int64_t)(budget_ns * REPORT_SHARE), LONGEST_REPORT_NS);
    design->record = study_record_of(design);
    return plan_parts(design, error);
}

/* A larger budget may let an optional part in, which takes its share of it. */
bool design_study(struct study_design *design, struct error *error)
{
    enum { MINUTE_S = 60 };
    bool is_default = design->overrides->budget_ns == AUTOMATIC;
    design->seed = request_seed(design->overrides);
    bool ok = plan_within(
        design, is_default ? design->study->default_budget_ns : design->overrides->budget_ns,
        error);
    while (ok && is_default && design->wanted_ns > (double)design->sweep_ns &&
           design->budget_ns < LONGEST_BUDGET_NS) {
        double minutes = ceil(((double)(design->budget_ns - design->sweep_ns) + design->wanted_ns) /
                              1e9 / MINUTE_S);
        ok = plan_within(design, (int64_t)fmin(minutes * MINUTE_S * 1e9, LONGEST_BUDGET_NS), error);
    }
    return ok && fit_to_budget(design, error);
}
