#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 4 };

#define NOTICEABLE_FOREIGN_SHARE 0.1

static void add_failures(struct words *sentences, const struct analysis *analysis,
                         enum trial_status status, const char *what_happened)
{
    struct words locks = {0};
    size_t trials = 0;
    for (size_t i = 0; i < analysis->run->cell_count; i++) {
        trials += analysis->cells[i].status_counts[status];
        if (analysis->cells[i].status_counts[status] > 0)
            words_add_once(&locks, analysis->cells[i].record->identity.primitive);
    }
    if (trials > 0)
        words_add(sentences, keep_format("%s of %s %s", counted(trials, "trial"),
                                         some_in_prose(locks, MOST_NAMED), what_happened));
}

const char *figures_sentence(const struct analysis *analysis)
{
    const struct cell_summary *first = NULL;
    struct words figures = {0};
    double lowest = INFINITY;
    double highest = 0;
    bool one_series = true;
    for (size_t i = 0; i < analysis->run->cell_count; i++) {
        const struct cell_summary *cell = &analysis->cells[i];
        if (!cell->ranked)
            continue;
        first = first ? first : cell;
        one_series &= strcmp(cell->arm_label, first->arm_label) == 0 &&
                      strcmp(cell->setting_label, first->setting_label) == 0;
        double rate = cell->ops_per_second.value;
        lowest = fmin(lowest, rate);
        highest = fmax(highest, rate);
        words_add(&figures, keep_format("%s%s with %s", format_number(rate),
                                        cell == first ? " operations a second" : "",
                                        counted(cell->record->identity.workers, "worker")));
    }
    if (!first)
        return "Nothing was measured that can be ranked.";
    if (one_series && figures.count <= MOST_NAMED)
        return keep_format("%s ran %s at %s.", first->lock_label, first->record->identity.workload,
                           words_in_prose(&figures, "and"));
    return keep_format("Throughput ranged from %s to %s operations a second over %s.",
                       format_number(lowest), format_number(highest),
                       counted(figures.count, "cell"));
}

static const char *single_sentence(const struct analysis *analysis)
{
    static const char *const relations[VERDICT_COUNT] = {
        "is faster than", "is slower than", "is equivalent to", "cannot yet be told from"};
    struct comparison *const *row = analysis->comparisons;
    while ((*row)->ratio.count == 0)
        row++;
    const struct comparison *only = *row;
    return keep_format("%s %s %s on %s: %s times its %s (95%% interval %s).",
                       only->contender->arm_label, relations[only->verdict],
                       only->baseline->arm_label, group_label(only->contender),
                       format_ratio(only->ratio.value), analysis->run->metric->phrase,
                       isnan(only->ratio.low) ? "unknown" : interval_phrase(&only->ratio));
}

static const char *verdict_sentence(const struct analysis *analysis)
{
    struct standings standings = standings_of(analysis, NULL);
    if (standings.count == 0)
        return figures_sentence(analysis);
    if (standings.count == 1 && standings.items[0].settings == 1)
        return single_sentence(analysis);
    struct words baselines = {0};
    struct words records = {0};
    struct standing total = {0};
    for (size_t i = 0; i < standings.count; i++) {
        const struct standing *standing = &standings.items[i];
        words_add_once(&baselines, standing->baseline);
        words_add(&records,
                  keep_format("%s is %s", standing->contender, standing_phrase(standing)));
        total.settings += standing->settings;
        for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            total.verdicts[verdict] += standing->verdicts[verdict];
    }
    const char *metric = analysis->run->metric->phrase;
    if (baselines.count == 1 && records.count <= MOST_NAMED)
        return keep_format("Against %s, by %s, %s.", baselines.items[0], metric,
                           words_join(&records, "; "));
    return keep_format(
        "Of %zu comparisons of %s against %s, the contender is faster in %zu, slower "
        "in %zu and equivalent in %zu; inconclusive: %zu.",
        total.settings, metric, some_in_prose(baselines, MOST_NAMED),
        total.verdicts[VERDICT_FASTER], total.verdicts[VERDICT_SLOWER],
        total.verdicts[VERDICT_EQUIVALENT], total.verdicts[VERDICT_INCONCLUSIVE]);
}

void add_regimes(struct document *document, const struct analysis *analysis)
{
    struct words sets = {0};
    for (size_t i = 0; i < analysis->regimes.count; i++) {
        const struct regime_set *set = &analysis->regimes.sets[i];
        struct words levels = {0};
        for (size_t j = 0; j < set->count; j++)
            words_add(&levels,
                      keep_format("about %s before %s (\"%s\")",
                                  format_time(round(set->items[j].median_ns)),
                                  counted(set->items[j].trials, "trial"), set->items[j].name));
        words_add(&sets, keep_format("CPUs %s took %s", set->cpus, words_in_prose(&levels, "and")));
    }
    if (sets.count == 0)
        return;
    size_t reversals = reversals_of(analysis).count;
    const char *consequence = "Each figure mixes these regimes.";
    if (analysis->comparison_count > 0)
        consequence =
            keep_format("An overall verdict mixes these regimes, so each regime with enough pairs "
                        "has its own.%s",
                        reversals ? keep_format(" In %s the winner depends on the regime.",
                                                counted(reversals, "comparison"))
                                  : "");
    document_add(document, BLOCK_PARAGRAPH,
                 "The placement of the CPUs changed during the run. Passing a cache line between "
                 "%s. %s",
                 words_join(&sets, "; between "), consequence);
}

static void add_with_warnings(struct document *document, const struct analysis *analysis,
                              const char *finding)
{
    struct words sentences = {0};
    if (run_was_emulated(analysis->run))
        words_add(&sentences, "This ran under emulation, so it is no evidence of speed.");
    add_failures(&sentences, analysis, TRIAL_VIOLATION,
                 "ended in a violation of the invariant; such cells are not ranked.");
    add_failures(&sentences, analysis, TRIAL_CRASHED, "crashed; those trials are not ranked.");
    if (finding)
        words_add(&sentences, finding);
    add_failures(&sentences, analysis, TRIAL_STALLED,
                 "stalled, so what rests on them is unverified.");
    if (sentences.count > 0)
        document_add(document, BLOCK_PARAGRAPH, "%s", words_join(&sentences, " "));
    const char *missing = incompleteness(analysis->run);
    if (missing)
        document_add(document, BLOCK_PARAGRAPH, "%s", missing);
    double foreign_share = run_foreign_share(analysis->run);
    if (foreign_share > NOTICEABLE_FOREIGN_SHARE)
        document_add(
            document, BLOCK_PARAGRAPH,
            "The host was not idle: other programs took about %.0f%% of the CPUs' busy time. "
            "That preempts lock holders, and can change the verdicts.",
            foreign_share * 100);
}

void add_warnings(struct document *document, const struct analysis *analysis)
{
    add_with_warnings(document, analysis, NULL);
}

void add_finding(struct document *document, const struct analysis *analysis)
{
    add_with_warnings(document, analysis, verdict_sentence(analysis));
    add_regimes(document, analysis);
}
