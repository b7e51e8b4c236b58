#include "arch.h"
#include "primitives/delay_instructions.h"

#include <stddef.h>
#include <sys/auxv.h>

const char *arch_yield_unavailable(void)
{
    return NULL;
}

/* Without it, a waiter whose monitor was not armed could sleep until the next interrupt. */
const char *arch_wfe_unavailable(void)
{
    return getauxval(AT_HWCAP) & HWCAP_EVTSTRM ? NULL : "the kernel's event stream is off";
}

const char *arch_sb_unavailable(void)
{
    return getauxval(AT_HWCAP) & HWCAP_SB ? NULL : "this processor has no SB instruction";
}

const char *arch_lfence_unavailable(void)
{
    return "LFENCE is an x86-64 instruction";
}

/*
 * As a waiter meets it when the holder stays: nobody writes the word, so the wait lasts until the
 * kernel's event stream or an interrupt ends it.
 */
static void wait_in_vain(void)
{
    _Atomic arch_spinlock_word word = 0;
    arch_load_exclusive(&word);
    arch_wfe();
}

DEFINE_REPEAT(repeat_isb, arch_delay)
DEFINE_REPEAT(repeat_yield, arch_yield)
DEFINE_REPEAT(repeat_sb, arch_sb)
DEFINE_REPEAT(repeat_wfe, wait_in_vain)

const struct delay_instruction delay_instructions[] = {
    {"isb", NULL, repeat_isb},
    {"yield", arch_yield_unavailable, repeat_yield},
    {"sb", arch_sb_unavailable, repeat_sb},
    {"wfe", arch_wfe_unavailable, repeat_wfe},
    {0},
};

/* No macro tells outline atomics from LL/SC, so the build looks at what the compiler emits. */
const char *arch_atomics_name(void)
{
#if defined(__ARM_FEATURE_ATOMICS)
    return "lse";
#elif defined(LOCKBENCH_OUTLINE_ATOMICS)
    return getauxval(AT_HWCAP) & HWCAP_ATOMICS ? "outline, using lse" : "outline, using ll/sc";
#else
    return "ll/sc";
#endif
}
