#include "harness/analysis/interaction.h"

#include "harness/support/memory.h"

static void estimate_effects(struct interaction *interaction, const struct metric *metric)
{
    const struct cell_summary *const *corners = interaction->corners;
    struct log_ratios alone = log_ratios_of(
        &(struct pairing){corners[CORNER_NEITHER], corners[CORNER_FIRST], .metric = metric});
    struct log_ratios combined = log_ratios_of(
        &(struct pairing){corners[CORNER_SECOND], corners[CORNER_BOTH], .metric = metric});
    double *differences = KEEP(double, alone.count);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < alone.count; i++) {
        while (j < combined.count && combined.rounds[j] < alone.rounds[i])
            j++;
        if (j == combined.count || combined.rounds[j] != alone.rounds[i])
            continue;
        /* The two effects keep to the same rounds, so that their quotient is the one shown. */
        alone.values[count] = alone.values[i];
        combined.values[count] = combined.values[j];
        differences[count] = combined.values[count] - alone.values[count];
        count++;
    }
    double error = 0;
    for (enum corner corner = 0; corner < CORNER_COUNT; corner++)
        error += corners[corner]->counting_error + corners[corner]->clock_error;
    interaction->alone = estimate_for(corners[0], alone.values, count, 0);
    interaction->combined = estimate_for(corners[0], combined.values, count, 0);
    interaction->of_ratios =
        (struct comparison){.baseline = corners[CORNER_NEITHER],
                            .contender = corners[CORNER_BOTH],
                            .ratio = estimate_for(corners[0], differences, count, error)};
}

static bool find_corners(struct interaction *interaction, const struct group *group)
{
    size_t found = 1;
    for (size_t i = 0; i < group->comparison_count; i++) {
        const struct comparison *row = &group->comparisons[i];
        uint32_t arm = row->contender->record->identity.arm;
        if (row->regime || row->baseline != interaction->corners[CORNER_NEITHER])
            continue;
        if (arm >= CORNER_COUNT || interaction->corners[arm])
            return false;
        interaction->corners[arm] = row->contender;
        found++;
    }
    return found == CORNER_COUNT;
}

struct interactions interactions_of(const struct analysis *analysis)
{
    struct interactions all = {0};
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct group *group = &analysis->groups[i];
        for (size_t j = 0; j < group->cell_count; j++) {
            struct interaction interaction = {.corners[CORNER_NEITHER] = group->cells[j]};
            if (!find_corners(&interaction, group))
                continue;
            estimate_effects(&interaction, analysis->run->metric);
            if (interaction.of_ratios.ratio.count > 0)
                *APPEND(all.items, all.count) = interaction;
        }
    }
    struct comparison **tests = KEEP(struct comparison *, all.count);
    for (size_t i = 0; i < all.count; i++)
        tests[i] = &all.items[i].of_ratios;
    judge_comparisons(tests, all.count, analysis->run->metric, analysis->run->margin);
    for (size_t i = 0; i < all.count; i++) {
        tests[i]->caveats = 0;
        for (enum corner corner = 0; corner < CORNER_COUNT; corner++)
            tests[i]->caveats |= inherited_caveats(all.items[i].corners[corner]->caveats);
    }
    return all;
}
