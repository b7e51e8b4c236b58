/* The delay instructions of this architecture, in a form that can be timed. */
#ifndef LOCKBENCH_PRIMITIVES_DELAY_INSTRUCTIONS_H
#define LOCKBENCH_PRIMITIVES_DELAY_INSTRUCTIONS_H

struct delay_instruction {
    const char *name;
    const char *(*unavailable)(void); /* optional, as in a lock's descriptor */
    void (*repeat)(unsigned times);
};

/* Ends with a NULL name. */
extern const struct delay_instruction delay_instructions[];

/* Why arch.h's function for that instruction must not be called here, or NULL if it may. */
const char *arch_yield_unavailable(void);
const char *arch_wfe_unavailable(void);
const char *arch_sb_unavailable(void);
const char *arch_lfence_unavailable(void);

#define DEFINE_REPEAT(name, instruction)                                                           \
    static void name(unsigned times)                                                               \
    {                                                                                              \
        while (times-- > 0)                                                                        \
            instruction();                                                                         \
    }

#endif
