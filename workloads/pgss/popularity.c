#include "workloads/pgss/popularity.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* Scales the weights so that a full column holds 1. */
static void weigh(double *weights, uint32_t count, double skew)
{
    double total = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        weights[rank] = pow(rank + 1.0, -skew);
        total += weights[rank];
    }
    for (uint32_t rank = 0; rank < count; rank++)
        weights[rank] *= count / total;
}

/*
 * The weights descend, so no work lists are needed: short columns are topped up from the tail
 * inwards by one donor at the head, and a donor that falls short is topped up by the next.
 */
static void level(struct popularity_column *columns, double *weights, uint32_t count)
{
    uint32_t donor = 0;
    uint32_t tail = count - 1;
    while (donor < tail) {
        uint32_t short_column;
        if (weights[donor] < 1)
            short_column = donor++;
        else if (weights[tail] < 1)
            short_column = tail--;
        else
            break; /* what remains is full, up to rounding */

        columns[short_column] = (struct popularity_column){
            .own_threshold = (uint32_t)(fmax(weights[short_column], 0) * 0x1p32),
            .alias = donor,
        };
        weights[donor] -= 1 - weights[short_column];
    }
}

int popularity_build(struct popularity_column *columns, uint32_t count, double skew)
{
    double *weights = calloc(count, sizeof(*weights));
    if (!weights)
        return ENOMEM;

    for (uint32_t column = 0; column < count; column++)
        columns[column] = (struct popularity_column){.own_threshold = UINT32_MAX, .alias = column};
    weigh(weights, count, skew);
    level(columns, weights, count);
    free(weights);
    return 0;
}
