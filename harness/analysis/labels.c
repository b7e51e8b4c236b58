#include "harness/analysis/labels.h"

#include "harness/analysis/parts.h"
#include "harness/catalog/stand_ins.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <string.h>

const char *param_label(const struct run_record *run, struct named_value param)
{
    bool is_time = param.value.kind == VALUE_INTEGER && run_param_is_time(run, param.name);
    return keep_format("%s=%s", param.name,
                       is_time ? format_exact_time(param.value.integer) : value_text(param.value));
}

bool compares_locks(const struct cell_record *cell)
{
    return strcmp(cell->compare, "primitive") == 0;
}

static void note_params(struct steady_params *all, const char *owner,
                        const struct named_values *params)
{
    size_t count = all->owners.texts.count;
    size_t number = number_of(&all->owners, owner);
    if (number == count) {
        struct named_values *first = APPEND(all->by_owner, count);
        for (size_t i = 0; i < params->count; i++)
            *APPEND(first->items, first->count) = params->items[i];
    }
    struct named_values *steady = &all->by_owner[number];
    for (size_t i = 0; i < steady->count; i++)
        if (!values_equal(steady->items[i].value, named_get(params, steady->items[i].name)))
            steady->items[i].value = (struct value){0};
}

static struct value steady_value(const struct steady_params *all, const char *owner,
                                 const char *name)
{
    return named_get(&all->by_owner[numbering_find(&all->owners, owner)], name);
}

struct steady_params steady_params_of(const struct run_record *run, const char *part)
{
    struct steady_params all = {0};
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_identity *cell = &run->cells[i]->identity;
        if (part && strcmp(cell->part, part) != 0)
            continue;
        note_params(&all, cell->workload, &cell->params);
        note_params(&all, cell->primitive, &cell->primitive_params);
    }
    return all;
}

/* A confirmation is labelled like the part that it repeats. */
static const char *within_part(const struct run_record *run, const struct cell_record *cell,
                               const char *owner)
{
    return keep_format("%s\n%s", confirmed_part(run, cell->identity.part) ?: cell->identity.part,
                       owner);
}

static const char *with_varying(const struct run_record *run, const struct cell_record *cell,
                                const char *owner, const struct named_values *params,
                                const struct steady_params *steady)
{
    struct words words = WORDS(owner);
    for (size_t i = 0; i < params->count; i++) {
        struct named_value param = params->items[i];
        if (!values_equal(param.value,
                          steady_value(steady, within_part(run, cell, owner), param.name)) &&
            strcmp(param.name, cell->compare) != 0)
            words_add(&words, param_label(run, param));
    }
    return words_join(&words, " ");
}

/* Arms are told apart by their numbers where their labels are the same. */
struct repeats {
    struct numbering labels;
    struct words *arms; /* by label */
};

static void label_arm(const struct run_record *run, struct cell_summary *cell,
                      struct repeats *repeats)
{
    const struct cell_record *record = cell->record;
    struct value value = identity_axis_value(&record->identity, record->compare);
    cell->arm_label = cell->lock_label;
    if (!compares_locks(record)) {
        cell->arm_label = value.kind != VALUE_UNKNOWN
                              ? param_label(run, (struct named_value){record->compare, value})
                              : keep_format("(has no %s)", record->compare);
        if (strcmp(cell->lock_label, native_primitive.name) != 0)
            cell->setting_label = keep_format("%s on %s", cell->lock_label, cell->setting_label);
    }
    size_t label =
        number_of(&repeats->labels, keep_format("%s\n%s", record->identity.part, cell->arm_label));
    const char *arm = keep_format("%u", record->identity.arm);
    words_add_once(&repeats->arms[label], arm);
    size_t repeat = words_find(&repeats->arms[label], arm);
    if (repeat > 0)
        cell->arm_label = keep_format("%s #%zu", cell->arm_label, repeat + 1);
}

static void label_places(const struct run_record *run, struct cell_summary *cells)
{
    struct numbering settings = {0};
    struct words *parts = KEEP(struct words, run->cell_count); /* by setting */
    for (size_t i = 0; i < run->cell_count; i++)
        words_add_once(&parts[number_of(&settings, cells[i].setting_label)],
                       within_part(run, cells[i].record, ""));
    for (size_t i = 0; i < run->cell_count; i++)
        cells[i].place_label = parts[number_of(&settings, cells[i].setting_label)].count > 1
                                   ? label_within_study(cells[i].record, cells[i].setting_label)
                                   : cells[i].setting_label;
}

void label_cells(const struct run_record *run, struct cell_summary *cells)
{
    struct steady_params locks = {0};
    struct steady_params workloads = {0};
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_record *cell = run->cells[i];
        note_params(&locks, within_part(run, cell, cell->identity.primitive),
                    &cell->identity.primitive_params);
        note_params(&workloads, within_part(run, cell, cell->identity.workload),
                    &cell->identity.params);
    }
    struct repeats repeats = {.arms = KEEP(struct words, run->cell_count)};
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_identity *own = &run->cells[i]->identity;
        cells[i].lock_label =
            with_varying(run, run->cells[i], own->primitive, &own->primitive_params, &locks);
        cells[i].setting_label =
            with_varying(run, run->cells[i], own->workload, &own->params, &workloads);
        const char *label = workload_term(run, own->workload, "label", NULL);
        if (label)
            cells[i].setting_label =
                keep_format("%s%s", label, cells[i].setting_label + strlen(own->workload));
        label_arm(run, &cells[i], &repeats);
    }
    label_places(run, cells);
}

static const char *with_workers(const struct cell_summary *cell, const char *label)
{
    /* A command has workers only if they are swept. */
    bool has_workers = !workload_term(cell->run, cell->record->identity.workload, "label", NULL);
    for (size_t i = 0; !has_workers && i < cell->run->cell_count; i++)
        has_workers = cell->run->cells[i]->identity.workers > 1;
    if (!has_workers || strcmp(cell->record->compare, "workers") == 0)
        return label;
    return keep_format("%s, %s", label, members_of(cell->run, &cell->record->identity));
}

const char *group_label(const struct cell_summary *cell)
{
    return with_workers(cell, cell->setting_label);
}

const char *place_of(const struct cell_summary *cell)
{
    return with_workers(cell, cell->place_label);
}

const char *cell_label(const struct cell_summary *cell)
{
    return keep_format(compares_locks(cell->record) ? "%s on %s" : "%s with %s", cell->arm_label,
                       group_label(cell));
}

const char *label_within_study(const struct cell_record *cell, const char *label)
{
    return *cell->identity.part ? keep_format("%s: %s", cell->identity.part, label) : label;
}

static bool differs_among_owners(const struct steady_params *all, struct named_value param)
{
    for (size_t i = 0; i < all->owners.texts.count; i++) {
        const struct value *other = named_find(&all->by_owner[i], param.name);
        if (other && !values_equal(*other, param.value))
            return true;
    }
    return false;
}

const char *conditions_of_part(const struct run_record *run, const char *part)
{
    struct steady_params in_run = steady_params_of(run, NULL);
    struct steady_params in_part = steady_params_of(run, part);
    struct words labels = {0};
    for (size_t i = 0; i < in_part.owners.texts.count; i++) {
        const char *owner = in_part.owners.texts.items[i];
        for (size_t j = 0; j < in_part.by_owner[i].count; j++) {
            struct named_value param = in_part.by_owner[i].items[j];
            if (param.value.kind == VALUE_UNKNOWN ||
                values_equal(param.value, steady_value(&in_run, owner, param.name)))
                continue;
            const char *label = param_label(run, param);
            words_add_once(&labels, differs_among_owners(&in_part, param)
                                        ? keep_format("%s %s", owner, label)
                                        : label);
        }
    }
    return words_join(&labels, ", ");
}

bool is_oversubscribed(const struct cell_summary *cell)
{
    const struct cell_identity *identity = &cell->record->identity;
    bool one_a_core = strcmp(named_text(&identity->params, "pin", ""), "core") == 0;
    return identity->workers >
           named_number(&cell->run->context, one_a_core ? "cores" : "usable_cpus");
}

const char *group_heading(const struct cell_summary *cell)
{
    bool marked = is_oversubscribed(cell) && strcmp(cell->record->compare, "workers") != 0;
    return keep_format("%s%s", group_label(cell), marked ? " (oversubscribed)" : "");
}
