/*
 * The sorted times are cut into four runs, and neighbours are joined again until every run that is
 * left stands clearly apart from the next.
 */
#include "harness/analysis/regimes.h"

#include "harness/support/memory.h"
#include "harness/support/numbering.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

enum { FEWEST_TRIALS = 4, FEWEST_TRIALS_PERCENT = 3 };
/* The middle half of a regime spans less than this share of the distance to its neighbour. */
#define WIDEST_SPREAD 0.25

const char *const regime_names[] = {"near", "mid", "mid-far", "far", NULL};

struct clusters {
    const double *sorted_ns;
    size_t starts[MAX_REGIMES + 1]; /* and the end of the last */
    size_t count;
};

/* Otsu's threshold: the cut that leaves the least variance within the two sides. */
static size_t best_cut(const double *sorted_ns, size_t start, size_t end)
{
    double total = 0;
    for (size_t i = start; i < end; i++)
        total += log(sorted_ns[i]);
    size_t best = start;
    double best_score = 0;
    double below = 0;
    for (size_t cut = start + 1; cut < end; cut++) {
        below += log(sorted_ns[cut - 1]);
        double left = (double)(cut - start);
        double right = (double)(end - cut);
        double score = left * right * pow((total - below) / right - below / left, 2);
        if (sorted_ns[cut] > sorted_ns[cut - 1] && score > best_score) {
            best_score = score;
            best = cut;
        }
    }
    return best;
}

static size_t size_of(const struct clusters *clusters, size_t i)
{
    return clusters->starts[i + 1] - clusters->starts[i];
}

static double quartile_ns(const struct clusters *clusters, size_t i, size_t quarters)
{
    return clusters->sorted_ns[clusters->starts[i] + size_of(clusters, i) * quarters / 4];
}

static double distance_to_next(const struct clusters *clusters, size_t i)
{
    return log(quartile_ns(clusters, i + 1, 2) / quartile_ns(clusters, i, 2));
}

static bool apart_from_next(const struct clusters *clusters, size_t i)
{
    double distance = distance_to_next(clusters, i);
    for (size_t side = i; side <= i + 1; side++) {
        size_t size = size_of(clusters, side);
        double spread = log(quartile_ns(clusters, side, 3) / quartile_ns(clusters, side, 1));
        if (size < FEWEST_TRIALS || spread > WIDEST_SPREAD * distance ||
            size * 100 < clusters->starts[clusters->count] * FEWEST_TRIALS_PERCENT)
            return false;
    }
    return distance >= log(REGIME_FACTOR);
}

static bool join_closest_alike(struct clusters *clusters)
{
    size_t closest = MAX_REGIMES;
    for (size_t i = 0; i + 1 < clusters->count; i++)
        if (!apart_from_next(clusters, i) &&
            (closest == MAX_REGIMES ||
             distance_to_next(clusters, i) < distance_to_next(clusters, closest)))
            closest = i;
    if (closest == MAX_REGIMES)
        return false;
    for (size_t i = closest + 1; i < clusters->count; i++)
        clusters->starts[i] = clusters->starts[i + 1];
    clusters->count--;
    return true;
}

struct regime_set regimes_among(double *transfer_ns, size_t count)
{
    gsl_sort(transfer_ns, 1, count);
    size_t middle = best_cut(transfer_ns, 0, count);
    size_t ends[] = {best_cut(transfer_ns, 0, middle), middle, best_cut(transfer_ns, middle, count),
                     count};
    struct clusters clusters = {.sorted_ns = transfer_ns};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (ends[i] > clusters.starts[clusters.count])
            clusters.starts[++clusters.count] = ends[i];
    while (join_closest_alike(&clusters))
        continue;
    struct regime_set set = {.count = clusters.count};
    for (size_t i = 0; i < set.count; i++)
        set.items[i] = (struct regime){
            .name = regime_names[i > 0 && i + 1 == set.count ? MAX_REGIMES - 1 : i],
            .median_ns = quartile_ns(&clusters, i, 2),
            .highest_ns = transfer_ns[clusters.starts[i + 1] - 1],
            .trials = size_of(&clusters, i),
        };
    return set;
}

struct probes {
    const char *cpus;
    double *transfer_ns;
    size_t count;
};

struct regimes regimes_of_run(const struct run_record *run)
{
    struct probes *probes = KEEP(struct probes, run->trial_count);
    struct numbering sets = {0};
    for (size_t i = 0; i < run->trial_count; i++) {
        const struct trial_record *trial = run->trials[i];
        if (isnan(trial->transfer_before_ns))
            continue;
        struct probes *own = &probes[number_of(&sets, trial->cpus)];
        own->cpus = trial->cpus;
        *APPEND(own->transfer_ns, own->count) = trial->transfer_before_ns;
    }

    struct regimes regimes = {0};
    for (size_t i = 0; i < sets.texts.count; i++) {
        struct regime_set set = regimes_among(probes[i].transfer_ns, probes[i].count);
        set.cpus = probes[i].cpus;
        if (set.count > 1)
            *APPEND(regimes.sets, regimes.count) = set;
    }
    return regimes;
}

const char *regime_of_trial(const struct regimes *regimes, const struct trial_record *trial)
{
    for (size_t i = 0; i < regimes->count; i++) {
        const struct regime_set *set = &regimes->sets[i];
        for (size_t j = 0; set->cpus == trial->cpus && j < set->count; j++)
            if (trial->transfer_before_ns <= set->items[j].highest_ns)
                return set->items[j].name;
    }
    return NULL;
}
