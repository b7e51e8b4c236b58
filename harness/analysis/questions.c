#include "harness/analysis/questions.h"

#include "harness/support/memory.h"
#include "harness/support/numbering.h"

#include <string.h>

struct questions questions_of(const struct analysis *analysis)
{
    struct questions questions = {0};
    struct numbering arm_lists = {0};
    struct parts parts = parts_of(analysis);
    for (const struct part *part = parts.items; part < parts.items + parts.count; part++) {
        if (part->confirms || part->supporting || part->analysis.group_count == 0)
            continue;
        struct words arms = arm_labels_of(&part->analysis);
        size_t position = number_of(&arm_lists, words_join(&arms, "\n"));
        bool first = position >= questions.count;
        if (first)
            APPEND(questions.items, questions.count)->analysis =
                (struct analysis){.cells = analysis->cells, .regimes = analysis->regimes};
        struct analysis *own = &questions.items[position].analysis;
        struct run_record *run = KEEP(struct run_record, 1);
        *run = *analysis->run;
        /* A part's own wording holds only while no other part joins it. */
        run->metric = first ? part->analysis.run->metric : run->metric;
        own->run = run;
        for (size_t i = 0; i < part->analysis.group_count; i++)
            *APPEND(own->groups, own->group_count) = part->analysis.groups[i];
        for (size_t i = 0; i < part->analysis.comparison_count; i++)
            *APPEND(own->comparisons, own->comparison_count) = part->analysis.comparisons[i];
    }
    for (size_t i = 0; i < questions.count; i++)
        questions.items[i].ranking = ranking_of(&questions.items[i].analysis);
    return questions;
}

const struct cell_summary *cell_of_arm(const struct group *group, const char *arm)
{
    for (size_t i = 0; i < group->cell_count; i++)
        if (strcmp(group->cells[i]->arm_label, arm) == 0)
            return group->cells[i];
    return NULL;
}
