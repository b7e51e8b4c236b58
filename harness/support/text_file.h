/* Reads a user's text file line by line, whatever mail or Windows did to its line ends. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_TEXT_FILE_H
#define LOCKBENCH_HARNESS_SUPPORT_TEXT_FILE_H

#include "harness/support/error.h"

#include <stddef.h>
#include <stdio.h>

struct text_line {
    char *text; /* trimmed and never empty; valid during the call */
    size_t number;
    size_t offset;   /* of the line's first byte in the file */
    bool terminated; /* false if the file ends within it */
};

typedef bool line_reader(void *state, const struct text_line *line, struct error *error);

/* Skips blank lines and a byte-order mark. A reader's error gets "NAME:LINE" before it. */
bool read_lines(FILE *stream, const char *name, size_t max_bytes, line_reader *reader, void *state,
                struct error *error);
bool read_lines_of_path(const char *path, size_t max_bytes, line_reader *reader, void *state,
                        struct error *error);

#endif
