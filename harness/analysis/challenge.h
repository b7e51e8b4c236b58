/* Whether one lock, the last arm, has no bad case: in each setting it is held against every rival.
 */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_CHALLENGE_H
#define LOCKBENCH_HARNESS_ANALYSIS_CHALLENGE_H

#include "harness/analysis/analysis.h"

#define CHALLENGE_FLOOR 0.9
#define CHALLENGE_FAIRNESS_SLACK 0.05
#define CHALLENGE_TAIL_FACTOR 2.0

enum floor_outcome { FLOOR_HOLDS, FLOOR_FAILS, FLOOR_OPEN, FLOOR_OUTCOME_COUNT };

/* One setting. The reference is the first arm. Ratios are above 1 when the challenger is the
 * better. */
struct challenge_row {
    const struct cell_summary *challenger;
    const struct cell_summary *rival; /* the one that decides the outcome; NULL if none is ranked */
    struct estimate against_rival;
    enum floor_outcome outcome;
    struct estimate against_reference;
    bool contended;         /* the reference had to wait at least once in 1000 acquisitions */
    double fairness_change; /* of Jain's index, from the reference's */
    struct estimate tail;   /* its p99 operation time over the reference's */
    unsigned caveats;
};

struct challenge {
    struct challenge_row *rows;
    size_t count;
    size_t outcomes[FLOOR_OUTCOME_COUNT];
    size_t contended;
    size_t less_fair;
    size_t longer_tails;
    /* Geometric means of against_reference. */
    struct estimate gain;
    struct estimate contended_gain;
};

/* Adds the settings of one part to a challenge that started zeroed. */
void challenge_add(struct challenge *challenge, const struct analysis *analysis);
/* The challenger against one rival of its group. */
enum floor_outcome floor_outcome_of(const struct group *group, const struct cell_summary *rival,
                                    struct estimate *lead);
bool challenge_row_is_less_fair(const struct challenge_row *row);
bool challenge_row_has_longer_tail(const struct challenge_row *row);

#endif
