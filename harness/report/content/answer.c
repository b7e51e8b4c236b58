#include "harness/report/content/answer.h"

#include "harness/analysis/challenge.h"
#include "harness/analysis/interaction.h"
#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { MOST_NAMED = 3 };
/* So near the ceiling, the question of a better lock is closed. */
#define NEAR_CEILING 0.87

void answer_add(struct answer *answer, enum importance importance, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *APPEND(answer->sentences, answer->count) =
        (struct sentence){importance, keep_vformat(format, arguments)};
    va_end(arguments);
}

static void add_failures(struct answer *answer, const struct analysis *analysis,
                         enum trial_status status, enum importance importance,
                         const char *what_happened)
{
    struct words arms = {0};
    size_t trials = 0;
    for (const struct cell_summary *cell = analysis->cells;
         cell < analysis->cells + analysis->run->cell_count; cell++) {
        trials += cell->status_counts[status];
        if (cell->status_counts[status] > 0)
            words_add_once(&arms,
                           compares_locks(cell->record)
                               ? cell->record->identity.primitive
                               : keep_format("%s with %s", cell->lock_label, cell->arm_label));
    }
    if (trials > 0)
        answer_add(answer, importance, "%s of %s %s", counted(trials, "trial"),
                   some_in_prose(arms, MOST_NAMED), what_happened);
}

static void add_challenge(struct answer *answer, const struct parts *parts)
{
    struct challenge challenge = {0};
    const char *reference = NULL;
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        if (part->challenge && part->analysis.group_count > 0) {
            challenge_add(&challenge, &part->analysis);
            reference = part->analysis.groups->cells[0]->arm_label;
        }
    }
    for (size_t i = 0; i < challenge.count; i++)
        answer->caveats |= challenge.rows[i].caveats;
    if (challenge.count > 0)
        answer_add(answer, ESSENTIAL,
                   "%s stays above %g times every rival in %zu of %s, and falls below that in %zu; "
                   "%zu are open. On average it is %s times as good as %s.",
                   challenge.rows->challenger->arm_label, CHALLENGE_FLOOR,
                   challenge.outcomes[FLOOR_HOLDS], counted(challenge.count, "setting"),
                   challenge.outcomes[FLOOR_FAILS], challenge.outcomes[FLOOR_OPEN],
                   short_estimate(&challenge.gain), reference);
}

/* Rounded up, as one would type it. */
static const char *budget_text(double seconds)
{
    if (seconds > 90)
        return keep_format("%.0fmin", ceil(seconds / 60));
    return keep_format("%.0fs", seconds > 20 ? 5 * ceil(seconds / 5) : ceil(seconds));
}

/* Giving each the median's time settles half of them. */
static const char *time_to_settle(const struct run_record *run, double *seconds, size_t count,
                                  size_t open)
{
    if (count == 0)
        return "";
    double median_s = gsl_stats_median(seconds, 1, count);
    double total_s = 0;
    for (size_t i = 0; i < count; i++)
        total_s += count > 2 ? fmin(seconds[i], median_s) : seconds[i];
    return keep_format(" About --budget=%s would settle %s.",
                       budget_text(run_seconds(run) + total_s),
                       open == 1                     ? "it"
                       : count == open && count == 2 ? "both"
                                                     : "half of them");
}

static void add_open(struct answer *answer, const struct analysis *analysis, bool only_one)
{
    const struct run_record *run = analysis->run;
    double *seconds = KEEP(double, analysis->comparison_count);
    size_t total = 0;
    size_t open = 0;
    size_t bounded = 0;
    size_t forecasts = 0;
    double bound = 1.001;
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        if (row->regime || !bears_on_answer(run, row->contender->record->identity.part) ||
            !row->baseline->ranked || !row->contender->ranked)
            continue;
        total++;
        if (row->verdict != VERDICT_INCONCLUSIVE)
            continue;
        open++;
        if (isnan(row->ratio.low) ||
            (verdict_is_withheld(row) && !has_caveat(row->caveats, "collapse")))
            continue;
        bounded++;
        answer->caveats |= row->caveats;
        bound = fmax(bound, fmax(row->ratio.high, 1 / row->ratio.low));
        if (isfinite(row->rounds_needed))
            seconds[forecasts++] = fmax(row->rounds_needed - (double)row->ratio.count, 1) *
                                   (row->baseline->trial_seconds + row->contender->trial_seconds);
    }
    if (bounded == 0 && open > 0 && !only_one)
        answer_add(answer, IMPORTANT, "Still open, with no bound: %zu of %s.", open,
                   counted(total, "comparison"));
    if (bounded == 0)
        return;
    const char *gap = keep_format("more than %s %s", lead_phrase(bound, run->metric),
                                  verdict_word(VERDICT_FASTER, run->metric));
    const char *where =
        has_caveat(answer->caveats, "collapse") ? " in the rounds that both completed" : "";
    const char *time = time_to_settle(run, seconds, forecasts, open);
    if (only_one)
        answer_add(answer, ESSENTIAL, "Neither is %s%s.%s", gap, where, time);
    else
        answer_add(answer, IMPORTANT, "Still open: %zu of %s; %s neither side is %s%s.%s", open,
                   counted(total, "comparison"),
                   bounded < open ? keep_format("in %zu of those", bounded) : "there,", gap, where,
                   time);
}

static void add_ceiling(struct answer *answer, const struct questions *questions)
{
    const struct cell_summary *near =
        NULL; /* the furthest from its ceiling, of those that are near */
    size_t near_count = 0;
    size_t count = 0;
    double lowest = INFINITY;
    double highest = 0;
    for (const struct question *question = questions->items;
         question < questions->items + questions->count; question++) {
        for (size_t i = 0; i < question->analysis.group_count; i++) {
            const struct cell_summary *best = question->ranking.leaders[i].best;
            double share = best && is_throughput(best->run->metric) && compares_locks(best->record)
                               ? ceiling_share(best)
                               : NAN;
            if (isnan(share))
                continue;
            count++;
            lowest = fmin(lowest, share);
            highest = fmax(highest, share);
            near_count += share >= NEAR_CEILING;
            near = share >= NEAR_CEILING && !(near && ceiling_share(near) < share) ? best : near;
        }
    }
    if (near)
        answer_add(answer, count == near_count ? IMPORTANT : USEFUL,
                   "No lock can gain more than %.0f%% %s: %s.",
                   fmax(1, ceil(100 / ceiling_share(near) - 100)),
                   near_count == 1 ? keep_format("on %s", place_of(near))
                                   : keep_format("in %zu of the settings, such as %s", near_count,
                                                 place_of(near)),
                   near->ceiling_is_serial ? "the work inside the lock sets the pace"
                                           : "there is hardly any contention");
    else if (count > 0)
        answer_add(
            answer, OPTIONAL,
            "The best reaches %s of the ceiling, which is the same work with nothing shared.",
            highest - lowest < 0.01 ? keep_format("%.0f%%", 100 * highest)
                                    : keep_format("%.0f%% to %.0f%%", 100 * lowest, 100 * highest));
}

/* Returns false if the command took no lock that was replaced, which is then the whole answer. */
static bool describe_replacement(const struct analysis *analysis, const char **sentence)
{
    const struct cell_summary *most = NULL;
    for (const struct cell_summary *cell = analysis->cells;
         cell < analysis->cells + analysis->run->cell_count; cell++)
        if (!isnan(cell->native_acquisitions) &&
            (!most || cell->replaced_acquisitions > most->replaced_acquisitions))
            most = cell;
    if (!most)
        return true;
    const char *native =
        most->native_acquisitions == 0
            ? ""
            : keep_format(" %s stayed native: process-shared, robust and priority locks do, and "
                          "reader-writer locks unless the lock has a shared mode.",
                          format_number(most->native_acquisitions));
    *sentence =
        most->replaced_acquisitions == 0
            ? keep_format("No winner: the command took no pthread lock that could be replaced, so "
                          "the choice of lock cannot matter. Locks in a static binary, C11's "
                          "mtx_lock and a runtime's own are not seen.%s",
                          *native ? keep_format(" Of its acquisitions,%s", native) : "")
            : keep_format("In a run, %s%s acquisitions were replaced.%s",
                          analysis->run->cell_count > 2 ? "up to " : "",
                          format_number(most->replaced_acquisitions), native);
    return most->replaced_acquisitions > 0;
}

static void add_study_findings(struct answer *answer, const struct parts *parts)
{
    struct words unanswered = {0};
    size_t settings = 0;
    size_t interacting = 0;
    struct confirmation worst = {0};
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        if (*part->name && !part->confirms && part->analysis.group_count == 0)
            words_add(&unanswered, part->name);
        struct interactions all = part->interaction && !part->supporting
                                      ? interactions_of(&part->analysis)
                                      : (struct interactions){0};
        settings += all.count;
        for (size_t i = 0; i < all.count; i++)
            interacting += all.items[i].of_ratios.verdict <= VERDICT_SLOWER;
        struct confirmations repeats = confirmations_of(parts, part);
        for (size_t i = 0; i < repeats.count; i++)
            if (repeats.items[i].outcome != CONFIRMATION_ALONE &&
                (!worst.with_long || repeats.items[i].outcome > worst.outcome))
                worst = repeats.items[i];
    }
    if (interacting > 0)
        answer_add(answer, OPTIONAL, "What one change does depends on the other in %zu of %s.",
                   interacting, counted(settings, "setting"));
    if (worst.with_long && worst.outcome == CONFIRMATION_AGREES)
        answer_add(answer, USEFUL, "%s.", confirmation_opening(worst.outcome));
    else if (worst.with_long)
        answer_add(answer, worst.outcome == CONFIRMATION_OPEN ? OPTIONAL : IMPORTANT,
                   "%s (%s over %s: %s, not %s).", confirmation_opening(worst.outcome),
                   worst.with_long->contender->arm_label, worst.with_long->baseline->arm_label,
                   short_ratio(worst.with_long->ratio.value),
                   short_ratio(worst.with_short->ratio.value));
    if (unanswered.count > 0)
        answer_add(answer, USEFUL, "Unanswered here: %s.", some_in_prose(unanswered, MOST_NAMED));
}

/* It is the question only where some arm spins without a delay. */
static void add_delay_limit(struct answer *answer, const struct run_record *run)
{
    struct words delays = delay_instructions_of(run);
    bool some_without = false;
    for (size_t i = 0; i < run->cell_count; i++)
        some_without |=
            strcmp(run->cells[i]->delay_instruction ?: "", "none") == 0 &&
            (cell_total(run->cells[i], TALLY_SPINS) > 0 || run->cells[i]->wait_event_count > 0);
    if (some_without && words_contain(&delays, "pause"))
        answer_add(answer, run->study ? IMPORTANT : USEFUL,
                   "On this x86-64 host the delay is PAUSE: it says nothing about ISB on Arm.");
}

/* A caveat that can be explained is, for the first cell that has it. The rest are only named. */
static void add_caveats(struct answer *answer, const struct analysis *analysis)
{
    unsigned unsaid = answer->caveats;
    size_t explained = 0;
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++) {
        const struct cell_summary *cell = analysis->cells;
        const struct cell_summary *end = cell + analysis->run->cell_count;
        while (cell < end && !(cell->caveats & CAVEAT_BIT(caveat)))
            cell++;
        if (cell == end || !caveat->explain || analysis->group_count > 1 || explained++ > 1)
            continue;
        answer_add(answer, ESSENTIAL, "%s %s.", cell->arm_label, caveat->explain(cell));
        unsaid &= ~CAVEAT_BIT(caveat);
    }
    for (size_t i = 0; analysis->group_count > 1 && i < analysis->comparison_count; i++)
        if (verdict_is_withheld(analysis->comparisons[i]))
            unsaid |= analysis->comparisons[i]->caveats;
    struct words warnings = caveat_warnings(unsaid);
    if (warnings.count > 0)
        answer_add(answer, ESSENTIAL, "Caution, it rests on rows with caveats: %s.",
                   words_join(&warnings, "; "));
}

/* Drops sentences from the end, the least important first, until the rest fits. */
static const char *fitted(struct answer answer)
{
    for (;;) {
        struct words texts = {0};
        size_t least = 0;
        for (size_t i = 0; i < answer.count; i++) {
            words_add(&texts, answer.sentences[i].text);
            least =
                answer.sentences[i].importance >= answer.sentences[least].importance ? i : least;
        }
        struct document document = {0};
        document_add(&document, BLOCK_PARAGRAPH, "%s", words_join(&texts, " "));
        if (answer.count <= 1 || text_line_count(&document) <= MOST_ANSWER_LINES)
            return document.blocks[0].text;
        /* Among essentials, the first and the last stay: the answer, and what it rests on. */
        least -= answer.sentences[least].importance == ESSENTIAL && answer.count > 2;
        memmove(&answer.sentences[least], &answer.sentences[least + 1],
                (--answer.count - least) * sizeof *answer.sentences);
    }
}

const char *answer_of(const struct analysis *analysis, const struct questions *questions)
{
    const struct run_record *run = analysis->run;
    struct answer answer = {0};
    struct parts parts = parts_of(analysis);
    if (run_was_emulated(run))
        answer_add(&answer, ESSENTIAL, "This ran under emulation, so it is no evidence of speed.");
    add_failures(&answer, analysis, TRIAL_VIOLATION, ESSENTIAL,
                 "ended in a violation: that is broken, and is not ranked.");
    add_failures(&answer, analysis, TRIAL_CRASHED, ESSENTIAL,
                 "crashed; those trials are not ranked.");
    const char *replacement = NULL;
    if (!describe_replacement(analysis, &replacement)) {
        answer_add(&answer, ESSENTIAL, "%s", replacement);
        return fitted(answer);
    }
    size_t before = answer.count;
    add_challenge(&answer, &parts);
    bool challenged = answer.count > before;
    if (models_sentence(analysis))
        answer_add(&answer, ESSENTIAL, "%s", models_sentence(analysis));
    for (size_t i = 0; i < questions->count; i++)
        if (questions->items[i].analysis.comparison_count > 0)
            add_recommendation(&answer, &questions->items[i],
                               answer.count == before  ? ESSENTIAL
                               : questions->count == 1 ? OPTIONAL
                                                       : IMPORTANT,
                               questions->count == 1);
    if (answer.count == before)
        answer_add(&answer, ESSENTIAL, "%s", figures_sentence(analysis));
    if (!challenged)
        add_open(&answer, analysis, analysis->group_count == 1 && run->cell_count == 2);
    if (replacement)
        answer_add(&answer, IMPORTANT, "%s", replacement);
    struct words about_servers = server_sentences(analysis);
    for (size_t i = 0; i < about_servers.count; i++)
        answer_add(&answer, IMPORTANT, "%s", about_servers.items[i]);
    add_delay_limit(&answer, run);
    add_ceiling(&answer, questions);
    if (reversals_of(analysis).count > 0)
        answer_add(&answer, IMPORTANT, "In %s the winner depends on where the host puts the CPUs.",
                   counted(reversals_of(analysis).count, "comparison"));
    add_study_findings(&answer, &parts);
    add_failures(&answer, analysis, TRIAL_STALLED, USEFUL,
                 "stalled, so what rests on them is unverified.");
    if (incompleteness(run))
        answer_add(&answer, ESSENTIAL, "%s", incompleteness(run));
    add_caveats(&answer, analysis);
    return fitted(answer);
}
