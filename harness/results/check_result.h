/* What one check says of one lock. */
#ifndef LOCKBENCH_HARNESS_RESULTS_CHECK_RESULT_H
#define LOCKBENCH_HARNESS_RESULTS_CHECK_RESULT_H

#include "harness/support/values.h"
#include "harness/support/words.h"

enum check_status { CHECK_PASSED, CHECK_FAILED, CHECK_SKIPPED };

struct check_result {
    const char *primitive;
    struct named_values settings;
    const char *name;
    enum check_status status;
    const char *message;
    struct words schedule; /* of a failure that the explorer found: a line for each step */
    const char *replay;    /* the command that finds it again */
};

#endif
