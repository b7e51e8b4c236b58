/*
 * Whether one lock, the last arm, has no bad case. In each setting it is held against the best of
 * the other arms. Every third round picks that rival and the rest judge the pair, since a rival
 * picked from the rounds that judge it would have luck on its side.
 */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_CHALLENGE_H
#define LOCKBENCH_HARNESS_ANALYSIS_CHALLENGE_H

#include "harness/analysis/analysis.h"

#define CHALLENGE_FLOOR 0.9
#define CHALLENGE_FAIRNESS_SLACK 0.05
#define CHALLENGE_WAIT_FACTOR 1.25

enum floor_outcome { FLOOR_HOLDS, FLOOR_FAILS, FLOOR_OPEN, FLOOR_OUTCOME_COUNT };

/* One setting. The reference is the first arm. */
struct challenge_row {
    const struct cell_summary *challenger;
    const struct cell_summary *rival; /* NULL if none is ranked */
    struct estimate against_rival;    /* above 1 when the challenger is the better */
    enum floor_outcome outcome;
    struct estimate against_reference;
    bool contended;         /* the reference had to wait at least once in 1000 acquisitions */
    double fairness_change; /* of Jain's index, from the reference's */
    /* Medians over the trials. */
    double longest_wait_ns;
    double reference_longest_wait_ns;
};

struct challenge {
    struct challenge_row *rows;
    size_t count;
    size_t outcomes[FLOOR_OUTCOME_COUNT];
    size_t contended;
    size_t less_fair;
    size_t longer_waits;
    /* Geometric means of against_reference. */
    double gain;
    double contended_gain;
};

/* Adds the settings of one part to a challenge that started zeroed. */
void challenge_add(struct challenge *challenge, const struct analysis *analysis);

bool challenge_row_is_less_fair(const struct challenge_row *row);
bool challenge_row_waits_longer(const struct challenge_row *row);

#endif
