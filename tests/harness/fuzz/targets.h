/*
 * One target for each of our parsers. It takes any bytes, says whether they were accepted, and
 * aborts if a property of the parser does not hold.
 */
#ifndef LOCKBENCH_TESTS_HARNESS_FUZZ_TARGETS_H
#define LOCKBENCH_TESTS_HARNESS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

/* A zero byte follows the text. */
typedef bool fuzz_target(const char *text, size_t length);

fuzz_target fuzz_quantities; /* numbers, times, lists and histograms */
fuzz_target fuzz_request;    /* options, one to a line, through to a plan */
fuzz_target fuzz_records;    /* a result file, through to every view */
fuzz_target fuzz_study;      /* a study file, through to its plans */

#endif
