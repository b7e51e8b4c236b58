#include "harness/analysis/gate.h"

#include "harness/analysis/labels.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"

static bool is_slower(const struct comparison *comparison, double margin)
{
    (void)margin;
    /* A contender that mostly makes no progress has no ratio to be slower by. */
    return comparison->verdict == VERDICT_SLOWER ||
           (2 * comparison->contender->collapses > comparison->contender->record->trial_count &&
            comparison->baseline->collapses == 0);
}

static bool is_not_faster(const struct comparison *comparison, double margin)
{
    (void)margin;
    return comparison->verdict != VERDICT_FASTER;
}

static bool may_be_slower(const struct comparison *comparison, double margin)
{
    const struct estimate *ratio = &comparison->ratio;
    bool ruled_out = comparison->contender->run->metric->higher_is_better
                         ? ratio->low >= 1 - margin
                         : ratio->high <= 1 + margin;
    return !ruled_out || verdict_is_withheld(comparison);
}

static const struct gate gates[] = {
    {"slower", "is slower than", is_slower},
    {"not-faster", "is not shown to be faster than", is_not_faster},
    {"maybe-slower", "may be slower than", may_be_slower},
};

const struct gate *gate_find(const char *name, struct error *error)
{
    struct words names = {0};
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        words_add(&names, gates[i].name);
    size_t position = 0;
    return name_choose(&names, "value", name, &position, error) ? &gates[position] : NULL;
}

int gate_status(const struct gate *gate, const struct analysis *analysis, struct error *error)
{
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        if (!row->regime && gate->fails(row, analysis->run->margin)) {
            error_set(error, "--fail-if=%s: %s %s %s on %s", gate->name, row->contender->arm_label,
                      gate->meaning, row->baseline->arm_label, place_of(row->contender));
            return EXIT_GATE_FAILED;
        }
    }
    if (analysis->comparison_count > 0)
        return EXIT_DONE;
    error_set(error, "--fail-if needs a comparison, and this run has none");
    return EXIT_USAGE;
}
