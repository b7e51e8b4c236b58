#include "harness/sources/command/profile.h"

#include "harness/host/context.h"
#include "harness/process/events.h"
#include "harness/sources/command/launch.h"
#include "harness/support/memory.h"
#include "harness/support/numbering.h"
#include "harness/support/quantity.h"
#include "harness/support/source_lines.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_LISTED = 20 };
#define PROFILE_DEADLINE_NS (3600 * NS_PER_S)

struct weighted {
    double ns;
    double weight;
};

struct weighted_samples {
    struct weighted *items;
    size_t count;
};

/* One lock, over all the threads' tables. */
struct merged {
    struct lock_profile figures;
    const struct profile_entry *longest_waiter;
    struct weighted_samples holds;
    struct weighted_samples betweens;
};

/* Each stands for its share of its thread's acquisitions. */
static void add_samples(struct weighted_samples *all, const struct time_samples *samples,
                        uint64_t acquisitions)
{
    for (uint32_t i = 0; i < MIN(samples->count, PROFILE_SAMPLES); i++)
        *APPEND(all->items, all->count) =
            (struct weighted){samples->ns[i], (double)acquisitions / samples->count};
}

static int shortest_first(const void *left, const void *right)
{
    const struct weighted *a = left;
    const struct weighted *b = right;
    return (a->ns > b->ns) - (a->ns < b->ns);
}

static double median_of(struct weighted_samples samples, double clock_ns)
{
    if (samples.count == 0)
        return NAN;
    qsort(samples.items, samples.count, sizeof *samples.items, shortest_first);
    double left = 0;
    for (size_t i = 0; i < samples.count; i++)
        left += samples.items[i].weight / 2;
    size_t middle = 0;
    while (middle + 1 < samples.count && (left -= samples.items[middle].weight) > 0)
        middle++;
    return round(fmax(0, samples.items[middle].ns - clock_ns));
}

static int worst_first(const void *left, const void *right)
{
    const struct lock_profile *a = &((const struct merged *)left)->figures;
    const struct lock_profile *b = &((const struct merged *)right)->figures;
    return (a->wait_ns < b->wait_ns) - (a->wait_ns > b->wait_ns)
               ?: (a->acquisitions < b->acquisitions) - (a->acquisitions > b->acquisitions);
}

static size_t merge_tables(const struct profile_control *control, struct merged **locks)
{
    struct numbering keys = {0};
    size_t count = 0;
    for (uint32_t table = 0; table < MIN(control->common.slots_taken, MOST_THREADS); table++) {
        for (size_t i = 0; i < PROFILE_ENTRIES; i++) {
            const struct profile_entry *entry = &control->tables[table].entries[i];
            if (entry->acquisitions == 0 && entry->wait_ns == 0)
                continue;
            size_t number = number_of(&keys, keep_format("%" PRIxPTR, entry->key));
            struct merged *lock = number < count ? &(*locks)[number] : APPEND(*locks, count);
            if (!lock->longest_waiter || entry->wait_ns > lock->longest_waiter->wait_ns)
                lock->longest_waiter = entry;
            lock->figures.is_many = entry->is_place;
            lock->figures.threads++;
            lock->figures.acquisitions += (double)entry->acquisitions;
            lock->figures.contended += (double)entry->contended;
            lock->figures.wait_ns += (double)entry->wait_ns;
            add_samples(&lock->holds, &entry->holds, entry->acquisitions);
            add_samples(&lock->betweens, &entry->betweens, entry->acquisitions);
        }
    }
    if (count > 0)
        qsort(*locks, count, sizeof **locks, worst_first);
    return count;
}

/* "update (table.c:41)", for the innermost of the frames that is not in a system header. */
static const char *site_of(const struct profile_control *control,
                           const struct code_address frames[PROFILE_FRAMES])
{
    const char *text = "elsewhere";
    for (size_t i = 0; i < PROFILE_FRAMES && frames[i].module_plus_one - 1 < PROFILE_MODULES; i++) {
        const char *path = keep_format("%.1023s", control->modules[frames[i].module_plus_one - 1]);
        /* A return address may already belong to the next line. */
        struct site site = site_at(path, frames[i].offset - 1);
        const char *place = site.file
                                ? keep_format("%s:%d", basename(site.file), site.line)
                                : keep_format("%s+%#" PRIx64, basename(path), frames[i].offset);
        text = site.function ? keep_format("%s (%s)", site.function, place) : place;
        if (!is_wrapper(site))
            break;
    }
    return text;
}

static const char *model_time(double ns)
{
    double unit = pow(10, fmax(0, floor(log10(fmax(ns, 1))) - 1));
    return format_exact_time((int64_t)fmin(round(fmax(ns, 0) / unit) * unit, 1e9));
}

static void summarise(const struct launch *launch, struct program_profile *profile)
{
    const struct profile_control *control =
        (const struct profile_control *)launch->preload->control;
    const struct program_usage *usage = &launch->program.usage;
    struct named_values host = host_context(launch->topology);
    double clock_ns = fmax(named_number(&host, "clock.read_ns"), 0);
    struct merged *locks = NULL;
    profile->lock_count = merge_tables(control, &locks);
    profile->wall_ns = (double)(usage->ended_ns - usage->started_ns);
    for (size_t i = 0; i < profile->lock_count; i++) {
        struct lock_profile figures = locks[i].figures;
        profile->wait_ns += figures.wait_ns;
        if (i >= MOST_LISTED)
            continue;
        figures.site = site_of(control, locks[i].longest_waiter->frames);
        figures.hold_ns = median_of(locks[i].holds, clock_ns);
        figures.between_ns = median_of(locks[i].betweens, clock_ns);
        *APPEND(profile->locks, profile->listed) = figures;
    }
    /* A native lock waits in the kernel, so the time in user mode is work that would remain. */
    profile->shortest_ns =
        fmin(profile->wall_ns, fmax(profile->wall_ns - profile->wait_ns,
                                    (double)usage->user_ns / launch->topology->usable_count));
    const struct lock_profile *hottest = profile->locks;
    if (hottest)
        profile->model_command = keep_format(
            "harness --primitive=pthread,futex-spin,ttas-isb,spin-park --workload=short "
            "--workers=%u --hold=%s --think=%s",
            hottest->threads, model_time(hottest->hold_ns), model_time(hottest->between_ns));
}

bool profile_command(const struct request *request, struct program_profile *profile,
                     struct error *error)
{
    struct preload preload;
    struct launch launch = {.request = request,
                            .topology = topology_load(request->cpus, error),
                            .preload = &preload,
                            .deadline_ns = request->deadline_ns != AUTOMATIC ? request->deadline_ns
                                                                             : PROFILE_DEADLINE_NS};
    if (!launch.topology || !command_check(request, true, error))
        return false;
    if (command_has_placeholder(request))
        return FAIL(error,
                    "a profile is of one run, so give a number in place of " WORKERS_PLACEHOLDER);
    bool ok =
        preload_open(&preload, &profiler_library, sizeof(struct profile_control), NULL, error) &&
        launch_prepare(&launch, error) && launch_run(&launch, error);
    *profile = (struct program_profile){.command = words_join(&request->command, " "),
                                        .failure = events_interrupt() ? "it was interrupted"
                                                                      : launch.failure};
    if (ok)
        summarise(&launch, profile);
    preload_close(&preload);
    return ok;
}
