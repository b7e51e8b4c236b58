/* What the locks need to know of AArch64. The build picks this folder by the target's name. */
#ifndef LOCKBENCH_PRIMITIVES_ARCH_H
#define LOCKBENCH_PRIMITIVES_ARCH_H

#include <stdint.h>

#define ARCH_NAME "aarch64"

/* The kind of atomic instructions that this build runs on this processor. */
const char *arch_atomics_name(void);

/* The width of PostgreSQL's spinlock here. */
typedef uint32_t arch_spinlock_word;

/* The delay that PostgreSQL uses here. */
#define ARCH_DELAY_NAME "isb"
static inline void arch_delay(void)
{
    __asm__ volatile("isb");
}

/* What the spin hints of liburcu, glibc and Concurrency Kit come to here. */
#define ARCH_LIBRARY_DELAY_NAME "none"

#endif
