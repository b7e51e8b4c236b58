/* The memory that workers share: its names, the races on it, and putting it back. */
#ifndef LOCKBENCH_HARNESS_CHECK_RUNTIME_SHARED_H
#define LOCKBENCH_HARNESS_CHECK_RUNTIME_SHARED_H

#include "harness/check/runtime/clock.h"

enum { WORD_BYTES = 8 };
enum access_kind { PLAIN_READ = 0, PLAIN_WRITE = 1, ATOMIC_READ = 2, ATOMIC_WRITE = 3 };

struct access {
    void *address;
    size_t size;
    const void *code;
};

struct region {
    char *start;
    size_t size;
    char name[24];
    bool is_data; /* what a lock protects */
};

/* Starts again, with so many zeroed bytes for regions. */
void shared_open(size_t bytes);
struct region *shared_region(size_t size, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool is_shared(const void *address);
/* Undoes an execution's writes. */
void shared_reset(void);

/* Ends the execution if this races with an earlier access. It must come before a write is made. */
void check_access(struct access access, enum access_kind kind, const struct clock *clock);
void free_region(struct region *region, const struct clock *clock);
/* A place for the memory model's own record of the aligned word at that address, zeroed by a reset.
 */
void **word_locations(const void *address);

/* "lock+4", or a number. Each text lasts for four calls. */
const char *name_of(uint64_t address_or_value);

#endif
