/* Runs a designed study: its parts together, then the long windows. */
#ifndef LOCKBENCH_HARNESS_STUDY_STUDY_RUN_H
#define LOCKBENCH_HARNESS_STUDY_STUDY_RUN_H

#include "harness/run/execution.h"
#include "harness/study/design.h"

bool study_run(struct execution *execution, struct study_design *design, struct error *error);

#endif
