#include "arch.h"
#include "primitives/delay_instructions.h"

#include <stddef.h>

const char *arch_yield_unavailable(void)
{
    return "YIELD is an AArch64 instruction";
}

const char *arch_wfe_unavailable(void)
{
    return "WFE is an AArch64 instruction";
}

const char *arch_sb_unavailable(void)
{
    return "SB is an AArch64 instruction";
}

const char *arch_lfence_unavailable(void)
{
    return NULL;
}

DEFINE_REPEAT(repeat_pause, arch_delay)
DEFINE_REPEAT(repeat_lfence, arch_lfence)

const struct delay_instruction delay_instructions[] = {
    {"pause", NULL, repeat_pause},
    {"lfence", arch_lfence_unavailable, repeat_lfence},
    {0},
};

const char *arch_atomics_name(void)
{
    return "lock prefix";
}
