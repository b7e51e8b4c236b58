/* A temporary folder of sample files, removed when the test program ends. */
#ifndef LOCKBENCH_TESTS_HARNESS_UNIT_SCRATCH_H
#define LOCKBENCH_TESTS_HARNESS_UNIT_SCRATCH_H

/* The full path of a name within the folder. */
const char *scratch_path(const char *name);
/* Makes any folders that the name needs, and returns the full path. */
const char *scratch_file(const char *name, const char *contents);

#endif
