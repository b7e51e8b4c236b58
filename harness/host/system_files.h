/* Facts from /proc and /sys. A missing file is an ordinary answer: NULL or NAN. */
#ifndef LOCKBENCH_HARNESS_HOST_SYSTEM_FILES_H
#define LOCKBENCH_HARNESS_HOST_SYSTEM_FILES_H

/* The rest of the first line that starts with `prefix`, trimmed. The file may be compressed. */
const char *system_line(const char *path, const char *prefix);
/* The number at that place. It keeps no memory, so it can be read for every trial. */
double system_number(const char *path, const char *prefix);
/* The word between brackets or parentheses in a first line such as "always [never]". */
const char *system_selection(const char *path);

#endif
