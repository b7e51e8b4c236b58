/* A part's key table: settings down, contenders across. */
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

/* The largest effect that a setting has shown; one with no verdict comes after all that have. */
static double interest_of(const struct group *group)
{
    double interest = -1;
    for (size_t i = 0; i < group->comparison_count; i++) {
        const struct comparison *row = &group->comparisons[i];
        double size = fabs(log(row->ratio.value));
        if (!row->regime)
            interest = fmax(interest, row->verdict <= VERDICT_SLOWER ? size : -1 / (1 + size));
    }
    return interest;
}

static const bool *groups_to_show(const struct analysis *analysis, size_t count)
{
    double *interest = KEEP(double, analysis->group_count);
    for (size_t i = 0; i < analysis->group_count; i++)
        interest[i] = interest_of(&analysis->groups[i]);
    size_t *largest = KEEP(size_t, count);
    gsl_sort_largest_index(largest, count, interest, 1, analysis->group_count);
    bool *shown = KEEP(bool, analysis->group_count);
    for (size_t i = 0; i < count; i++)
        shown[largest[i]] = true;
    return shown;
}

struct ratio_table {
    struct table *table;
    struct words baselines;
    struct words contenders;
    const struct metric *metric;
    bool narrow; /* the baseline's own figure would push a contender off the page */
    const char *last_heading;
    unsigned caveats;
};

static void add_row(struct ratio_table *view, const struct group *group,
                    const struct cell_summary *baseline)
{
    const char *heading = baseline->place_label;
    if (view->baselines.count > 1)
        heading = keep_format("%s, against %s", heading, baseline->arm_label);
    if (strcmp(heading, view->last_heading) != 0)
        table_add_heading(view->table, heading);
    view->last_heading = heading;
    struct words cells = WORDS(keep_format("%u", baseline->record->identity.workers),
                               view->narrow ? NULL : cell_figure(baseline, view->metric));
    size_t first = cells.count;
    for (size_t i = 0; i < view->contenders.count; i++)
        words_add(&cells, "");
    for (size_t i = 0; i < group->comparison_count; i++) {
        const struct comparison *row = &group->comparisons[i];
        if (row->regime || row->baseline != baseline)
            continue;
        cells.items[first + words_find(&view->contenders, row->contender->arm_label)] =
            marked_ratio(row);
        view->caveats |= row->caveats;
    }
    table_add_row(view->table, cells);
}

unsigned add_ratio_table(struct document *document, const struct analysis *analysis,
                         size_t most_rows)
{
    struct ratio_table view = {.metric = analysis->run->metric, .last_heading = ""};
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        words_add_once(&view.baselines, analysis->comparisons[i]->baseline->arm_label);
        words_add_once(&view.contenders, analysis->comparisons[i]->contender->arm_label);
    }
    if (view.baselines.count == 0)
        return 0;
    size_t count = MIN(analysis->group_count, MAX(1, most_rows / view.baselines.count));
    document_add(document, BLOCK_PARAGRAPH, "Against %s%s:",
                 view.baselines.count == 1 ? view.baselines.items[0] : "each baseline",
                 count == analysis->group_count
                     ? ""
                     : keep_format(", in the %zu of %zu settings with the largest effects", count,
                                   analysis->group_count));
    view.narrow = view.contenders.count == 3;
    struct words headings = WORDS(
        keep_format("%ss", workload_term(analysis->run,
                                         analysis->groups->cells[0]->record->identity.workload,
                                         "member", "worker")),
        view.narrow ? NULL : view.metric->heading);
    for (size_t i = 0; i < view.contenders.count; i++)
        words_add(&headings, view.contenders.items[i]);
    view.table = document_add_table(document, view.narrow ? "l" : "lrl", headings);
    const bool *shown = groups_to_show(analysis, count);
    struct words settings = {0};
    for (size_t i = 0; i < analysis->group_count; i++)
        words_add_once(&settings, analysis->groups[i].cells[0]->place_label);
    for (size_t setting = 0; setting < settings.count; setting++) {
        for (size_t i = 0; i < analysis->group_count; i++) {
            const struct group *group = &analysis->groups[i];
            if (!shown[i] || strcmp(group->cells[0]->place_label, settings.items[setting]) != 0)
                continue;
            for (size_t j = 0; j < group->cell_count; j++)
                if (group->cells[j]->record->is_baseline)
                    add_row(&view, group, group->cells[j]);
        }
    }
    return view.caveats;
}
