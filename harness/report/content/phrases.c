#include "harness/report/content/phrases.h"

#include "harness/analysis/labels.h"
#include "harness/analysis/parts.h"
#include "harness/report/render/document.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

const char *without_full_stop(const char *text)
{
    size_t length = strlen(text);
    return length > 0 && text[length - 1] == '.' ? keep_format("%.*s", (int)length - 1, text)
                                                 : text;
}

const char *metric_figure(const struct metric *metric, double value)
{
    if (metric->shown_as_time)
        return format_time(1e9 / value);
    return metric->is_time ? format_time(value) : format_number(value);
}

const char *cell_figure(const struct cell_summary *cell, const struct metric *metric)
{
    return metric_figure(metric,
                         is_throughput(metric) ? cell->ops_per_second.value : cell->judged.value);
}

const char *lead_phrase(double advantage, const struct metric *metric)
{
    if (advantage >= (metric->higher_is_better ? 1.995 : 10))
        return keep_format("%s times", advantage < 9.95 ? keep_format("%.1f", advantage)
                                                        : format_number(round(advantage)));
    double percent = 100 * (metric->higher_is_better ? advantage - 1 : 1 - 1 / advantage);
    return keep_format(fabs(percent) < 2.95 ? "%.1f%%" : "%.0f%%", percent);
}

const char *interval_phrase(const struct estimate *estimate)
{
    if (isnan(estimate->low))
        return "-";
    return keep_format("%s-%s", format_ratio(estimate->low), format_ratio(estimate->high));
}

static const char *with_warnings(struct words notes, const struct comparison *comparison)
{
    struct words warnings = caveat_warnings(comparison->caveats);
    words_add_all(&notes, &warnings);
    return words_join(&notes, "; ");
}

const char *ratio_and_place(const struct comparison *comparison)
{
    return keep_format("%s times (%s)", format_ratio(comparison->ratio.value),
                       with_warnings(WORDS(group_label(comparison->contender)), comparison));
}

const char *short_ratio(double ratio)
{
    if (ratio >= 0.1 && ratio < 9.995)
        return keep_format("%.2f", ratio);
    return ratio < 0.1 ? keep_format("%.2g", ratio) : format_ratio(ratio);
}

/* Two decimals would make a narrow interval look like none, or seem to touch 1. */
static const char *digits_for(const struct estimate *estimate, double ratio)
{
    bool fine = estimate->high / estimate->low < 1.02 || fabs(estimate->low - 1) < 0.005 ||
                fabs(estimate->high - 1) < 0.005;
    return fine ? format_ratio(ratio) : short_ratio(ratio);
}

static const char *short_interval(const struct estimate *estimate)
{
    return keep_format(estimate->low < 1e-4 || estimate->high >= 1e5 ? "%s to %s" : "%s-%s",
                       digits_for(estimate, estimate->low), digits_for(estimate, estimate->high));
}

const char *short_estimate(const struct estimate *estimate)
{
    if (isnan(estimate->low))
        return short_ratio(estimate->value);
    return keep_format("%s (%s)", digits_for(estimate, estimate->value), short_interval(estimate));
}

const char *effect_phrase(const struct comparison *comparison, const struct metric *metric,
                          const char *place)
{
    const struct estimate *ratio = &comparison->ratio;
    const char *interval = isnan(ratio->low)
                               ? "one round, so no interval"
                               : keep_format("95%% interval %s", short_interval(ratio));
    return keep_format("%s times the %s (%s)", digits_for(ratio, ratio->value), metric->phrase,
                       with_warnings(WORDS(interval, place), comparison));
}

const char *marked_ratio(const struct comparison *comparison)
{
    if (comparison->ratio.count == 0)
        return keep_format("%s %s",
                           comparison->baseline->ranked && comparison->contender->ranked
                               ? "no ratio"
                               : "not ranked",
                           caveat_letters(comparison->caveats));
    return keep_format("%s %c%s", short_estimate(&comparison->ratio), "+-=?"[comparison->verdict],
                       caveat_letters(comparison->caveats));
}

const char *marks_legend(const struct run_record *run)
{
    return keep_format("Ratios of %s%s, with 95%% intervals: + %s, - %s, = equivalent within "
                       "%g%%, ? inconclusive.",
                       run->metric->phrase,
                       run->metric->higher_is_better ? "" : " (below 1 is better)",
                       verdict_word(VERDICT_FASTER, run->metric),
                       verdict_word(VERDICT_SLOWER, run->metric), run->margin * 100);
}

const char *crossover_phrase(const struct crossover *change)
{
    return keep_format("%s: between %u and %u workers, %s overtakes %s%s",
                       change->after->setting_label, change->before->record->identity.workers,
                       change->after->record->identity.workers, change->after->arm_label,
                       change->before->arm_label, change->overall ? " as the best of all" : "");
}

const char *some_in_prose(struct words names, size_t most)
{
    struct words shown = {0};
    for (size_t i = 0; i < names.count && i < most; i++)
        words_add(&shown, i + 1 < most || names.count == most
                              ? names.items[i]
                              : keep_format("%zu more", names.count - i));
    return words_in_prose(&shown, "and");
}

const char *verdict_word(enum verdict verdict, const struct metric *metric)
{
    if (metric->higher_is_better || verdict > VERDICT_SLOWER)
        return verdict_names[verdict];
    return verdict == VERDICT_FASTER ? "better" : "worse";
}

const char *standing_phrase_by(const struct standing *standing, const struct metric *metric)
{
    struct words parts = {0};
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        size_t count = standing->verdicts[verdict];
        const char *name = verdict_word(verdict, metric);
        if (count == standing->settings)
            return count == 1   ? name
                   : count == 2 ? keep_format("%s in both settings", name)
                                : keep_format("%s in all %zu settings", name, count);
        if (count > 0 && parts.count == 0)
            words_add(&parts,
                      keep_format("%s in %zu of %zu settings", name, count, standing->settings));
        else if (count > 0)
            words_add(&parts, keep_format("%s in %zu", name, count));
    }
    return words_in_prose(&parts, "and");
}

static const char *delay_of(const struct cell_record *cell)
{
    return cell->delay_instruction ? cell->delay_instruction : "unknown";
}

const char *delay_instructions_phrase(const struct run_record *run)
{
    struct words instructions = {0};
    for (size_t i = 0; i < run->cell_count; i++)
        words_add_once(&instructions, delay_of(run->cells[i]));
    for (size_t i = 0; i < instructions.count; i++) {
        struct words locks = {0};
        for (size_t j = 0; j < run->cell_count; j++)
            if (strcmp(delay_of(run->cells[j]), instructions.items[i]) == 0)
                words_add_once(&locks, run->cells[j]->identity.primitive);
        instructions.items[i] =
            keep_format("%s (%s)", instructions.items[i], words_join(&locks, ", "));
    }
    return words_join(&instructions, "; ");
}

const char *incompleteness(const struct run_record *run)
{
    const char *cut = "";
    if (run->cut_line_number > 0)
        cut = keep_format(" Line %zu was cut short, and is left out.", run->cut_line_number);
    if (run->complete)
        return *cut ? cut + 1 : NULL;
    const char *how_far =
        run->plans->sequential
            ? keep_format("it stopped after %s", counted(run->trial_count, "trial"))
            : keep_format("%zu of %s finished", run->trial_count,
                          counted(run->planned_trials, "planned trial"));
    return keep_format("This run is incomplete: %s.%s%s", how_far, cut,
                       run->study ? "" : " If it was saved, --resume finishes it.");
}
