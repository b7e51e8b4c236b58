#include "harness/analysis/selection.h"

#include "harness/support/memory.h"
#include "harness/support/names.h"
#include "harness/support/quantity.h"

#include <string.h>
#include <sys/param.h>

static const char *arm_name(const struct run_record *run, const struct cell_record *cell)
{
    struct value value = identity_axis_value(&cell->identity, cell->compare);
    return value.kind == VALUE_INTEGER && run_param_is_time(run, cell->compare)
               ? format_exact_time(value.integer)
               : value_text(value);
}

static bool keep_locks(struct run_record *run, const struct words *typed, struct error *error)
{
    struct words present = {0};
    struct words chosen = {0};
    for (size_t i = 0; i < run->cell_count; i++)
        words_add_once(&present, run->cells[i]->identity.primitive);
    for (size_t i = 0; i < typed->count; i++) {
        size_t position = 0;
        if (strcmp(typed->items[i], "all") == 0)
            return true;
        if (!name_choose(&present, "lock", typed->items[i], &position, error))
            return FAIL_WITHIN(error, "--primitive: %s", run->name);
        words_add_once(&chosen, name_among(&present, typed->items[i]));
    }
    if (chosen.count == 0 || chosen.count == present.count)
        return true;
    size_t kept = 0;
    for (size_t i = 0; i < run->cell_count; i++)
        if (words_contain(&chosen, run->cells[i]->identity.primitive))
            run->cells[kept++] = run->cells[i];
    run->cell_count = kept;
    run->selection = keep_format("%zu of its %zu locks", chosen.count, present.count);
    return true;
}

static bool choose_baseline(const struct run_record *run, const char **name, struct error *error)
{
    struct words arms = {0};
    for (size_t i = 0; i < run->cell_count; i++)
        words_add_once(&arms, arm_name(run, run->cells[i]));
    int64_t ns = 0;
    struct error no_time;
    if (parse_time(*name, 0, INT64_MAX / 2, &ns, &no_time))
        *name = format_exact_time(ns);
    size_t position = 0;
    if (!name_choose(&arms, "arm", *name, &position, error))
        return FAIL_WITHIN(error, "--baseline: %s", run->name);
    *name = name_among(&arms, *name);
    return true;
}

/* Views expect a baseline before its contenders. Returns whether it is another than it was. */
static bool rebase_plan(const struct run_record *run, struct cell_record **cells, size_t count,
                        const char *baseline)
{
    uint32_t first = UINT32_MAX;
    uint32_t named = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        first = MIN(first, cells[i]->identity.arm);
        if (baseline && strcmp(arm_name(run, cells[i]), baseline) == 0)
            named = MIN(named, cells[i]->identity.arm);
    }
    uint32_t arm = named < UINT32_MAX ? named : first;
    size_t placed = 0;
    for (size_t i = 0; arm > 0 && i < count; i++) {
        struct cell_record *cell = cells[i];
        if (!(cell->is_baseline = cell->identity.arm == arm))
            continue;
        memmove(cells + placed + 1, cells + placed, (i - placed) * sizeof(struct cell_record *));
        cells[placed++] = cell;
    }
    return arm > 0;
}

bool select_cells(struct run_record *run, const struct words *locks, const char *baseline,
                  struct error *error)
{
    if (!keep_locks(run, locks, error) || (baseline && !choose_baseline(run, &baseline, error)))
        return false;
    baseline = baseline ?: locks->count > 0 ? locks->items[0] : NULL;
    bool rebased = false;
    for (size_t start = 0, end = 0; baseline && start < run->cell_count; start = end) {
        while (end < run->cell_count &&
               run->cells[end]->plan_order == run->cells[start]->plan_order)
            end++;
        rebased |= rebase_plan(run, run->cells + start, end - start, baseline);
    }
    if (rebased)
        run->selection =
            run->selection ? keep_format("%s, and the baseline", run->selection) : "the baseline";
    /* These read their meaning from the places of the arms. */
    for (size_t i = 0; run->selection && run->study && i < run->study->part_count; i++)
        run->study->parts[i].interaction = run->study->parts[i].challenge = false;
    return true;
}
