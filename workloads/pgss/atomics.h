/*
 * update=atomics: each field is updated on its own, with no lock, so a reader may see part of a
 * recording. Welford's method needs three fields to change together. In its place the entry keeps
 * the sum of squared durations in squared_deviations, leaves mean_ms zero, and readers derive both.
 */
#ifndef LOCKBENCH_WORKLOADS_PGSS_ATOMICS_H
#define LOCKBENCH_WORKLOADS_PGSS_ATOMICS_H

#include "workloads/pgss/sample.h"
#include "workloads/workload.h"

void pgss_add_atomically(struct lb_worker *worker, struct pgss_counters *counters,
                         const struct pgss_shape *shape, enum pgss_phase phase,
                         const struct pgss_sample *sample);

/* Returns the product. */
double pgss_scale_atomically(double *field, double factor);

/* Gives a private copy the mean and the squared deviations that the other designs store. */
void pgss_derive_moments(struct pgss_counters *copy);

#endif
