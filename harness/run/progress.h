/* A line of progress on standard error, if that is a terminal. */
#ifndef LOCKBENCH_HARNESS_RUN_PROGRESS_H
#define LOCKBENCH_HARNESS_RUN_PROGRESS_H

#include <stddef.h>
#include <stdint.h>

struct progress {
    size_t trials_done;
    size_t trials;
    double estimated_done_ns; /* of the trials run since started_ns */
    double estimated_left_ns;
    int64_t started_ns;
    int64_t shown_ns;
    const char *part; /* of a study */
    int64_t end_ns;   /* of a study with a budget; otherwise 0 */
};

void progress_show(struct progress *progress);
void progress_clear(void);
/* A line that stays, on a terminal or not. */
void progress_notice(const char *text);

#endif
