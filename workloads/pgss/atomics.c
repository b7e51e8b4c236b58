/*
 * Every access here is relaxed and pairs with nothing: the design promises no order between fields.
 * These are the compiler's built-ins, since the other designs use the same fields as plain data.
 */
#include "workloads/pgss/atomics.h"

#include <math.h>

static double load(const double *field)
{
    double value;
    __atomic_load(field, &value, __ATOMIC_RELAXED);
    return value;
}

/* On failure, *seen becomes the field's value. */
static bool replace(double *field, double *seen, double wanted)
{
    return __atomic_compare_exchange(field, seen, &wanted, true, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

static void add_to_seen(double *field, double seen, double amount)
{
    while (!replace(field, &seen, seen + amount))
        continue;
}

static void add_real(double *field, double amount)
{
    add_to_seen(field, load(field), amount);
}

static void add_count(uint64_t *field, uint64_t amount)
{
    __atomic_fetch_add(field, amount, __ATOMIC_RELAXED);
}

static void widen_extremes(double *min_ms, double *max_ms, double duration_ms)
{
    /* No duration is zero, so zero means that there is no minimum yet. */
    double seen = load(min_ms);
    while ((seen == 0 || duration_ms < seen) && !replace(min_ms, &seen, duration_ms))
        continue;
    seen = load(max_ms);
    while (duration_ms > seen && !replace(max_ms, &seen, duration_ms))
        continue;
}

void pgss_add_atomically(struct lb_worker *worker, struct pgss_counters *counters,
                         const struct pgss_shape *shape, enum pgss_phase phase,
                         const struct pgss_sample *sample)
{
    double duration_ms = sample->duration_ms;
    add_count(&counters->calls[phase], 1);
    double total_ms = load(&counters->total_ms[phase]);
    lb_hold(worker);
    add_to_seen(&counters->total_ms[phase], total_ms, duration_ms);
    widen_extremes(&counters->min_ms[phase], &counters->max_ms[phase], duration_ms);
    add_real(&counters->squared_deviations[phase], duration_ms * duration_ms);

    add_count(&counters->rows, sample->rows);
    for (size_t field = 0; field < PGSS_BLOCK_COUNTS; field++)
        add_count(&counters->blocks[field], sample->blocks[field]);
    for (size_t field = 0; field < shape->usage; field++)
        add_real(&counters->tail[field].real, (double)sample->io_ns[field] / PGSS_NS_PER_MS);
    add_real(&counters->tail[shape->usage].real, 1);
    for (size_t field = shape->wal; field < shape->jit; field++)
        add_count(&counters->tail[field].count, sample->wal[field - shape->wal]);
    for (size_t field = shape->parallel; field < shape->end; field++)
        add_count(&counters->tail[field].count, sample->closing_counts[field - shape->parallel]);
}

double pgss_scale_atomically(double *field, double factor)
{
    double seen = load(field);
    while (!replace(field, &seen, seen * factor))
        continue;
    return seen * factor;
}

void pgss_derive_moments(struct pgss_counters *copy)
{
    for (enum pgss_phase phase = PGSS_PLAN; phase < PGSS_PHASES; phase++) {
        if (copy->calls[phase] == 0)
            continue;
        double mean_ms = copy->total_ms[phase] / (double)copy->calls[phase];
        /* Nothing writes the stored mean, so anything in it is damage. */
        copy->mean_ms[phase] = copy->mean_ms[phase] == 0 ? mean_ms : NAN;
        copy->squared_deviations[phase] -= mean_ms * copy->total_ms[phase];
    }
}
