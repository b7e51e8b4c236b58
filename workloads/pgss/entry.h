/* A statement's entry, with every field at its offset in PostgreSQL 18's pg_stat_statements. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_ENTRY_H
#define LOCKBENCH_WORKLOADS_PGSS_ENTRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum pgss_phase { PGSS_PLAN, PGSS_EXECUTE, PGSS_PHASES };

enum {
    PGSS_BLOCK_COUNTS = 10,
    PGSS_IO_TIMES = 6,
    PGSS_WAL_COUNTS = 4,
    PGSS_JIT_STAGES = 5,
    PGSS_PARALLEL_COUNTS = 2,
};

#define PGSS_INITIAL_USAGE 1.0

struct pgss_key {
    uint32_t user;
    uint32_t database;
    uint64_t query;
    bool top_level;
};

/* The integers are unsigned so that adding to a corrupted one is still defined. */
struct pgss_counters {
    uint64_t calls[PGSS_PHASES];
    double total_ms[PGSS_PHASES];
    double min_ms[PGSS_PHASES];
    double max_ms[PGSS_PHASES];
    double mean_ms[PGSS_PHASES];
    double squared_deviations[PGSS_PHASES];
    uint64_t rows;
    uint64_t blocks[PGSS_BLOCK_COUNTS];
    double io_ms[PGSS_IO_TIMES];
    double usage;
    uint64_t wal[PGSS_WAL_COUNTS];
    struct {
        uint64_t count;
        double ms;
    } jit[PGSS_JIT_STAGES]; /* never written: no statement here is compiled */
    uint64_t parallel_workers[PGSS_PARALLEL_COUNTS];
};

/* The lock follows, at its own alignment. It guards the counters; the rest never changes. */
struct pgss_entry {
    struct pgss_key key;
    struct pgss_counters counters;
    unsigned char metadata[32]; /* where the query text is, and two timestamps */
};

_Static_assert(sizeof(struct pgss_key) == 24, "the key has 24 bytes");
_Static_assert(offsetof(struct pgss_entry, counters) == 24, "the counters adjoin the key");
_Static_assert(sizeof(struct pgss_counters) == 46 * sizeof(uint64_t), "there are 46 counters");
_Static_assert(sizeof(struct pgss_entry) == 424, "the lock is at offset 424");

#endif
