/* Zipf's law over the statements, drawn in constant time by Walker's alias method. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_POPULARITY_H
#define LOCKBENCH_WORKLOADS_PGSS_POPULARITY_H

#include <stdint.h>

/* A draw picks a column uniformly, then either that column's statement or its alias. */
struct popularity_column {
    uint32_t own_threshold; /* out of 2^32 */
    uint32_t alias;
};

/* Gives statement i a weight of (i + 1) to the power of -skew. Returns 0 or an errno value. */
int popularity_build(struct popularity_column *columns, uint32_t count, double skew);

static inline uint32_t popularity_draw(const struct popularity_column *columns, uint32_t count,
                                       uint64_t random_bits)
{
    uint32_t column = (uint32_t)(((random_bits >> 32) * count) >> 32);
    return (uint32_t)random_bits < columns[column].own_threshold ? column : columns[column].alias;
}

#endif
