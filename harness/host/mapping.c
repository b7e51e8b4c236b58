#include "harness/host/mapping.h"

#include "harness/host/system_files.h"
#include "harness/support/memory.h"
#include "primitives/primitive.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define TRANSPARENT_FOLDER "/sys/kernel/mm/transparent_hugepage/"

size_t mapping_huge_bytes(const char *smaps_path, uintptr_t address)
{
    static const char *const keys[] = {"ShmemPmdMapped:", "Shared_Hugetlb:", "Private_Hugetlb:"};
    FILE *smaps = fopen(smaps_path, "re");
    char *line = NULL;
    size_t capacity = 0;
    size_t huge_kb = 0;
    bool inside = false;
    while (smaps && getline(&line, &capacity, smaps) > 0) {
        char *end = NULL;
        uintptr_t start = strtoumax(line, &end, 16);
        if (*end == '-')
            inside = start == address;
        for (size_t i = 0; inside && i < COUNT_OF(keys); i++)
            if (strncmp(line, keys[i], strlen(keys[i])) == 0)
                huge_kb += strtoumax(line + strlen(keys[i]), NULL, 10);
    }
    free(line);
    if (smaps)
        fclose(smaps);
    return huge_kb << 10;
}

static double page_bytes_of(enum page_kind kind)
{
    if (kind == PAGES_TRANSPARENT)
        return system_number(TRANSPARENT_FOLDER "hpage_pmd_size", "");
    if (kind == PAGES_HUGE)
        return 1024 * system_number("/proc/meminfo", "Hugepagesize:");
    return (double)sysconf(_SC_PAGESIZE);
}

static bool verify_huge(const struct mapping *mapping, struct error *error)
{
    for (size_t offset = 0; offset < mapping->bytes; offset += mapping->page_bytes)
        *(volatile char *)(mapping->base + offset) = 0;
    size_t huge_bytes = mapping_huge_bytes("/proc/self/smaps", (uintptr_t)mapping->base);
    if (huge_bytes == mapping->bytes)
        return true;
    mapping_destroy(mapping);
    const char *policy = system_selection(TRANSPARENT_FOLDER "shmem_enabled");
    return FAIL(error,
                "the kernel put %zu of %zu KiB on huge pages (transparent_hugepage/shmem_enabled "
                "is '%s')",
                huge_bytes >> 10, mapping->bytes >> 10, policy ? policy : "unknown");
}

bool mapping_create_in(struct mapping *mapping, int file, void *address, size_t bytes,
                       enum page_kind kind, struct error *error)
{
    double page_bytes = page_bytes_of(kind);
    if (!(page_bytes > 0))
        return FAIL(error, "this kernel has no huge pages of that kind");
    mapping->page_bytes = (size_t)page_bytes;
    mapping->bytes = lb_round_up(bytes, mapping->page_bytes);
    if (file >= 0 && (ftruncate(file, 0) != 0 || ftruncate(file, (off_t)mapping->bytes) != 0))
        return FAIL(error, "cannot size shared memory: %s", strerror(errno));
    int flags = MAP_SHARED | (file >= 0 ? MAP_FIXED_NOREPLACE : MAP_ANONYMOUS) |
                (kind == PAGES_HUGE ? MAP_HUGETLB : 0);
    mapping->base = mmap(address, mapping->bytes, PROT_READ | PROT_WRITE, flags, file, 0);
    if (mapping->base == MAP_FAILED) {
        const char *cause = strerror(errno);
        if (kind == PAGES_HUGE)
            return FAIL(
                error, "cannot map %zu KiB of huge pages: %s (vm.nr_hugepages leaves %.0f free)",
                mapping->bytes >> 10, cause, system_number("/proc/meminfo", "HugePages_Free:"));
        return FAIL(error, "cannot map %zu KiB of shared memory: %s", mapping->bytes >> 10, cause);
    }
    /* The advice against huge pages is binding, and fails only on a kernel that has none. */
    madvise(mapping->base, mapping->bytes, kind == PAGES_SMALL ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    return kind == PAGES_SMALL || verify_huge(mapping, error);
}

bool mapping_create(struct mapping *mapping, size_t bytes, enum page_kind kind, struct error *error)
{
    return mapping_create_in(mapping, -1, NULL, bytes, kind, error);
}

void mapping_destroy(const struct mapping *mapping)
{
    munmap(mapping->base, mapping->bytes);
}
