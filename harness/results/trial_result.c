#include "harness/results/trial_result.h"

#include "harness/support/memory.h"

#include <math.h>

struct trial_result trial_result_empty(void)
{
    struct trial_result result = {
        .transfer_before_ns = NAN, .transfer_after_ns = NAN, .score = NAN, .spin_budget = NAN};
    for (enum tally tally = 0; tally < TALLY_COUNT; tally++)
        result.tallies[tally] = NAN;
    return result;
}

void trial_result_note(struct trial_result *result, enum trial_status status, const char *message)
{
    if (status <= result->status)
        return;
    result->status = status;
    result->message = keep_text(message);
}
