/* Errors travel up as values, and main prints them. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_ERROR_H
#define LOCKBENCH_HARNESS_SUPPORT_ERROR_H

#include <stdbool.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_USAGE = 1,
    EXIT_CRASHED = 2,
    EXIT_VIOLATION = 3,
    EXIT_GATE_FAILED = 4,
    EXIT_SIGNAL_BASE = 128,
};

struct error {
    char message[1024]; /* empty until something fails */
};

void error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Puts "CONTEXT: " before the message. */
void error_prefix(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Both are false, for `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), false)

#endif
