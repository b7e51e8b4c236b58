/* The chained hash table that holds the entries, and the layout of an entry with its lock. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_HASH_TABLE_H
#define LOCKBENCH_WORKLOADS_PGSS_HASH_TABLE_H

#include "workloads/layout.h"
#include "workloads/pgss/entry.h"

/* Chains name a slot by its index plus one, and end with zero. */
struct pgss_link {
    _Atomic uint32_t next;
    uint32_t hash;
};

struct pgss_table {
    uint32_t slot_count;
    uint32_t bucket_mask;
    size_t lock_offset;
    size_t entry_stride_bytes;
    _Atomic uint32_t *buckets;
    struct pgss_link *links; /* one for each slot */
    void *entries;
    _Atomic bool *occupied; /* one for each slot */
    struct pgss_shape shape;
};

size_t pgss_table_bytes(uint32_t slot_count, struct pgss_shape shape,
                        const struct lb_primitive *lock);

/* Fills zeroed memory with the entries of statements 0 to slot_count - 1. Returns 0 or errno. */
int pgss_table_build(struct pgss_table *table, void *memory, uint32_t slot_count,
                     struct pgss_shape shape, const struct lb_lock_type *lock);

/* NULL if no entry has this key. */
struct pgss_entry *pgss_table_find(const struct pgss_table *table, const struct pgss_key *key);

/*
 * One worker at a time may insert or remove, while others find and scan. A removed entry stays
 * intact, and its slot must not be filled until everyone who might have found it has left.
 */
void pgss_table_insert(const struct pgss_table *table, uint32_t slot, const struct pgss_key *key);
void pgss_table_remove(const struct pgss_table *table, uint32_t slot);

static inline bool pgss_is_occupied(const struct pgss_table *table, uint32_t slot)
{
    return atomic_load(&table->occupied[slot]);
}

static inline struct pgss_key pgss_key_of(uint32_t statement)
{
    /* The generator's output is a bijection of its state, so no two statements share a key. */
    uint64_t state = statement;
    return (struct pgss_key){
        .user = 1, .database = 1, .query = lb_random(&state), .top_level = true};
}

static inline struct pgss_entry *pgss_entry_at(const struct pgss_table *table, uint32_t index)
{
    return at_offset(table->entries, index * table->entry_stride_bytes);
}

static inline void *pgss_lock_of(const struct pgss_table *table, struct pgss_entry *entry)
{
    return at_offset(entry, table->lock_offset);
}

#endif
