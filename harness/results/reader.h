/* Reads a result file. A live run is read back through here too, so both print alike. */
#ifndef LOCKBENCH_HARNESS_RESULTS_READER_H
#define LOCKBENCH_HARNESS_RESULTS_READER_H

#include "harness/results/records.h"

#include <stdio.h>

/* NULL, with the file and line in the message, if it is damaged. */
struct run_record *read_run(FILE *stream, const char *name, struct error *error);
/* The trials' lines would double the memory, and only the JSON view has a use for them. */
struct run_record *read_run_file(const char *path, bool with_lines, struct error *error);

#endif
