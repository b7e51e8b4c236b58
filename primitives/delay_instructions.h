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

#define DEFINE_REPEAT(name, instruction)                                                           \
    static void name(unsigned times)                                                               \
    {                                                                                              \
        while (times-- > 0)                                                                        \
            instruction();                                                                         \
    }

#endif
