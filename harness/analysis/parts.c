#include "harness/analysis/parts.h"

#include "harness/analysis/labels.h"
#include "harness/support/memory.h"

#include <string.h>

const char *confirmed_part(const struct run_record *run, const char *name)
{
    const struct plan_record *plan = run_plan_of(run, name);
    return plan ? plan->confirms : NULL;
}

bool bears_on_answer(const struct run_record *run, const char *part)
{
    for (size_t i = 0; run->study && i < run->study->part_count; i++)
        if (run->study->parts[i].supporting && strcmp(run->study->parts[i].name, part) == 0)
            return false;
    return !confirmed_part(run, part);
}

struct words arm_labels_of(const struct analysis *analysis)
{
    struct words labels = {0};
    for (size_t i = 0; i < analysis->group_count; i++)
        for (size_t j = 0; j < analysis->groups[i].cell_count; j++)
            words_add_once(&labels, analysis->groups[i].cells[j]->arm_label);
    return labels;
}

struct words setting_labels_of(const struct analysis *analysis)
{
    struct words labels = {0};
    for (size_t i = 0; i < analysis->group_count; i++)
        words_add_once(&labels, analysis->groups[i].cells[0]->setting_label);
    return labels;
}

struct words delay_instructions_of(const struct run_record *run)
{
    struct words delays = {0};
    for (size_t i = 0; i < run->cell_count; i++) {
        const char *delay = run->cells[i]->delay_instruction;
        if (delay && strcmp(delay, "none") != 0)
            words_add_once(&delays, delay);
    }
    return delays;
}

/* Cells are in the order of the plans, so those of a part are neighbours, as are its groups. */
static struct analysis narrowed(const struct analysis *whole, const char *name)
{
    struct run_record *run = KEEP(struct run_record, 1);
    *run = *whole->run;
    run->cell_count = 0;
    struct analysis part = {.run = run, .regimes = whole->regimes};
    for (size_t i = 0; i < whole->run->cell_count; i++) {
        if (strcmp(whole->run->cells[i]->identity.part, name) == 0 && run->cell_count++ == 0) {
            run->cells = &whole->run->cells[i];
            part.cells = &whole->cells[i];
        }
    }
    part.run = run_in_own_terms(run);
    for (size_t i = 0; i < whole->group_count; i++) {
        struct group *group = &whole->groups[i];
        if (strcmp(group->cells[0]->record->identity.part, name) != 0)
            continue;
        if (part.group_count++ == 0)
            part.groups = group;
        for (size_t j = 0; j < group->comparison_count; j++)
            *APPEND(part.comparisons, part.comparison_count) = &group->comparisons[j];
    }
    return part;
}

static void add_part(struct parts *parts, const struct analysis *analysis,
                     const struct part_record *record)
{
    const char *name = record->name;
    for (size_t i = 0; i < parts->count; i++)
        if (strcmp(parts->items[i].name, name) == 0)
            return;
    const char *conditions = conditions_of_part(analysis->run, name);
    *APPEND(parts->items, parts->count) = (struct part){
        .name = name,
        .question = record->question,
        .unanswered = record->unanswered,
        .confirms = confirmed_part(analysis->run, name),
        .title = *conditions ? keep_format("%s, with %s", name, conditions) : name,
        .interaction = record->interaction,
        .ranking = record->ranking,
        .challenge = record->challenge,
        .supporting = record->supporting,
        .analysis = narrowed(analysis, name),
    };
}

struct parts parts_of(const struct analysis *analysis)
{
    struct parts parts = {0};
    const struct run_record *run = analysis->run;
    for (size_t i = 0; run->study && i < run->study->part_count; i++)
        add_part(&parts, analysis, &run->study->parts[i]);
    for (size_t i = 0; i < run->plan_count; i++)
        if (*run->plans[i].part || parts.count == 0 || run->plans[i].trials > 0)
            add_part(&parts, analysis, &(struct part_record){.name = run->plans[i].part});
    return parts;
}
