/* The variants: TAS or TTAS, with PostgreSQL's delay instruction, another, or none. */
#include "primitives/spinlock/spinlock.h"

#include "primitives/delay_instructions.h"

SPINLOCK_VARIANT(tas_isb, SPINLOCK_TAS, arch_delay, .name = "tas-isb",
                 .summary = "retries with a blind exchange", .delay_instruction = ARCH_DELAY_NAME);

SPINLOCK_VARIANT(tas_nodelay, SPINLOCK_TAS, spinlock_no_delay, .name = "tas-nodelay",
                 .summary = "tas-isb without its delay instruction", .delay_instruction = "none");

SPINLOCK_VARIANT(ttas_isb, SPINLOCK_TTAS, arch_delay, .name = "ttas-isb",
                 .summary = "PostgreSQL 18's: reads before it retries",
                 .delay_instruction = ARCH_DELAY_NAME);

SPINLOCK_VARIANT(ttas_nodelay, SPINLOCK_TTAS, spinlock_no_delay, .name = "ttas-nodelay",
                 .summary = "ttas-isb without its delay instruction", .delay_instruction = "none");

SPINLOCK_VARIANT(ttas_yield, SPINLOCK_TTAS, arch_yield, .name = "ttas-yield",
                 .summary = "ttas-isb with AArch64's YIELD as its delay",
                 .delay_instruction = "yield", .unavailable = arch_yield_unavailable);

SPINLOCK_VARIANT(ttas_wfe, SPINLOCK_TTAS_ARMED, arch_wfe, .name = "ttas-wfe",
                 .summary = "ttas-isb with AArch64's WFE as its delay", .delay_instruction = "wfe",
                 .unavailable = arch_wfe_unavailable);

SPINLOCK_VARIANT(ttas_sb, SPINLOCK_TTAS, arch_sb, .name = "ttas-sb",
                 .summary = "ttas-isb with AArch64's SB as its delay", .delay_instruction = "sb",
                 .unavailable = arch_sb_unavailable);

SPINLOCK_VARIANT(ttas_lfence, SPINLOCK_TTAS, arch_lfence, .name = "ttas-lfence",
                 .summary = "ttas-isb with x86-64's LFENCE as its delay",
                 .delay_instruction = "lfence", .unavailable = arch_lfence_unavailable);
