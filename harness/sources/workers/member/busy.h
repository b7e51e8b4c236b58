/*
 * The busy work behind --hold and --think. There is one copy, since copies of a loop at different
 * addresses can differ in speed by more than the locks do. It is work, not a wait for the clock:
 * a worker that loses its CPU still has the rest to do.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_BUSY_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_BUSY_H

#include <stdint.h>

/* Passing on the same `chain` stops the processor from overlapping successive calls. */
void busy_work(uint64_t steps, uint64_t *chain);

/* Steps per nanosecond, against the monotonic clock. */
double busy_calibrate(void);
uint64_t busy_steps(int64_t ns, double steps_per_ns);
/* How long one call really takes. */
double busy_measure_ns(uint64_t steps);

/* The same from a few tens of microseconds, to follow the speed of a CPU from trial to trial. */
double busy_sample_ns(uint64_t steps);

#endif
