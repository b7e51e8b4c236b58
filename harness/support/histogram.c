#include "harness/support/histogram.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { STEPS = 1 << HISTOGRAM_STEP_BITS, MAX_COUNT_DIGITS = 15 };

static size_t bucket_of(uint64_t ns)
{
    int shift = 63 - __builtin_clzll(ns | STEPS) - HISTOGRAM_STEP_BITS;
    return MIN((size_t)shift * STEPS + (ns >> shift), (size_t)HISTOGRAM_BUCKETS - 1);
}

static uint64_t lowest_in(size_t bucket)
{
    if (bucket < STEPS)
        return bucket;
    return (STEPS + bucket % STEPS) << (bucket / STEPS - 1);
}

void histogram_add(struct histogram *histogram, uint64_t ns)
{
    histogram->max_ns = MAX(histogram->max_ns, ns);
    histogram->counts[bucket_of(ns)]++;
}

uint64_t histogram_add_series(struct histogram *histogram, uint64_t longest_ns, double gap_ns)
{
    histogram->max_ns = MAX(histogram->max_ns, longest_ns);
    uint64_t added = 0;
    for (size_t bucket = bucket_of(longest_ns) + 1; bucket-- > 0;) {
        uint64_t at_or_above = (uint64_t)((double)(longest_ns - lowest_in(bucket)) / gap_ns) + 1;
        histogram->counts[bucket] += at_or_above - added;
        added = at_or_above;
    }
    return added;
}

void histogram_merge(struct histogram *into, const struct histogram *from)
{
    into->max_ns = MAX(into->max_ns, from->max_ns);
    /* Pages above the maximum were never touched, and reading them would allocate them. */
    for (size_t bucket = 0; bucket <= bucket_of(from->max_ns); bucket++)
        into->counts[bucket] += from->counts[bucket];
}

uint64_t histogram_count(const struct histogram *histogram)
{
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++)
        count += histogram->counts[bucket];
    return count;
}

double histogram_quantile(const struct histogram *histogram, double fraction)
{
    double rank = fmax(1, ceil(fraction * (double)histogram_count(histogram)));
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        double here = (double)histogram->counts[bucket];
        if (rank <= here) {
            double highest = (double)MIN(lowest_in(bucket + 1) - 1, histogram->max_ns);
            double lowest = fmin((double)lowest_in(bucket), highest);
            return round(lowest + (highest - lowest) * rank / here);
        }
        rank -= here;
    }
    return NAN;
}

struct percentiles percentiles_of(const struct histogram *histogram)
{
    uint64_t count = histogram_count(histogram);
    return (struct percentiles){
        .p50_ns = count >= 2 ? histogram_quantile(histogram, 0.5) : NAN,
        .p99_ns = count >= 100 ? histogram_quantile(histogram, 0.99) : NAN,
        .p999_ns = count >= 1000 ? histogram_quantile(histogram, 0.999) : NAN,
        .max_ns = count > 0 ? (double)histogram->max_ns : NAN,
    };
}

char *histogram_encode(const struct histogram *histogram)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = allocated(open_memstream(&text, &length));
    size_t next = 0;
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        if (histogram->counts[bucket] == 0)
            continue;
        fputs(next > 0 ? " " : "", stream);
        if (bucket > next)
            fprintf(stream, "+%zu ", bucket - next);
        fprintf(stream, "%" PRIu64, histogram->counts[bucket]);
        next = bucket + 1;
    }
    fclose(stream);
    return allocated(text);
}

static bool decode(struct histogram *into, const char *text, double *count)
{
    uint64_t bucket = 0;
    while (*text) {
        bool skip = *text == '+';
        const char *digits = text + skip;
        uint64_t number = 0;
        for (text = digits; isdigit((unsigned char)*text); text++) {
            if (text - digits == MAX_COUNT_DIGITS)
                return false;
            number = number * 10 + (uint64_t)(*text - '0');
        }
        if (text == digits || bucket >= HISTOGRAM_BUCKETS || (*text && *text++ != ' '))
            return false;
        if (into && !skip)
            into->counts[bucket] += number;
        *count += skip ? 0 : (double)number;
        bucket += skip ? number : 1;
    }
    return true;
}

bool histogram_decode(struct histogram *into, const char *text)
{
    return decode(into, text, &(double){0});
}

double histogram_encoded_count(const char *text)
{
    double count = 0;
    return decode(NULL, text, &count) ? count : NAN;
}
