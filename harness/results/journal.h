/*
 * Where a live run's records go as they are made. They are always kept in a file in memory, so that
 * the coordinator stays small and forks quickly, and so that a full disk loses no finished trial.
 */
#ifndef LOCKBENCH_HARNESS_RESULTS_JOURNAL_H
#define LOCKBENCH_HARNESS_RESULTS_JOURNAL_H

#include "harness/results/records.h"

struct journal {
    int memory;
    int output; /* -1 without a path, and until a new file gets its first line */
    const char *path;
    bool replace; /* what the file holds goes when the first line comes */
};

/*
 * Tries the path, which may be NULL, and changes nothing there until the first line. An existing
 * file is refused unless `overwrite` is set.
 */
bool journal_create(struct journal *journal, const char *path, bool overwrite, struct error *error);
/* Continues a saved run. Opening it changes nothing; journal_mend_end readies it for appending. */
bool journal_reopen(struct journal *journal, const char *path, struct error *error);
bool journal_mend_end(struct journal *journal, const struct run_record *run, struct error *error);

bool journal_append(struct journal *journal, const char *line, struct error *error);
/* In the saved file alone, and after the last line. */
bool journal_replace_header(const struct journal *journal, const char *line, struct error *error);
bool journal_is_empty(const struct journal *journal);
/* Everything so far. */
struct run_record *journal_read(const struct journal *journal, struct error *error);
bool journal_close(struct journal *journal, struct error *error);

#endif
