/* Shared memory on pages of a chosen kind, checked against what the kernel gave. */
#ifndef LOCKBENCH_HARNESS_HOST_MAPPING_H
#define LOCKBENCH_HARNESS_HOST_MAPPING_H

#include "harness/host/placement.h"
#include "harness/support/error.h"

#include <stddef.h>
#include <stdint.h>

struct mapping {
    char *base;
    size_t bytes; /* rounded up to whole pages */
    size_t page_bytes;
};

bool mapping_create(struct mapping *mapping, size_t bytes, enum page_kind kind,
                    struct error *error);
/* The same at a given address, in a file in memory that other programs can map. It is emptied. */
bool mapping_create_in(struct mapping *mapping, int file, void *address, size_t bytes,
                       enum page_kind kind, struct error *error);
void mapping_destroy(const struct mapping *mapping);

/* How much of the mapping at this address has huge pages, by a file in the form of smaps. */
size_t mapping_huge_bytes(const char *smaps_path, uintptr_t address);

#endif
