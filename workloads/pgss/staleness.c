/*
 * How far the view lags, measured in the same way under every design. A reader adds up the calls
 * of one statement that workers have completed, then reads its entry and counts those missing.
 * By Little's law, the mean number missing over the rate of calls is the mean time for which a
 * call stays unseen. A whole scan would not do: calls that arrive during it would hide others.
 */
#include "workloads/pgss/view.h"

/* A probe takes a cache line from every worker, so probes are rare. */
#define READS_BETWEEN_PROBES 256
#define MORE_READS_PER_WORKER 8

static uint64_t completed_calls(const struct lb_trial *trial)
{
    uint64_t calls = 0;
    for (uint32_t worker = 0; worker < trial->workers; worker++) {
        const struct pgss_recorder *recorder = lb_state_of(trial, worker);
        calls += atomic_load(&recorder->watched_calls);
    }
    return calls;
}

void pgss_probe_staleness_if_due(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    struct pgss_reader *reader = worker->state;
    struct pgss_staleness *staleness = &reader->staleness;
    if (reader->entries_read < staleness->due_at_read)
        return;
    staleness->due_at_read = reader->entries_read + READS_BETWEEN_PROBES +
                             (uint64_t)MORE_READS_PER_WORKER * worker->trial->workers;

    int64_t now_ns = lb_now_ns();
    uint64_t completed = completed_calls(worker->trial);
    struct pgss_key key = pgss_key_of(PGSS_WATCHED_STATEMENT);
    struct pgss_entry *entry = pgss_table_find(&shared->table, &key);
    struct pgss_counters copy;
    if (!entry || !pgss_copy_entry(worker, entry, &copy, &(uint64_t){0}))
        return;

    /* Earlier entries of the statement were counted before this one was made; this one cannot be
     * yet. */
    atomic_thread_fence(memory_order_acquire); /* pairs with the store that linked the entry */
    uint64_t seen = copy.calls[PGSS_EXECUTE] + shared->turnover->evicted_watched_calls;
    staleness->missing_calls += completed > seen ? completed - seen : 0;
    if (staleness->probes++ == 0) {
        staleness->first_calls = completed;
        staleness->first_ns = now_ns;
    }
    staleness->last_calls = completed;
    staleness->last_ns = now_ns;
}

void pgss_measure_staleness(const struct lb_trial *trial, struct lb_findings *findings)
{
    uint64_t probes = 0;
    uint64_t missing_calls = 0;
    uint64_t calls = 0;
    int64_t span_ns = 0;
    for (uint32_t helper = 0; helper < trial->helpers; helper++) {
        const struct pgss_reader *reader = lb_state_of(trial, trial->workers + helper);
        probes += reader->staleness.probes;
        missing_calls += reader->staleness.missing_calls;
        calls += reader->staleness.last_calls - reader->staleness.first_calls;
        span_ns += reader->staleness.last_ns - reader->staleness.first_ns;
    }
    if (probes == 0)
        return;

    double stale_calls = (double)missing_calls / (double)probes;
    findings->measure(findings, "stale_calls", stale_calls);
    if (missing_calls == 0)
        findings->measure(findings, "stale_us", 0);
    else if (calls > 0)
        findings->measure(findings, "stale_us",
                          stale_calls * (double)span_ns / 1e3 / (double)calls);
}
