/* What a workload measures besides speed, in the setting where the arms differ most in it. */
#include "harness/analysis/labels.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <fnmatch.h>
#include <math.h>

enum { MOST_ARMS_LISTED = 6 };

struct spread {
    const struct group *group;
    const struct cell_summary *lowest;
    const struct cell_summary *highest;
    double width;
};

static struct spread spread_in(const struct group *group, const char *name)
{
    struct spread spread = {.group = group};
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < group->cell_count; i++) {
        double value = named_number(&group->cells[i]->measures, name);
        spread.lowest = value < low ? group->cells[i] : spread.lowest;
        spread.highest = value > high ? group->cells[i] : spread.highest;
        low = fmin(low, value);
        high = fmax(high, value);
    }
    spread.width = high - low;
    return spread;
}

/* A measure's unit is the end of its name. */
static const char *format_measure(const char *name, double value)
{
    if (fnmatch("*_ns", name, 0) == 0)
        return format_time(value);
    return fnmatch("*_us", name, 0) == 0 ? format_time(value * NS_PER_US) : format_number(value);
}

static const char *beside_speed(const struct cell_summary *cell, const char *name)
{
    return keep_format("%s with %s (%s ops/s)",
                       format_measure(name, named_number(&cell->measures, name)), cell->arm_label,
                       format_number(cell->ops_per_second.value));
}

static const char *values_phrase(const struct spread *spread, const char *name, size_t most)
{
    struct words values = {0};
    size_t zeros = 0;
    double slowest = NAN; /* of those with a zero */
    double fastest = NAN;
    const struct group *group = spread->group;
    for (size_t i = 0; i < group->cell_count; i++)
        zeros += named_number(&group->cells[i]->measures, name) == 0;
    for (size_t i = 0; i < group->cell_count; i++) {
        const struct cell_summary *cell = group->cells[i];
        double value = named_number(&cell->measures, name);
        if (value == 0 && zeros > 1) {
            slowest = fmin(slowest, cell->ops_per_second.value);
            fastest = fmax(fastest, cell->ops_per_second.value);
        } else if (!isnan(value)) {
            words_add(&values, beside_speed(cell, name));
        }
    }
    if (zeros > 1)
        words_add(&values, keep_format("0 with %zu others (%s to %s ops/s)", zeros,
                                       format_number(slowest), format_number(fastest)));
    if (values.count <= most)
        return words_in_prose(&values, "and");
    return keep_format("from %s to %s", beside_speed(spread->lowest, name),
                       beside_speed(spread->highest, name));
}

void add_measures_answer(struct document *document, const struct analysis *analysis)
{
    struct words names = {0};
    for (size_t i = 0; i < analysis->run->cell_count; i++) {
        const struct named_values *measures = &analysis->cells[i].measures;
        for (size_t j = 0; j < measures->count; j++)
            if (measures->items[j].value.kind != VALUE_UNKNOWN &&
                fnmatch("*_bytes", measures->items[j].name, 0) != 0) /* sizes are no outcome */
                words_add_once(&names, measures->items[j].name);
    }
    struct words zeros = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        struct spread widest = {.width = -1};
        double largest = 0;
        for (size_t j = 0; j < analysis->group_count; j++) {
            struct spread spread = spread_in(&analysis->groups[j], name);
            widest = spread.width > widest.width ? spread : widest;
            if (spread.highest)
                largest = fmax(largest, fabs(named_number(&spread.highest->measures, name)));
        }
        if (!widest.highest || !widest.lowest)
            continue;
        if (largest == 0 && widest.width == 0)
            words_add(&zeros, name);
        /* A 1 that all arms share is a flag that describes the set-up. */
        else if (widest.width > 0 || largest != 1)
            document_add(document, BLOCK_BULLET, "%s%s (%s): %s.", name,
                         widest.width > 0 ? ", where the arms differ most" : "",
                         group_label(widest.highest),
                         values_phrase(&widest, name, MOST_ARMS_LISTED));
    }
    if (zeros.count > 0)
        document_add(document, BLOCK_BULLET, "Zero wherever measured: %s.",
                     words_in_prose(&zeros, "and"));
}
