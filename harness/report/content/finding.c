#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 4 };

const char *figures_sentence(const struct analysis *analysis)
{
    const struct cell_summary *first = NULL;
    struct words figures = {0};
    double lowest = INFINITY;
    double highest = 0;
    bool one_series = true;
    const char *unit =
        keep_format(" %s", run_term(analysis->run, THROUGHPUT->name, "operations a second"));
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
        words_add(&figures,
                  keep_format("%s%s with %s", format_number(rate), cell == first ? unit : "",
                              members_of(cell->run, &cell->record->identity)));
    }
    if (!first)
        return "Nothing was measured that can be ranked.";
    if (run_term(analysis->run, "inverse", NULL))
        return keep_format(
            "With %s, a run took %s%s.", one_series ? first->lock_label : "these locks",
            format_time(1e9 / highest),
            highest > lowest ? keep_format(" to %s", format_time(1e9 / lowest)) : "");
    if (one_series && figures.count <= MOST_NAMED)
        return keep_format("%s ran %s at %s.", first->lock_label, first->record->identity.workload,
                           words_in_prose(&figures, "and"));
    return keep_format("Throughput ranged from %s to %s%s over %s.", format_number(lowest),
                       format_number(highest), unit, counted(figures.count, "cell"));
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
