/*
 * What one recording adds to an entry, and the relations between counters that follow from it.
 *
 * The values are chosen to make an entry check itself. A duration is a whole number of ticks, and
 * a tick is a power of two of a millisecond, so sums of durations are exact. Two block counts for
 * each phase carry the ticks and their squares, which give the true mean and variance in integers.
 * Every other field grows by a constant, so it tells how many recordings reached it.
 */
#ifndef LOCKBENCH_WORKLOADS_PGSS_SAMPLE_H
#define LOCKBENCH_WORKLOADS_PGSS_SAMPLE_H

#include "workloads/pgss/entry.h"

#define PGSS_TICK_MS 0x1p-10
/* With durations this short, the sums stay exact for 2^43 recordings. */
#define PGSS_MAX_TICKS 1024
#define PGSS_NS_PER_MS 1e6

struct pgss_sample {
    double duration_ms;
    uint64_t rows;
    uint64_t blocks[PGSS_BLOCK_COUNTS];
    int64_t io_ns[PGSS_MAX_IO_TIMES];
    uint64_t wal[PGSS_MAX_WAL_COUNTS];
    uint64_t closing_counts[PGSS_MAX_CLOSING_COUNTS];
};

/* The part that all recordings have in common. */
extern const struct pgss_sample pgss_constant_sample;

/* Which block counts carry a phase's ticks and squared ticks. */
static inline size_t pgss_ticks_field(enum pgss_phase phase)
{
    return phase;
}

static inline size_t pgss_squares_field(enum pgss_phase phase)
{
    return (size_t)PGSS_PHASES + phase;
}

/* Completes a copy of pgss_constant_sample, which from then on serves this phase alone. */
static inline void pgss_set_duration(struct pgss_sample *sample, enum pgss_phase phase,
                                     uint32_t ticks)
{
    sample->duration_ms = ticks * PGSS_TICK_MS;
    sample->blocks[pgss_ticks_field(phase)] = ticks;
    sample->blocks[pgss_squares_field(phase)] = (uint64_t)ticks * ticks;
}

/* Names a part of the counters that no series of whole recordings could produce, or is NULL. */
const char *pgss_inconsistency(const struct pgss_counters *counters, struct pgss_shape shape,
                               bool usage_decays);

#endif
