#include "harness/views/phrases.h"

#include "harness/analysis/labels.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

const char *metric_phrase(enum metric metric)
{
    static const char *const phrases[] = {"throughput", "p99 wait", "CPU time per operation"};
    return phrases[metric];
}

const char *metric_figure(enum metric metric, double value)
{
    return metric == METRIC_THROUGHPUT ? format_number(value) : format_time(value);
}

const char *interval_phrase(const struct estimate *estimate)
{
    if (isnan(estimate->low))
        return "-";
    return keep_format("%s-%s", format_ratio(estimate->low), format_ratio(estimate->high));
}

const char *ratio_and_place(const struct comparison *comparison)
{
    static const char *const warnings[CAVEAT_COUNT] = {
        [CAVEAT_CRASHED] = "some trials crashed", [CAVEAT_UNVERIFIED] = "unverified",
        [CAVEAT_COLLAPSE] = "with collapses",     [CAVEAT_THROTTLED] = "throttled",
        [CAVEAT_UNFAIR_WIN] = "an unfair winner",
    };
    struct words notes = {0};
    words_add(&notes, group_label(comparison->contender));
    for (enum caveat caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        if (warnings[caveat] && (comparison->caveats & CAVEAT_BIT(caveat)))
            words_add(&notes, warnings[caveat]);
    return keep_format("%s times (%s)", format_ratio(comparison->ratio.value),
                       words_join(&notes, "; "));
}

const char *standing_phrase(const struct standing *standing)
{
    struct words parts = {0};
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        size_t count = standing->verdicts[verdict];
        const char *name = verdict_names[verdict];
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
                words_add_once(&locks, run->cells[j]->primitive);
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
    if (run->missing_trials == 0)
        return *cut ? cut + 1 : NULL;
    return keep_format("This run is incomplete: %zu of %s finished.%s If it was saved, --resume "
                       "finishes it.",
                       run->trial_count, counted(run->planned_trials, "planned trial"), cut);
}
