/* One trial: new workers on a new mapping, taken through the phases. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_TRIAL_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_TRIAL_H

#include "harness/host/cpu_quota.h"
#include "harness/host/topology.h"
#include "harness/plan/trial_spec.h"
#include "harness/run/events.h"

#include <jansson.h>

/* What all of a run's trials share. */
struct stage {
    const struct topology *topology;
    struct cpu_quota quota;
    struct events events;
    struct cluster *clusters; /* made when a trial first needs one */
};

/*
 * Adds the trial's keys to the record. A crash or a violation is a result; false means that the
 * host could not run the trial. The record is worthless if the stage's events then show an
 * interrupt or a suspension.
 */
bool trial_run(struct stage *stage, const struct trial_spec *spec, json_t *record,
               struct error *error);

#endif
