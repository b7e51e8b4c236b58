/* A study fitted to this host and to a budget of time. */
#ifndef LOCKBENCH_HARNESS_STUDY_DESIGN_H
#define LOCKBENCH_HARNESS_STUDY_DESIGN_H

#include "harness/plan/plan.h"
#include "harness/study/study.h"

struct study_design {
    const struct study *study;
    const struct topology *topology;

    const struct request *overrides; /* from the command line */

    /* Set by design_study. There is a plan for each part that this host can run. */
    int64_t budget_ns;
    struct plan *plans;
    size_t plan_count;
    double *shares; /* of sweep_ns, for each plan */

    int64_t sweep_ns;   /* for all the plans */
    double wanted_ns;   /* what they need for full windows */
    int64_t confirm_ns; /* for the long windows after them */
    uint64_t seed;
    struct words taken;         /* those of the overrides that some part has taken */
    bool impossible;            /* no part can run here; the error gives one part's reason */
    struct study_record record; /* for the header of the result file */
};

bool design_study(struct study_design *design, struct error *error);

#endif
