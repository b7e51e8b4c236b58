/* From an address in a program or library to its source. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_SOURCE_LINES_H
#define LOCKBENCH_HARNESS_SUPPORT_SOURCE_LINES_H

#include <stdbool.h>
#include <stdint.h>

/* What is not known is zero. */
struct site {
    const char *function;
    const char *file;
    int line;
};

/* Where the address is in an inlined wrapper, this is the place that called it. */
struct site site_at(const char *path, uint64_t address);
/* Such as std::mutex and its guards, which every lock of a C++ program passes through. */
bool is_wrapper(struct site site);

#endif
