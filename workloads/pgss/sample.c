#include "workloads/pgss/sample.h"

#include <float.h>
#include <math.h>

/* 1/64 ms, so that converted I/O times add exactly too. */
#define IO_UNIT_NS INT64_C(15625)
#define FIRST_CONSTANT_BLOCK_FIELD (2 * PGSS_PHASES)

const struct pgss_sample pgss_constant_sample = {
    .rows = 1,
    .blocks = {[FIRST_CONSTANT_BLOCK_FIELD] = 1, 2, 3, 4, 5, 6},
    .io_ns = {IO_UNIT_NS, 3 * IO_UNIT_NS, 5 * IO_UNIT_NS, 7 * IO_UNIT_NS, 9 * IO_UNIT_NS,
              11 * IO_UNIT_NS},
    .wal = {1, 2, 3, 4},
    .closing_counts = {2, 1, 1, 3},
};

/* False for NaN. */
static bool within(double value, double expected, double tolerance)
{
    return fabs(value - expected) <= tolerance;
}

static bool plausible_extremes(const struct pgss_counters *counters, enum pgss_phase phase)
{
    double calls = (double)counters->calls[phase];
    double min_ms = counters->min_ms[phase];
    double max_ms = counters->max_ms[phase];
    /* Each extreme occurred at least once, and all the other durations lay between them. */
    return min_ms >= PGSS_TICK_MS && max_ms <= PGSS_MAX_TICKS * PGSS_TICK_MS &&
           max_ms + (calls - 1) * min_ms <= counters->total_ms[phase] &&
           min_ms + (calls - 1) * max_ms >= counters->total_ms[phase];
}

static bool phase_is_blank(const struct pgss_counters *counters, enum pgss_phase phase)
{
    return counters->total_ms[phase] == 0 && counters->min_ms[phase] == 0 &&
           counters->max_ms[phase] == 0 && counters->mean_ms[phase] == 0 &&
           counters->squared_deviations[phase] == 0;
}

static const char *phase_inconsistency(const struct pgss_counters *counters, enum pgss_phase phase)
{
    double calls = (double)counters->calls[phase];
    double total_ms = (double)counters->blocks[pgss_ticks_field(phase)] * PGSS_TICK_MS;
    double squares =
        (double)counters->blocks[pgss_squares_field(phase)] * PGSS_TICK_MS * PGSS_TICK_MS;

    if (counters->total_ms[phase] != total_ms)
        return "total time";
    if (counters->calls[phase] == 0)
        return phase_is_blank(counters, phase) ? NULL : "call count";
    if (!plausible_extremes(counters, phase))
        return "minimum or maximum";

    /*
     * Worst-case bounds, so a sound lock is never accused. Each update rounds the mean by at most
     * half an epsilon of the maximum. Its error enters both factors of each squared deviation,
     * whose sum is rounded in turn. The 8 covers the arithmetic here. After 10^10 calls the mean
     * is still checked to about 2 parts in a million of the maximum.
     */
    double mean_tolerance_ms = (calls + 8) * DBL_EPSILON * counters->max_ms[phase];
    double variance_tolerance = 4 * counters->max_ms[phase] * mean_tolerance_ms;
    double mean_ms = total_ms / calls;
    double variance = squares / calls - mean_ms * mean_ms;
    if (!within(counters->mean_ms[phase], mean_ms, mean_tolerance_ms))
        return "mean";
    if (!within(counters->squared_deviations[phase] / calls, variance, variance_tolerance))
        return "variance";
    return NULL;
}

static bool are_multiples(const union pgss_field *totals, const uint64_t *amounts, size_t count,
                          uint64_t recordings)
{
    for (size_t field = 0; field < count; field++) {
        if (totals[field].count != amounts[field] * recordings)
            return false;
    }
    return true;
}

static const char *tail_inconsistency(const union pgss_field *tail, struct pgss_shape shape,
                                      bool usage_decays, uint64_t recordings)
{
    const struct pgss_sample *each = &pgss_constant_sample;
    for (size_t field = 0; field < shape.usage; field++) {
        double each_ms = (double)each->io_ns[field] / PGSS_NS_PER_MS;
        if (tail[field].real != each_ms * (double)recordings)
            return "I/O time";
    }
    double full_usage = PGSS_INITIAL_USAGE + (double)recordings;
    double least_usage = usage_decays ? 0 : full_usage;
    if (!(tail[shape.usage].real >= least_usage && tail[shape.usage].real <= full_usage))
        return "usage";
    if (!are_multiples(&tail[shape.wal], each->wal, shape.jit - shape.wal, recordings))
        return "WAL count";
    for (size_t field = shape.jit; field < shape.parallel; field++) {
        if (tail[field].count != 0)
            return "JIT counter";
    }
    if (!are_multiples(&tail[shape.parallel], each->closing_counts, shape.end - shape.parallel,
                       recordings))
        return "count of parallel workers or cached plans";
    return NULL;
}

const char *pgss_inconsistency(const struct pgss_counters *counters, struct pgss_shape shape,
                               bool usage_decays)
{
    const struct pgss_sample *each = &pgss_constant_sample;
    uint64_t recordings = counters->calls[PGSS_PLAN] + counters->calls[PGSS_EXECUTE];
    if (counters->rows != each->rows * recordings)
        return "call or row count";
    for (size_t field = (size_t)FIRST_CONSTANT_BLOCK_FIELD; field < PGSS_BLOCK_COUNTS; field++) {
        if (counters->blocks[field] != each->blocks[field] * recordings)
            return "block count";
    }

    const char *part = tail_inconsistency(counters->tail, shape, usage_decays, recordings);
    for (enum pgss_phase phase = PGSS_PLAN; !part && phase < PGSS_PHASES; phase++)
        part = phase_inconsistency(counters, phase);
    return part;
}
