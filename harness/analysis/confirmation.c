#include "harness/analysis/confirmation.h"

#include "harness/support/memory.h"

#include <string.h>

static bool same_point(const struct cell_record *a, const struct cell_record *b)
{
    struct cell_identity moved = b->identity;
    moved.part = a->identity.part;
    moved.arm = a->identity.arm;
    return strcmp(identity_key(&a->identity), identity_key(&moved)) == 0;
}

static const struct comparison *original_of(const struct comparison *repeat,
                                            const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        if (!row->regime && same_point(row->baseline->record, repeat->baseline->record) &&
            same_point(row->contender->record, repeat->contender->record))
            return row;
    }
    return NULL;
}

static enum confirmation_outcome outcome_of(const struct comparison *with_long,
                                            const struct comparison *with_short)
{
    if (!with_short || with_short->verdict == VERDICT_INCONCLUSIVE)
        return CONFIRMATION_ALONE;
    bool apart = with_long->ratio.low > with_short->ratio.high ||
                 with_long->ratio.high < with_short->ratio.low;
    if (with_long->verdict == with_short->verdict)
        return apart ? CONFIRMATION_OTHER_SIZE : CONFIRMATION_AGREES;
    return with_long->verdict == VERDICT_INCONCLUSIVE && !apart ? CONFIRMATION_OPEN
                                                                : CONFIRMATION_DISAGREES;
}

struct confirmations confirmations_of(const struct parts *parts, const struct part *confirmed)
{
    struct confirmations all = {0};
    for (size_t i = 0; i < parts->count; i++) {
        const struct part *part = &parts->items[i];
        if (!part->confirms || strcmp(part->confirms, confirmed->name) != 0)
            continue;
        for (size_t j = 0; j < part->analysis.comparison_count; j++) {
            const struct comparison *repeat = part->analysis.comparisons[j];
            if (repeat->regime || repeat->ratio.count == 0)
                continue;
            const struct comparison *original = original_of(repeat, &confirmed->analysis);
            *APPEND(all.items, all.count) =
                (struct confirmation){repeat, original, outcome_of(repeat, original)};
        }
    }
    return all;
}
