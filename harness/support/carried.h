/* Files that are carried inside the harness, so that an installed copy needs no others. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_CARRIED_H
#define LOCKBENCH_HARNESS_SUPPORT_CARRIED_H

#include "harness/support/error.h"

struct carried_file {
    const char *path; /* relative */
    const char *start;
    const char *end;
};

/*
 * The path of a file in memory, with those contents or none, that lasts as long as this process.
 * Other programs can open it too. NULL on failure.
 */
const char *memory_file(const struct carried_file *contents, struct error *error);
/* The whole of a text file. */
const char *carried_text(const struct carried_file *file);

/* Defines NAME_start and NAME_end around the bytes of that file. */
#define CARRY(name, origin)                                                                        \
    __asm__(".pushsection .rodata\n.globl " #name "_start, " #name "_end\n.hidden " #name          \
            "_start, " #name "_end\n" #name "_start: .incbin \"" origin "\"\n" #name               \
            "_end:\n.popsection");                                                                 \
    extern __attribute__((visibility("hidden"))) const char name##_start[], name##_end[];

#endif
