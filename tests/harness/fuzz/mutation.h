/* Damage that keeps a file's syntax, and so reaches further than changed bytes do. */
#ifndef LOCKBENCH_TESTS_HARNESS_FUZZ_MUTATION_H
#define LOCKBENCH_TESTS_HARNESS_FUZZ_MUTATION_H

#include <stddef.h>
#include <stdint.h>

/* Puts an awkward value in place of one that is there, if it fits. Returns the new length. */
size_t replace_a_value(char *text, size_t length, size_t capacity, uint64_t *random);

#endif
