/* What the locks need to know of x86-64. The build picks this folder by the target's name. */
#ifndef LOCKBENCH_PRIMITIVES_ARCH_H
#define LOCKBENCH_PRIMITIVES_ARCH_H

#include <stdatomic.h>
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

static inline void arch_lfence(void)
{
    __asm__ volatile("lfence");
}

/* AArch64's own. The locks that use them are unavailable here. */
#define arch_yield arch_foreign_instruction
#define arch_wfe arch_foreign_instruction
#define arch_sb arch_foreign_instruction
static inline void arch_foreign_instruction(void)
{
    __builtin_trap();
}

/* There is no monitor to arm. The read orders nothing. */
static inline arch_spinlock_word arch_load_exclusive(_Atomic arch_spinlock_word *word)
{
    return atomic_load_explicit(word, memory_order_relaxed);
}

/* What the spin hints of liburcu, glibc and Concurrency Kit come to here. */
#define ARCH_LIBRARY_DELAY_NAME "pause"

/* The instruction that the architecture offers as a hint for spin loops. */
#define ARCH_HINT_NAME "pause"

#endif
