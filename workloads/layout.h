/* Arithmetic for placing locks of any size, and their data, in shared memory. */
#ifndef LOCKBENCH_WORKLOADS_LAYOUT_H
#define LOCKBENCH_WORKLOADS_LAYOUT_H

#include "workloads/workload.h"

/* The alignment of a structure that holds this lock beside 8-byte fields. */
static inline size_t alignment_with_lock(const struct lb_primitive *lock)
{
    return lock->lock_alignment > sizeof(uint64_t) ? lock->lock_alignment : sizeof(uint64_t);
}

/* From the start of a lock to the first 8-byte field behind it. */
static inline size_t offset_behind_lock(const struct lb_primitive *lock)
{
    return lb_round_up(lock->lock_size, sizeof(uint64_t));
}

/* Adds a region that disturbs no other to a layout of *total_bytes, and returns its offset. */
static inline size_t reserve_region(size_t *total_bytes, size_t region_bytes)
{
    size_t offset = *total_bytes;
    *total_bytes += lb_round_up(region_bytes, LB_SLOT_SPACING);
    return offset;
}

static inline void *at_offset(void *base, size_t offset_bytes)
{
    return (char *)base + offset_bytes;
}

#endif
