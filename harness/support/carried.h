/* Files that are carried inside the harness, so that an installed copy needs no others. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_CARRIED_H
#define LOCKBENCH_HARNESS_SUPPORT_CARRIED_H

struct carried_file {
    const char *path; /* relative */
    const char *start;
    const char *end;
};

/* Defines NAME_start and NAME_end around the bytes of that file. */
#define CARRY(name, origin)                                                                        \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"" origin "\"\n" #name                \
            "_end:\n.popsection");                                                                 \
    extern __attribute__((visibility("hidden"))) const char name##_start[], name##_end[];

#endif
