/*
 * The shortest critical section that still proves exclusion: add one to a counter.
 *
 * Shared memory is an array of cells, each a lock followed by its counters, one to a cache line.
 * A writer increments all the counters of one cell, so a reader must find them equal and still.
 * Everything else that a step needs is in the worker's own state, so that only the cells travel
 * between CPUs.
 */
#include "workloads/guarded_counter.h"
#include "workloads/layout.h"

#include <inttypes.h>

#define WORDS_PER_LINE (LB_CACHE_LINE / sizeof(uint64_t))

enum { PARAM_LINES, PARAM_LOCKS, PARAM_PADDING, PARAM_READ_SHARE };
enum padding { PADDING_PACKED, PADDING_PADDED, PADDING_SPLIT };

static const struct lb_param params[] = {
    [PARAM_LINES] = {.name = "lines",
                     .summary = "cache lines touched under the lock, with one counter on each",
                     .type = LB_PARAM_INTEGER,
                     .default_text = "1",
                     .minimum = 1,
                     .maximum = 4096},
    [PARAM_LOCKS] = {.name = "locks",
                     .summary = "independent locks; each operation picks one at random",
                     .type = LB_PARAM_INTEGER,
                     .default_text = "1",
                     .minimum = 1,
                     .maximum = 1000000},
    [PARAM_PADDING] = {.name = "padding",
                       .summary = "locks share lines (packed), lie apart (padded), or also lie "
                                  "apart from their data (split)",
                       .type = LB_PARAM_CHOICE,
                       .default_text = "padded",
                       .choices = (const char *const[]){"packed", "padded", "split", NULL}},
    [PARAM_READ_SHARE] = {.name = "read_share",
                          .summary = "fraction of operations that only read, in shared mode",
                          .type = LB_PARAM_REAL,
                          .default_text = "0",
                          .minimum = 0,
                          .maximum = 1},
    {.name = NULL},
};

struct cell_layout {
    size_t counters_offset;
    size_t stride_bytes;
    uint32_t lines;
    uint32_t locks;
};

struct short_state {
    volatile uint64_t *sole_counter; /* NULL unless there is one counter and nobody reads */
    struct cell_layout layout;
    uint64_t read_threshold; /* a 32-bit draw below this reads */
    uint64_t reads;
    bool reported;
};

static struct cell_layout lay_out(const struct lb_trial *trial)
{
    const struct lb_primitive *lock = trial->lock->primitive;
    int64_t padding = trial->params[PARAM_PADDING].integer;
    struct cell_layout layout = {
        .counters_offset = offset_behind_lock(lock),
        .lines = (uint32_t)trial->params[PARAM_LINES].integer,
        .locks = (uint32_t)trial->params[PARAM_LOCKS].integer,
    };
    if (padding == PADDING_SPLIT)
        layout.counters_offset = LB_SLOT_SPACING + lb_round_up(lock->lock_size, LB_SLOT_SPACING);

    size_t counters_bytes = (size_t)(layout.lines - 1) * LB_CACHE_LINE + sizeof(uint64_t);
    size_t alignment = padding == PADDING_PACKED ? alignment_with_lock(lock) : LB_SLOT_SPACING;
    layout.stride_bytes = lb_round_up(layout.counters_offset + counters_bytes, alignment);
    return layout;
}

static size_t shared_size(const struct lb_trial *trial)
{
    struct cell_layout layout = lay_out(trial);
    return layout.locks * layout.stride_bytes;
}

static size_t worker_state_size(const struct lb_trial *trial)
{
    (void)trial;
    return sizeof(struct short_state);
}

static int set_up(const struct lb_trial *trial, struct lb_findings *findings)
{
    struct cell_layout layout = lay_out(trial);
    bool data_on_lock_line = true;
    for (uint32_t cell = 0; cell < layout.locks; cell++) {
        size_t lock_offset = cell * layout.stride_bytes;
        int error = lb_init_lock(trial->lock, at_offset(trial->shared, lock_offset));
        if (error)
            return error;
        if (lock_offset % LB_CACHE_LINE + layout.counters_offset >= LB_CACHE_LINE)
            data_on_lock_line = false;
    }
    findings->measure(findings, "data_on_lock_line", data_on_lock_line);
    findings->measure(findings, "lock_stride_bytes", (double)layout.stride_bytes);
    return 0;
}

static size_t sole_counter_offset(const struct lb_trial *trial)
{
    struct cell_layout layout = lay_out(trial);
    return layout.locks == 1 && layout.lines == 1 && trial->params[PARAM_READ_SHARE].real == 0
               ? layout.counters_offset
               : 0;
}

static int worker_start(struct lb_worker *worker)
{
    struct short_state *state = worker->state;
    state->layout = lay_out(worker->trial);
    state->read_threshold = (uint64_t)(worker->trial->params[PARAM_READ_SHARE].real * 0x1p32);
    if (sole_counter_offset(worker->trial))
        state->sole_counter = at_offset(worker->shared, state->layout.counters_offset);
    return 0;
}

static bool all_lines_equal(const volatile uint64_t *counters, uint32_t lines, uint64_t value)
{
    for (uint32_t line = 0; line < lines; line++) {
        if (counters[line * WORDS_PER_LINE] != value)
            return false;
    }
    return true;
}

static void write_cell(struct lb_worker *worker, void *lock, const struct cell_layout *layout)
{
    volatile uint64_t *counters = at_offset(lock, layout->counters_offset);
    uint32_t lines = layout->lines;

    lb_acquire(&worker->lock, lock, 0);
    increment_across_hold(worker, counters);
    for (uint32_t line = 1; line < lines; line++)
        counters[line * WORDS_PER_LINE] += 1;
    lb_release(&worker->lock, lock, 0);
}

static void read_cell(struct lb_worker *worker, void *lock, struct short_state *state)
{
    const volatile uint64_t *counters = at_offset(lock, state->layout.counters_offset);

    lb_acquire_shared(&worker->lock, lock, 0);
    uint64_t first = counters[0];
    lb_hold(worker);
    /* This reads the first counter again, so an intruding writer shows even with one line. */
    bool consistent = all_lines_equal(counters, state->layout.lines, first);
    lb_release_shared(&worker->lock, lock, 0);

    state->reads++;
    if (!consistent && !state->reported) {
        state->reported = true;
        worker->violation(worker, "a reader saw counters change or disagree under its lock");
    }
}

/* Out of line, so that the default step does not pay for saving this one's registers. */
static __attribute__((noinline)) bool general_step(struct lb_worker *worker)
{
    struct short_state *state = worker->state;
    uint64_t draw = lb_random(&worker->random);
    uint64_t cell = ((draw >> 32) * state->layout.locks) >> 32;
    void *lock = at_offset(worker->shared, cell * state->layout.stride_bytes);

    if ((uint32_t)draw < state->read_threshold)
        read_cell(worker, lock, state);
    else
        write_cell(worker, lock, &state->layout);
    return true;
}

static bool step(struct lb_worker *worker)
{
    const struct short_state *state = worker->state;
    volatile uint64_t *counter = state->sole_counter;
    if (__builtin_expect(counter == NULL, 0))
        return general_step(worker);

    lb_acquire(&worker->lock, worker->shared, 0);
    increment_across_hold(worker, counter);
    lb_release(&worker->lock, worker->shared, 0);
    return true;
}

/* The default step once more, for a worker that has no hook. */
static inline __attribute__((always_inline)) bool bare_step(struct lb_worker *worker)
{
    volatile uint64_t *counter = ((const struct short_state *)worker->state)->sole_counter;
    lb_acquire(&worker->lock, worker->shared, 0);
    uint64_t incremented = *counter + 1;
    atomic_signal_fence(memory_order_seq_cst); /* in the hook's place */
    *counter = incremented;
    lb_release(&worker->lock, worker->shared, 0);
    return true;
}

/* No call can change the copies, so the loop need not read them again. */
static bool repeat(struct lb_worker *worker, struct lb_stretch stretch)
{
    struct short_state state = *(const struct short_state *)worker->state;
    if (!state.sole_counter || worker->hold)
        return lb_repeat_step(worker, stretch, step);
    struct lb_worker copy = {.lock = worker->lock, .shared = worker->shared, .state = &state};
    return lb_repeat_step(&copy, stretch, bare_step);
}

static void check(const struct lb_trial *trial, const uint64_t *operations,
                  struct lb_findings *findings)
{
    uint64_t writes = 0;
    for (uint32_t worker = 0; worker < trial->workers; worker++) {
        const struct short_state *state = lb_state_of(trial, worker);
        writes += operations[worker] - state->reads;
    }

    struct cell_layout layout = lay_out(trial);
    uint64_t counted = 0;
    for (uint32_t cell = 0; cell < layout.locks; cell++) {
        const uint64_t *counters =
            at_offset(trial->shared, cell * layout.stride_bytes + layout.counters_offset);
        if (!all_lines_equal(counters, layout.lines, counters[0])) {
            findings->violation(findings, "the counters of lock %" PRIu32 " disagree", cell);
            return;
        }
        counted += counters[0];
    }
    if (counted != writes)
        findings->violation(findings,
                            "workers made %" PRIu64 " increments, but the counters show %" PRIu64,
                            writes, counted);
}

const struct lb_workload short_workload = {
    LB_WORKLOAD_HEADER,
    .name = "short",
    .summary = "increment a counter on the lock's cache line",
    .operation = "critical section",
    .params = params,
    .shared_size = shared_size,
    .worker_state_size = worker_state_size,
    .set_up = set_up,
    .worker_start = worker_start,
    .step = step,
    .check = check,
    .repeat = repeat,
    .sole_counter_offset = sole_counter_offset,
};
