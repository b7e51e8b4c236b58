#include "workloads/pgss/hash_table.h"

#include <string.h>

struct table_layout {
    uint32_t bucket_count;
    size_t lock_offset;
    size_t entry_stride_bytes;
    size_t buckets_offset;
    size_t links_offset;
    size_t entries_offset;
    size_t occupied_offset;
    size_t total_bytes;
};

static struct table_layout lay_out(uint32_t slot_count, struct pgss_shape shape,
                                   const struct lb_primitive *lock)
{
    struct table_layout layout = {.bucket_count = 1};
    while (layout.bucket_count < slot_count)
        layout.bucket_count *= 2;

    /* A lock of no size still gets a word, so that the control has the same layout as the rest. */
    size_t lock_bytes = lock->lock_size > 0 ? lock->lock_size : 1;
    size_t alignment = alignment_with_lock(lock);
    layout.lock_offset = lb_round_up(pgss_bytes_before_lock(shape), alignment);
    layout.entry_stride_bytes = lb_round_up(layout.lock_offset + lock_bytes, alignment);

    size_t *total = &layout.total_bytes;
    layout.buckets_offset = reserve_region(total, layout.bucket_count * sizeof(uint32_t));
    layout.links_offset = reserve_region(total, slot_count * sizeof(struct pgss_link));
    layout.entries_offset = reserve_region(total, slot_count * layout.entry_stride_bytes);
    layout.occupied_offset = reserve_region(total, slot_count * sizeof(_Atomic bool));
    return layout;
}

size_t pgss_table_bytes(uint32_t slot_count, struct pgss_shape shape,
                        const struct lb_primitive *lock)
{
    return lay_out(slot_count, shape, lock).total_bytes;
}

static uint32_t hash_key(const struct pgss_key *key)
{
    uint64_t owner = (uint64_t)key->user << 32 | key->database;
    uint64_t state = lb_random(&owner) + key->query + key->top_level;
    return (uint32_t)lb_random(&state);
}

/* Bytes, since the entry's flag might hold anything; the padding behind it is left out. */
static bool same_key(const struct pgss_key *left, const struct pgss_key *right)
{
    return memcmp(left, right, offsetof(struct pgss_key, top_level) + sizeof(bool)) == 0;
}

void pgss_table_insert(const struct pgss_table *table, uint32_t slot, const struct pgss_key *key)
{
    struct pgss_entry *entry = pgss_entry_at(table, slot);
    entry->key = *key;
    memset(&entry->counters, 0, pgss_counter_bytes(table->shape));
    entry->counters.tail[table->shape.usage].real = PGSS_INITIAL_USAGE;

    struct pgss_link *link = &table->links[slot];
    link->hash = hash_key(key);
    _Atomic uint32_t *bucket = &table->buckets[link->hash & table->bucket_mask];
    atomic_store(&link->next, atomic_load(bucket));
    atomic_store(bucket, slot + 1);
    atomic_store(&table->occupied[slot], true);
}

void pgss_table_remove(const struct pgss_table *table, uint32_t slot)
{
    const struct pgss_link *link = &table->links[slot];
    _Atomic uint32_t *before = &table->buckets[link->hash & table->bucket_mask];
    while (atomic_load(before) != slot + 1)
        before = &table->links[atomic_load(before) - 1].next;
    atomic_store(before, atomic_load(&link->next));
    atomic_store(&table->occupied[slot], false);
}

int pgss_table_build(struct pgss_table *table, void *memory, uint32_t slot_count,
                     struct pgss_shape shape, const struct lb_lock_type *lock)
{
    struct table_layout layout = lay_out(slot_count, shape, lock->primitive);
    *table = (struct pgss_table){
        .slot_count = slot_count,
        .bucket_mask = layout.bucket_count - 1,
        .lock_offset = layout.lock_offset,
        .entry_stride_bytes = layout.entry_stride_bytes,
        .buckets = at_offset(memory, layout.buckets_offset),
        .links = at_offset(memory, layout.links_offset),
        .entries = at_offset(memory, layout.entries_offset),
        .occupied = at_offset(memory, layout.occupied_offset),
        .shape = shape,
    };
    for (uint32_t index = 0; index < slot_count; index++) {
        struct pgss_key key = pgss_key_of(index);
        pgss_table_insert(table, index, &key);
        int error = lb_init_lock(lock, pgss_lock_of(table, pgss_entry_at(table, index)));
        if (error)
            return error;
    }
    return 0;
}

/*
 * Pairs with the stores in insert and remove as rcu_dereference would: the address of all that is
 * read next depends on the value.
 */
static uint32_t follow(const _Atomic uint32_t *link)
{
    return atomic_load_explicit(link, memory_order_relaxed);
}

struct pgss_entry *pgss_table_find(const struct pgss_table *table, const struct pgss_key *key)
{
    uint32_t hash = hash_key(key);
    uint32_t next = follow(&table->buckets[hash & table->bucket_mask]);

    /* The bounds end the walk of a damaged chain. */
    for (uint32_t visited = 0; visited < table->slot_count; visited++) {
        if (next == 0 || next > table->slot_count)
            break;
        const struct pgss_link *link = &table->links[next - 1];
        struct pgss_entry *entry = pgss_entry_at(table, next - 1);
        if (link->hash == hash && same_key(&entry->key, key))
            return entry;
        next = follow(&link->next);
    }
    return NULL;
}
