#include "arch.h"
#include "primitives/delay_instructions.h"

#include <sys/auxv.h>

DEFINE_REPEAT(repeat_isb, arch_delay)

const struct delay_instruction delay_instructions[] = {{"isb", 0, repeat_isb}, {0}};

const char *arch_atomics_name(void)
{
    return getauxval(AT_HWCAP) & HWCAP_ATOMICS ? "outline, using lse" : "outline, using ll/sc";
}
