#include "harness/sources/workers/wait_summary.h"

#include "harness/results/wait_percentiles.h"
#include "harness/support/json_values.h"

#include <math.h>
#include <stdlib.h>

static uint64_t add_unfinished(struct histogram *waits, const struct trial_spec *spec,
                               int64_t open_since_ns, int64_t closed_ns, int64_t ended_ns)
{
    double rate = spec->conditions[CONDITION_RATE].real;
    if (open_since_ns == 0 || open_since_ns > (rate > 0 ? closed_ns : ended_ns))
        return 0;
    /* Behind the oldest unserved arrival stand all that were planned after it. */
    if (rate > 0)
        return histogram_add_series(waits, (uint64_t)(closed_ns - open_since_ns),
                                    1e9 * spec->workers / rate);
    histogram_add(waits, (uint64_t)(ended_ns - open_since_ns));
    return 1;
}

double record_waits(const struct arena *arena, int64_t closed_ns, int64_t ended_ns, json_t *record)
{
    struct histogram waits = {0};
    uint64_t outlasted = 0;
    for (uint32_t i = 0; closed_ns > 0 && i < arena->trial.workers; i++) {
        struct wait_log *log = &arena->wait_logs[i];
        wait_log_flush(log);
        histogram_merge(&waits, &log->histogram);
        outlasted += log->outlasted_window +
                     add_unfinished(&waits, arena->spec, log->open_since_ns, closed_ns, ended_ns);
    }
    json_object_set_new(record, "wait_ns", wait_percentiles_to_json(wait_percentiles_of(&waits)));
    char *counts = histogram_encode(&waits);
    bool timed = *counts != '\0';
    put_text(record, "wait_histogram", timed ? counts : NULL);
    free(counts);
    return timed ? (double)outlasted : NAN;
}
