#include "harness/analysis/interaction.h"

#include "harness/support/memory.h"

struct round_logs {
    uint32_t *rounds; /* ascending */
    double *logs;
    size_t count;
};

static void note_round(void *state, uint32_t round, double log_ratio)
{
    struct round_logs *series = state;
    series->rounds[series->count] = round;
    series->logs[series->count++] = log_ratio;
}

static struct round_logs logs_by_round(const struct cell_summary *baseline,
                                       const struct cell_summary *contender, enum metric metric)
{
    size_t most = baseline->record->trial_count;
    struct round_logs series = {KEEP(uint32_t, most), KEEP(double, most), 0};
    visit_pairs(&(struct pairing){.baseline = baseline, .contender = contender, .metric = metric},
                note_round, &series);
    return series;
}

static void estimate_effects(struct interaction *interaction, enum metric metric)
{
    const struct cell_summary *const *corners = interaction->corners;
    struct round_logs alone = logs_by_round(corners[CORNER_NEITHER], corners[CORNER_FIRST], metric);
    struct round_logs combined =
        logs_by_round(corners[CORNER_SECOND], corners[CORNER_BOTH], metric);
    double *differences = KEEP(double, alone.count);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < alone.count; i++) {
        while (j < combined.count && combined.rounds[j] < alone.rounds[i])
            j++;
        if (j == combined.count || combined.rounds[j] != alone.rounds[i])
            continue;
        /* The two effects keep to the same rounds, so that their quotient is the one shown. */
        alone.logs[count] = alone.logs[i];
        combined.logs[count] = combined.logs[j];
        differences[count] = combined.logs[count] - alone.logs[count];
        count++;
    }
    interaction->alone = estimate_from_logs(alone.logs, count);
    interaction->combined = estimate_from_logs(combined.logs, count);
    interaction->of_ratios = (struct comparison){.baseline = corners[CORNER_NEITHER],
                                                 .contender = corners[CORNER_BOTH],
                                                 .ratio = estimate_from_logs(differences, count)};
}

static bool find_corners(struct interaction *interaction, const struct group *group)
{
    size_t found = 1;
    for (size_t i = 0; i < group->comparison_count; i++) {
        const struct comparison *row = &group->comparisons[i];
        uint32_t arm = row->contender->record->arm;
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
            tests[i]->caveats |= all.items[i].corners[corner]->caveats & INHERITED_CAVEATS;
    }
    return all;
}
