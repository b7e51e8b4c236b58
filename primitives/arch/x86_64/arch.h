/* What the locks need to know of x86-64. The build picks this folder by the target's name. */
#ifndef LOCKBENCH_PRIMITIVES_ARCH_H
#define LOCKBENCH_PRIMITIVES_ARCH_H

#include <stdint.h>

#define ARCH_NAME "x86_64"

/* The kind of atomic instructions that this build runs on this processor. */
const char *arch_atomics_name(void);

/* The width of PostgreSQL's spinlock here. */
typedef uint8_t arch_spinlock_word;

/* The delay that PostgreSQL uses here: there is no ISB. */
#define ARCH_DELAY_NAME "pause"
static inline void arch_delay(void)
{
    __asm__ volatile("pause");
}

/* What the spin hints of liburcu, glibc and Concurrency Kit come to here. */
#define ARCH_LIBRARY_DELAY_NAME "pause"

#endif
