#include "harness/results/trial_decoder.h"

#include "harness/results/fields.h"
#include "harness/results/json_values.h"
#include "harness/support/histogram.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

bool decode_cell(const json_t *record, struct cell_record *cell, struct error *error)
{
    struct cell_identity *identity = &cell->identity;
    uint32_t number = 0;
    if (!field_text(record, "primitive", &identity->primitive, error) ||
        !field_text(record, "workload", &identity->workload, error) ||
        !field_count(record, "arm", 0, MAX_CELLS, &identity->arm, error) ||
        !field_count(record, "workers", 1, MAX_WORKERS, &identity->workers, error) ||
        !field_named(record, "params", &identity->params, error) ||
        !field_named(record, "primitive_params", &identity->primitive_params, error) ||
        !field_count(record, "cell", 0, MAX_CELLS, &number, error))
        return false;
    cell->number = number;
    identity->part = get_text(record, "part", "");
    cell->delay_instruction = get_text(record, "delay_instruction", NULL);

    return true;
}

/* The sum is checked because it is the one place where a changed digit can be noticed. */
static bool decode_shares(const json_t *record, uint32_t workers, struct trial_record *trial,
                          struct error *error)
{
    const json_t *shares = json_object_get(record, "worker_operations");
    if (!(trial->tallies[TALLY_SECONDS] >= 1e-9))
        return FAIL(error, "'seconds' must be a positive number");
    /* Not every source can tell its workers apart. */
    if ((!shares || json_is_null(shares)) && !isnan(trial->tallies[TALLY_OPERATIONS]))
        return true;
    if (json_array_size(shares) != workers)
        return FAIL(error, "'worker_operations' must have a count for each of the %u workers",
                    workers);
    double sum = 0;
    double sum_of_squares = 0;
    for (size_t i = 0; i < workers; i++) {
        const json_t *share = json_array_get(shares, i);
        double operations = json_number_value(share);
        if (!json_is_number(share) || operations < 0 || operations != floor(operations))
            return FAIL(error, "'worker_operations' must hold whole numbers");
        sum += operations;
        sum_of_squares += operations * operations;
        trial->idle_workers += operations == 0;
        trial->active_workers += operations > 0;
    }
    if (sum != trial->tallies[TALLY_OPERATIONS])
        return FAIL(error, "'worker_operations' does not add up to 'operations'");
    if (sum > 0)
        trial->fairness = sum * sum / (workers * sum_of_squares); /* Jain's index */
    return true;
}

static bool decode_waits(const json_t *record, struct trial_record *trial, struct error *error)
{
    const json_t *waits = json_object_get(record, "wait_ns");
    trial->wait_histogram = get_text(record, "wait_histogram", NULL);
    if (!field_figure(waits, "p99", &trial->wait_p99_ns, error) ||
        !field_figure(waits, "max", &trial->wait_max_ns, error))
        return FAIL_WITHIN(error, "wait_ns");
    if (!field_figure(json_object_get(record, "op_ns"), "p99", &trial->operation_p99_ns, error))
        return FAIL_WITHIN(error, "op_ns");
    trial->timed_waits =
        trial->wait_histogram ? histogram_encoded_count(trial->wait_histogram) : NAN;
    if (trial->wait_histogram && isnan(trial->wait_max_ns + trial->timed_waits))
        return FAIL(error, "'wait_histogram' is malformed, or 'wait_ns' lacks its maximum");
    return true;
}

/* They are kept by name. */
static void add_to_totals(json_t *figures, struct measure_total **totals, size_t *count)
{
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (figures, name, value) {
        if (!json_is_number(value))
            continue;
        size_t position = 0;
        while (position < *count && strcmp((*totals)[position].name, name) < 0)
            position++;
        if (position == *count || strcmp((*totals)[position].name, name) != 0) {
            APPEND(*totals, *count);
            memmove(*totals + position + 1, *totals + position,
                    (*count - 1 - position) * sizeof **totals);
            (*totals)[position] = (struct measure_total){.name = keep_text(name)};
        }
        (*totals)[position].sum += json_number_value(value);
        (*totals)[position].count++;
    }
}

static double transfer_ns(const json_t *record, size_t position)
{
    double ns =
        json_number_value(json_array_get(json_object_get(record, "line_transfer_ns"), position));
    return ns > 0 ? ns : NAN;
}

bool decode_trial(const json_t *record, struct cell_record *cell, struct trial_record *trial,
                  struct error *error)
{
    size_t status = 0;
    if (!field_count(record, "round", 0, UINT32_MAX, &trial->round, error) ||
        !field_choice(record, "status", trial_status_names, &status, error) ||
        !field_figure(record, "started_s", &trial->started_s, error) ||
        !field_figure(record, "spin_budget", &trial->spin_budget, error) ||
        !field_figure(record, "unshared_ops_per_second", &trial->unshared_rate, error) ||
        !field_figure(record, "score", &trial->score, error) ||
        !field_figure(record, "serial_ns", &trial->serial_ns, error) ||
        !decode_waits(record, trial, error))
        return false;
    for (enum tally tally = 0; tally < TALLY_COUNT; tally++)
        if (!field_figure(record, tally_names[tally], &trial->tallies[tally], error))
            return false;
    trial->status = (enum trial_status)status;
    trial->message = get_text(record, "message", NULL);
    trial->dispatch = get_text(record, "dispatch", NULL);
    trial->hardware_problem = get_text(record, "hardware_counters_unavailable", NULL);
    trial->transfer_before_ns = transfer_ns(record, 0);
    trial->transfer_after_ns = transfer_ns(record, 1);
    trial->fairness = NAN;
    if (trial->status >= TRIAL_CRASHED)
        return true;
    add_to_totals(json_object_get(record, "measures"), &cell->measures, &cell->measure_count);
    add_to_totals(json_object_get(record, "wait_samples"), &cell->wait_samples,
                  &cell->wait_event_count);
    return decode_shares(record, cell->identity.workers, trial, error);
}
