/* What speed costs in waits, fairness and CPU time, in a few of the most contended settings. */
#include "harness/analysis/labels.h"
#include "harness/report/plots/plots.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_TAIL_PANELS = 6, MOST_TRADEOFF_ROWS = 3 };
/* Without room around them, two costs that barely differ would lie in opposite corners. */
#define COST_ROOM 1.25

struct selection {
    const struct group **groups;
    size_t count;
};

/* A setting's most workers, and its most that still have a CPU each, if that is more than one. */
static bool is_peak(const struct analysis *analysis, const struct cell_summary *cell)
{
    double cpus = named_number(&analysis->run->context, "usable_cpus");
    uint32_t workers = cell->record->identity.workers;
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct cell_summary *other = analysis->groups[i].cells[0];
        if (other->record->identity.workers > workers &&
            (workers == 1 || (workers <= cpus) == (other->record->identity.workers <= cpus)) &&
            strcmp(other->setting_label, cell->setting_label) == 0)
            return false;
    }
    return true;
}

/* Spread over those that fit the CPUs and those that do not, and not chosen by their results. */
static struct selection busiest_groups(const struct analysis *analysis, size_t most)
{
    struct selection peaks = {0};
    double cpus = named_number(&analysis->run->context, "usable_cpus");
    for (int crowded = 0; crowded <= 1; crowded++) {
        for (size_t i = 0; i < analysis->group_count; i++) {
            const struct cell_summary *cell = analysis->groups[i].cells[0];
            if ((cell->record->identity.workers > cpus) == crowded && is_peak(analysis, cell))
                *APPEND(peaks.groups, peaks.count) = &analysis->groups[i];
        }
    }
    for (size_t i = 0; peaks.count > most && i < most; i++)
        peaks.groups[i] = peaks.groups[i * (peaks.count - 1) / (most - 1)];
    peaks.count = MIN(peaks.count, most);
    return peaks;
}

static const char *coverage(const struct analysis *analysis, struct selection selection)
{
    if (selection.count == analysis->group_count)
        return "";
    return keep_format(" These are %zu of %zu settings, from among the most contended; the tables "
                       "have all.",
                       selection.count, analysis->group_count);
}

static void add_tail(struct panel *panel, size_t series, const struct cell_summary *cell)
{
    static const struct tick quantiles[] = {{0.5, "50"},     {0.9, "90"},       {0.99, "99"},
                                            {0.999, "99.9"}, {0.9999, "99.99"}, {1, "max"}};
    struct histogram waits;
    cell_waits(cell->record, &waits);
    double count = cell->ranked ? (double)histogram_count(&waits) : 0;
    for (size_t i = 0; i < COUNT_OF(quantiles); i++) {
        double fraction = quantiles[i].value;
        axis_add_tick(&panel->x, (double)i, quantiles[i].text);
        axis_include(&panel->x, (double)i);
        /* A percentile with no wait beyond it would only repeat the maximum. */
        if (count == 0 || (fraction < 1 && count * (1 - fraction) < 1))
            continue;
        double wait_ns = fraction < 1 ? histogram_quantile(&waits, fraction) : (double)waits.max_ns;
        panel_add(panel, (struct plot_point){series, (double)i, fmax(1, wait_ns), NAN, NAN, false});
    }
}

void plot_tails(struct figure_list *figures, const struct analysis *analysis)
{
    struct selection selection = busiest_groups(analysis, MOST_TAIL_PANELS);
    struct chart chart = {.joined = true};
    for (size_t i = 0; i < selection.count; i++) {
        const struct group *group = selection.groups[i];
        struct panel *panel = APPEND(chart.panels, chart.panel_count);
        *panel = (struct panel){.title = group_label(group->cells[0]),
                                .x = {.label = "percentile of waits", .linear = true},
                                .y = {.label = "wait (log)", .unit = UNIT_NS}};
        for (size_t j = 0; j < group->cell_count; j++)
            add_tail(panel, series_of_cell(figures, &chart, group->cells[j]), group->cells[j]);
    }
    draw_chart_by_turns(figures, &chart, "tails",
                        keep_format("The tail of the waits, over all trials; lower is better. A "
                                    "wait includes one reading of the clock.%s",
                                    coverage(analysis, selection)));
}

void plot_tradeoffs(struct figure_list *figures, const struct analysis *analysis)
{
    struct selection selection = busiest_groups(analysis, MOST_TRADEOFF_ROWS);
    /* Those of many arms would hide the points. */
    bool with_intervals = arm_labels_of(analysis).count <= COLOUR_COUNT;
    struct chart chart = {.panels = KEEP(struct panel, 2 * selection.count),
                          .panel_count = 2 * selection.count};
    for (size_t i = 0; i < selection.count; i++) {
        const struct group *group = selection.groups[i];
        struct panel *fairness = &chart.panels[2 * i];
        struct panel *cost = fairness + 1;
        *fairness = (struct panel){.title = group_label(group->cells[0]),
                                   .x = {.label = "fairness (Jain's index)", .linear = true},
                                   .y = metric_axis(THROUGHPUT)};
        *cost = *fairness;
        cost->x = metric_axis(CPU_PER_OPERATION);
        axis_include(&fairness->x, POOR_FAIRNESS);
        axis_include(&fairness->x, 1);
        for (size_t j = 0; j < group->cell_count; j++) {
            const struct cell_summary *cell = group->cells[j];
            const struct estimate *rate = &cell->ops_per_second;
            struct plot_point point = {
                series_of_cell(figures, &chart, cell), cell->fairness, rate->value,
                with_intervals ? rate->low : NAN,      rate->high,     false};
            panel_add(fairness, point);
            point.x = cell->cpu_ns_per_op;
            panel_add(cost, point);
            axis_include(&cost->x, point.x * COST_ROOM);
            axis_include(&cost->x, point.x / COST_ROOM);
        }
    }
    draw_chart(figures, &chart, "tradeoffs",
               keep_format("Throughput%s against fairness (left; the top right is best) and "
                           "against CPU cost (right; the top left is best).%s",
                           with_intervals ? ", with 95% intervals," : "",
                           coverage(analysis, selection)));
}
