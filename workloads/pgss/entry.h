/* A statement's entry, with every field at its offset in pg_stat_statements 15, 17, 18 or 19. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_ENTRY_H
#define LOCKBENCH_WORKLOADS_PGSS_ENTRY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum pgss_phase { PGSS_PLAN, PGSS_EXECUTE, PGSS_PHASES };
enum pgss_version { PGSS_15, PGSS_17, PGSS_18, PGSS_19 };

enum {
    PGSS_BLOCK_COUNTS = 10,
    PGSS_MAX_IO_TIMES = 6,
    PGSS_MAX_WAL_COUNTS = 4,
    PGSS_MAX_CLOSING_COUNTS = 4,
    PGSS_MAX_TAIL_FIELDS = 25,
};

#define PGSS_INITIAL_USAGE 1.0

struct pgss_key {
    uint32_t user;
    uint32_t database;
    uint64_t query;
    bool top_level;
};

/* The integers are unsigned so that adding to a corrupted one is still defined. */
union pgss_field {
    uint64_t count;
    double real;
};

struct pgss_counters {
    uint64_t calls[PGSS_PHASES];
    double total_ms[PGSS_PHASES];
    double min_ms[PGSS_PHASES];
    double max_ms[PGSS_PHASES];
    double mean_ms[PGSS_PHASES];
    double squared_deviations[PGSS_PHASES];
    uint64_t rows;
    uint64_t blocks[PGSS_BLOCK_COUNTS];
    /* Divided up by pgss_shape. In the table, only the version's own fields exist. */
    union pgss_field tail[PGSS_MAX_TAIL_FIELDS];
};

/* Metadata follows the counters, and then the lock that guards them, at its own alignment. */
struct pgss_entry {
    struct pgss_key key;
    struct pgss_counters counters;
};

_Static_assert(sizeof(struct pgss_key) == 24, "the key has 24 bytes");
_Static_assert(offsetof(struct pgss_entry, counters) == 24, "the counters adjoin the key");
_Static_assert(sizeof(struct pgss_counters) == 48 * sizeof(uint64_t), "19 has 48 counters");

/* Where each group starts in the tail, and so where the one before it ends. I/O times are first. */
struct pgss_shape {
    size_t usage;
    size_t wal;
    size_t jit;      /* never written: no statement here is compiled */
    size_t parallel; /* two counts of parallel workers and, from 19, two of cached plans */
    size_t end;
    size_t metadata_bytes; /* where the query text is and, from 17, two timestamps */
};

static inline struct pgss_shape pgss_shape_of(enum pgss_version version)
{
    if (version == PGSS_15)
        return (struct pgss_shape){
            .usage = 4, .wal = 5, .jit = 8, .parallel = 16, .end = 16, .metadata_bytes = 16};
    if (version == PGSS_17)
        return (struct pgss_shape){
            .usage = 6, .wal = 7, .jit = 10, .parallel = 20, .end = 20, .metadata_bytes = 32};
    return (struct pgss_shape){.usage = 6,
                               .wal = 7,
                               .jit = 11,
                               .parallel = 21,
                               .end = version == PGSS_18 ? 23 : 25,
                               .metadata_bytes = 32};
}

static inline size_t pgss_counter_bytes(struct pgss_shape shape)
{
    return offsetof(struct pgss_counters, tail) + shape.end * sizeof(union pgss_field);
}

static inline size_t pgss_bytes_before_lock(struct pgss_shape shape)
{
    return sizeof(struct pgss_key) + pgss_counter_bytes(shape) + shape.metadata_bytes;
}

/* For update=seqlock. It borrows the last word of the metadata, so the entry keeps its width. */
static inline _Atomic uint64_t *pgss_sequence_of(struct pgss_entry *entry, struct pgss_shape shape)
{
    return (_Atomic uint64_t *)((char *)entry + pgss_bytes_before_lock(shape)) - 1;
}

#endif
