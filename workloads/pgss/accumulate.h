/*
 * Adding one recording to counters that nobody else is writing.
 *
 * The counters are reached through a volatile pointer, and the sample lives in memory that the
 * lock's functions could see. So the compiler can neither drop an update nor move a division out
 * of the critical section.
 */
#ifndef LOCKBENCH_WORKLOADS_PGSS_ACCUMULATE_H
#define LOCKBENCH_WORKLOADS_PGSS_ACCUMULATE_H

#include "workloads/guarded_counter.h"
#include "workloads/pgss/sample.h"

/* For what must be compiled anew for each constant argument. */
#define PGSS_SPECIALISED static inline __attribute__((always_inline))

/* Welford's running mean and sum of squared deviations. */
PGSS_SPECIALISED void pgss_add_duration(volatile struct pgss_counters *counters,
                                        enum pgss_phase phase, uint64_t calls, double duration_ms)
{
    counters->total_ms[phase] += duration_ms;
    if (calls == 1) {
        counters->min_ms[phase] = duration_ms;
        counters->max_ms[phase] = duration_ms;
        counters->mean_ms[phase] = duration_ms;
        return;
    }

    double mean_ms = counters->mean_ms[phase];
    double deviation_ms = duration_ms - mean_ms;
    /* Signed, as in PostgreSQL: x86-64 has no single instruction for the unsigned conversion. */
    mean_ms += deviation_ms / (double)(int64_t)calls;
    counters->mean_ms[phase] = mean_ms;
    counters->squared_deviations[phase] += deviation_ms * (duration_ms - mean_ms);
    if (duration_ms < counters->min_ms[phase])
        counters->min_ms[phase] = duration_ms;
    if (duration_ms > counters->max_ms[phase])
        counters->max_ms[phase] = duration_ms;
}

/* The loops are unrolled because PostgreSQL names each field, and so has no branches here. */
PGSS_SPECIALISED void pgss_add_resources(volatile struct pgss_counters *counters,
                                         struct pgss_shape shape, const struct pgss_sample *sample)
{
    counters->rows += sample->rows;
#pragma GCC unroll 16
    for (size_t field = 0; field < PGSS_BLOCK_COUNTS; field++)
        counters->blocks[field] += sample->blocks[field];
#pragma GCC unroll 16
    for (size_t field = 0; field < shape.usage; field++)
        counters->tail[field].real += (double)sample->io_ns[field] / PGSS_NS_PER_MS;
    counters->tail[shape.usage].real += 1;
#pragma GCC unroll 16
    for (size_t field = shape.wal; field < shape.jit; field++)
        counters->tail[field].count += sample->wal[field - shape.wal];
#pragma GCC unroll 16
    for (size_t field = shape.parallel; field < shape.end; field++)
        counters->tail[field].count += sample->closing_counts[field - shape.parallel];
}

PGSS_SPECIALISED void pgss_accumulate(struct lb_worker *worker, struct pgss_counters *counters,
                                      struct pgss_shape shape, enum pgss_phase phase,
                                      const struct pgss_sample *sample)
{
    uint64_t calls = increment_across_hold(worker, &counters->calls[phase]);
    pgss_add_duration(counters, phase, calls, sample->duration_ms);
    pgss_add_resources(counters, shape, sample);
}

#endif
