#include "harness/analysis/labels.h"

#include "harness/analysis/parts.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <string.h>

const char *param_label(const struct run_record *run, const char *name, const json_t *value)
{
    bool is_time = json_is_integer(value) && run_glossary(run, "units", name);
    return keep_format("%s=%s", name,
                       is_time ? format_exact_time(json_integer_value(value))
                               : json_as_text(value));
}

bool compares_locks(const struct cell_record *cell)
{
    return strcmp(cell->compare, "primitive") == 0;
}

void note_steady_params(json_t *by_owner, const char *owner, const json_t *params)
{
    if (!json_object_get(by_owner, owner))
        json_object_set_new(by_owner, owner, json_deep_copy(params));
    json_t *steady = json_object_get(by_owner, owner);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (steady, name, value)
        if (!json_equal(value, json_object_get(params, name)))
            json_object_iter_set_new(steady, json_object_key_to_iter(name), json_null());
}

void note_steady_cell(json_t *by_owner, const struct cell_record *cell)
{
    note_steady_params(by_owner, cell->workload, cell->params);
    note_steady_params(by_owner, cell->primitive, cell->primitive_params);
}

static const char *with_varying(const struct run_record *run, const char *owner,
                                const json_t *params, const json_t *steady, const char *compare)
{
    struct words words = {0};
    words_add(&words, owner);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)params, name, value)
        if (!json_equal(value, json_object_get(steady, name)) && strcmp(name, compare) != 0)
            words_add(&words, param_label(run, name, value));
    return words_join(&words, " ");
}

static void label_arm(const struct run_record *run, struct cell_summary *cell,
                      json_t *arms_by_label)
{
    const struct cell_record *record = cell->record;
    const json_t *value = cell_axis_value(record->identity, record->compare);
    cell->arm_label = cell->lock_label;
    if (!compares_locks(record)) {
        cell->arm_label = value ? param_label(run, record->compare, value)
                                : keep_format("(has no %s)", record->compare);
        cell->setting_label = keep_format("%s on %s", cell->lock_label, cell->setting_label);
    }
    const char *key = keep_format("%s\n%s", record->part, cell->arm_label);
    if (!json_object_get(arms_by_label, key))
        json_object_set_new(arms_by_label, key, json_array());
    json_t *arms = json_object_get(arms_by_label, key);
    size_t repeat = 0;
    while (repeat < json_array_size(arms) &&
           json_integer_value(json_array_get(arms, repeat)) != record->arm)
        repeat++;
    if (repeat == json_array_size(arms))
        json_array_append_new(arms, json_integer(record->arm));
    if (repeat > 0)
        cell->arm_label = keep_format("%s #%zu", cell->arm_label, repeat + 1);
}

/* A confirmation is labelled like the part that it repeats. */
static const char *within_part(const struct run_record *run, const struct cell_record *cell,
                               const char *owner)
{
    return keep_format("%s\n%s", confirmed_part(run, cell->part) ?: cell->part, owner);
}

void label_cells(const struct run_record *run, struct cell_summary *cells)
{
    json_t *locks = keep_json(json_object());
    json_t *workloads = keep_json(json_object());
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_record *cell = run->cells[i];
        note_steady_params(locks, within_part(run, cell, cell->primitive), cell->primitive_params);
        note_steady_params(workloads, within_part(run, cell, cell->workload), cell->params);
    }
    json_t *arms_by_label = keep_json(json_object());
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_record *cell = run->cells[i];
        cells[i].lock_label = with_varying(
            run, cell->primitive, cell->primitive_params,
            json_object_get(locks, within_part(run, cell, cell->primitive)), cell->compare);
        cells[i].setting_label = with_varying(
            run, cell->workload, cell->params,
            json_object_get(workloads, within_part(run, cell, cell->workload)), cell->compare);
        label_arm(run, &cells[i], arms_by_label);
    }
}

const char *group_label(const struct cell_summary *cell)
{
    if (strcmp(cell->record->compare, "workers") == 0)
        return cell->setting_label;
    return keep_format("%s, %s", cell->setting_label, counted(cell->record->workers, "worker"));
}

const char *cell_label(const struct cell_summary *cell)
{
    return keep_format(compares_locks(cell->record) ? "%s on %s" : "%s with %s", cell->arm_label,
                       group_label(cell));
}

const char *label_within_study(const struct cell_record *cell, const char *label)
{
    return *cell->part ? keep_format("%s: %s", cell->part, label) : label;
}

static bool differs_among_owners(json_t *by_owner, const char *name, const json_t *value)
{
    const char *owner = NULL;
    const json_t *params = NULL;
    json_object_foreach (by_owner, owner, params)
        if (json_object_get(params, name) && !json_equal(json_object_get(params, name), value))
            return true;
    return false;
}

const char *conditions_of_part(const struct run_record *run, const char *part)
{
    json_t *in_run = keep_json(json_object());
    json_t *in_part = keep_json(json_object());
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_record *cell = run->cells[i];
        note_steady_cell(in_run, cell);
        if (strcmp(cell->part, part) == 0)
            note_steady_cell(in_part, cell);
    }
    struct words labels = {0};
    const char *owner = NULL;
    json_t *params = NULL;
    json_object_foreach (in_part, owner, params) {
        const char *name = NULL;
        const json_t *value = NULL;
        json_object_foreach (params, name, value) {
            if (json_is_null(value) ||
                json_equal(value, json_object_get(json_object_get(in_run, owner), name)))
                continue;
            const char *label = param_label(run, name, value);
            words_add_once(&labels, differs_among_owners(in_part, name, value)
                                        ? keep_format("%s %s", owner, label)
                                        : label);
        }
    }
    return words_join(&labels, ", ");
}
