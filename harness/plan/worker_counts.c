#include "harness/plan/worker_counts.h"

#include "harness/plan/cell.h"
#include "harness/plan/request.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { MOST_MULTIPLES = 4 };

/* Doublings, each level's size, and the multiples of the largest part if they are few. */
static void mark_sweep(bool *wanted, const struct topology *topology)
{
    uint32_t cpus = MIN(topology->usable_count, MAX_WORKERS);
    for (uint32_t count = 1; count < cpus; count *= 2)
        wanted[count] = true;
    wanted[cpus] = wanted[MIN(topology->orders[PIN_CORE].count, cpus)] = true;
    struct topology_level *levels = NULL;
    size_t level_count = topology_levels(topology, &levels);
    for (size_t i = 0; i < level_count; i++) {
        uint32_t size = MIN(levels[i].cpu_count, cpus);
        for (uint32_t count = size; count <= (cpus < size * (MOST_MULTIPLES + 1) ? cpus : size);
             count += size)
            wanted[count] = true;
    }
}

static bool add_range(struct words *counts, const char *text)
{
    char *last_text = keep_text(text);
    const char *first_text = strsep(&last_text, "-");
    int64_t first = 0;
    int64_t last = 0;
    struct error not_a_range;
    if (!last_text || !parse_integer(first_text, 1, MAX_WORKERS, &first, &not_a_range) ||
        !parse_integer(last_text, first, MAX_WORKERS, &last, &not_a_range))
        return false;
    for (; first <= last; first++)
        words_add(counts, keep_format("%d", (int)first));
    return true;
}

struct words worker_counts(const struct words *typed, const struct topology *topology)
{
    struct words counts = {0};
    bool *wanted = NULL;
    for (size_t i = 0; i < typed->count; i++) {
        if (strcasecmp(typed->items[i], "sweep") == 0)
            mark_sweep(wanted = KEEP(bool, MAX_WORKERS + 1), topology);
        else if (!add_range(&counts, typed->items[i]))
            words_add(&counts, typed->items[i]);
    }
    if (!wanted)
        return counts;
    struct words ordered = {0};
    struct error said_by_the_plan;
    for (size_t i = 0; i < counts.count; i++) {
        uint32_t count = 0;
        if (parse_workers(counts.items[i], topology->usable_count, &count, &said_by_the_plan))
            wanted[count] = true;
        else
            words_add(&ordered, counts.items[i]);
    }
    for (uint32_t count = 1; count <= MAX_WORKERS; count++)
        if (wanted[count])
            words_add(&ordered, keep_format("%u", count));
    return ordered;
}
