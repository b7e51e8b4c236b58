/* What the locks need to know of AArch64. The build picks this folder by the target's name. */
#ifndef LOCKBENCH_PRIMITIVES_ARCH_H
#define LOCKBENCH_PRIMITIVES_ARCH_H

#include <stdatomic.h>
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

static inline void arch_yield(void)
{
    __asm__ volatile("yield");
}

/* By its encoding, which assemblers accept whatever the -march. */
static inline void arch_sb(void)
{
    __asm__ volatile(".inst 0xd50330ff");
}

/* Waits for a write to the word last read by arch_load_exclusive, or for any other event. */
static inline void arch_wfe(void)
{
    __asm__ volatile("wfe");
}

/* Reads the word and arms this CPU's exclusive monitor on it. The read orders nothing. */
static inline arch_spinlock_word arch_load_exclusive(_Atomic arch_spinlock_word *word)
{
    arch_spinlock_word value;
    __asm__ volatile("ldxr %w0, %1" : "=r"(value) : "Q"(*word));
    return value;
}

/* x86-64's own. The lock that uses it is unavailable here. */
static inline void arch_lfence(void)
{
    __builtin_trap();
}

/* What the spin hints of liburcu, glibc and Concurrency Kit come to here. */
#define ARCH_LIBRARY_DELAY_NAME "none"

/* The instruction that the architecture offers as a hint for spin loops. */
#define ARCH_HINT_NAME "yield"

#endif
