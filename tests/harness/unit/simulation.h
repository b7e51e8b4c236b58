/* Seeded runs of two locks whose true ratio is known, through the real schedule and reader. */
#ifndef LOCKBENCH_TESTS_HARNESS_UNIT_SIMULATION_H
#define LOCKBENCH_TESTS_HARNESS_UNIT_SIMULATION_H

#include "harness/analysis/analysis.h"

struct simulation {
    uint64_t seed;
    uint32_t settings; /* run with 1, 2, ... workers if `sweeps_workers`, and otherwise with one */
    uint32_t rounds;
    bool sweeps_workers;
    double (*true_ratio)(uint32_t setting); /* NULL for a lock against itself */

    /* The host. Sizes are natural logarithms of speed. */
    double noise;
    bool heavy_tails;  /* noise from Student's t with three degrees of freedom */
    double drift;      /* the most that the host's speed moves from one trial to the next */
    double flip_share; /* of trials before which the host changes between near and far */
    double far_loss;   /* what only the contender loses when far */
};

const struct analysis *simulate(const struct simulation *simulation);

/* A draw from the standard normal distribution. */
double draw_normal(uint64_t *random);

#endif
