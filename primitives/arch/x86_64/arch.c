#include "arch.h"
#include "primitives/delay_instructions.h"

DEFINE_REPEAT(repeat_pause, arch_delay)

const struct delay_instruction delay_instructions[] = {{"pause", 0, repeat_pause}, {0}};

const char *arch_atomics_name(void)
{
    return "lock prefix";
}
