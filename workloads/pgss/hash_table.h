/* The chained hash table that holds the entries, and the layout of an entry with its lock. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_HASH_TABLE_H
#define LOCKBENCH_WORKLOADS_PGSS_HASH_TABLE_H

#include "workloads/layout.h"
#include "workloads/pgss/entry.h"

/* Chains name an entry by its index plus one, and end with zero. */
struct pgss_link {
    uint32_t next;
    uint32_t hash;
};

struct pgss_table {
    uint32_t entry_count;
    uint32_t bucket_mask;
    size_t lock_offset;
    size_t entry_stride_bytes;
    uint32_t *buckets;
    struct pgss_link *links; /* one for each entry */
    void *entries;
};

size_t pgss_table_bytes(uint32_t entry_count, const struct lb_primitive *lock);

/* Fills zeroed memory with the entries of statements 0 to entry_count - 1. Returns 0 or errno. */
int pgss_table_build(struct pgss_table *table, void *memory, uint32_t entry_count,
                     const struct lb_lock_type *lock);

/* NULL if no entry has this key. */
struct pgss_entry *pgss_table_find(const struct pgss_table *table, const struct pgss_key *key);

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
