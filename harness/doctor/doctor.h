/* How fit a host is for measuring, and what would make it fitter. */
#ifndef LOCKBENCH_HARNESS_DOCTOR_DOCTOR_H
#define LOCKBENCH_HARNESS_DOCTOR_DOCTOR_H

#include "harness/analysis/analysis.h"
#include "harness/host/topology.h"
#include "harness/report/render/document.h"

/* How many of the usable CPUs others keep busy, over half a second. */
double measure_background_cpus(const struct topology *topology);

/* `control` is a run of one lock against itself. */
const struct document *diagnose(const struct topology *topology, const struct analysis *control,
                                double background_cpus);

#endif
