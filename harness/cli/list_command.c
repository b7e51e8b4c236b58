#include "harness/catalog/catalog.h"
#include "harness/catalog/conditions.h"
#include "harness/catalog/params.h"
#include "harness/cli/commands.h"
#include "harness/report/render/document.h"
#include "harness/study/library.h"
#include "harness/support/memory.h"

static void add_params(struct table *table, const struct lb_param *params)
{
    for (size_t i = 0; params && params[i].name; i++)
        table_add_row(
            table, WORDS(keep_format("  %s=%s", params[i].name, params[i].default_text),
                         keep_format("%s (%s)", params[i].summary, param_range_text(&params[i]))));
}

static const char *traits_of(const struct lb_primitive *primitive)
{
    struct words traits = WORDS(counted(primitive->lock_size, "byte"));
    if (primitive->capabilities & LB_SHARED_MODE)
        words_add(&traits, "shared mode");
    if (primitive->capabilities & LB_FIFO)
        words_add(&traits, "FIFO");
    if (primitive->capabilities & LB_SAFE_TO_FREE)
        words_add(&traits, "safe to free");
    if (primitive->delay_instruction)
        words_add(&traits, keep_format("delay: %s", primitive->delay_instruction));
    return words_join(&traits, ", ");
}

/* Variants of one lock share a list of parameters, which is spelt out once. */
static void add_primitives(struct document *document)
{
    document_add(document, BLOCK_HEADING, "Primitives");
    struct table *table = document_add_table(document, "l", WORDS("name, parameter=default", ""));
    for (const struct lb_primitive *const *entry = catalog_primitives(); *entry; entry++) {
        const struct lb_primitive *primitive = *entry;
        const struct lb_primitive *const *first = catalog_primitives();
        while ((*first)->params != primitive->params)
            first++;
        const char *obstacle = primitive_unavailable(primitive);
        const char *note = traits_of(primitive);
        if (primitive->params && first != entry)
            note = keep_format("%s; parameters as %s", note, (*first)->name);
        if (obstacle)
            note = keep_format("unavailable: %s", obstacle);
        table_add_row(table,
                      WORDS(primitive->name, keep_format("%s (%s)", primitive->summary, note)));
        if (first == entry)
            add_params(table, primitive->params);
    }
}

static void add_workloads(struct document *document)
{
    document_add(document, BLOCK_HEADING, "Workloads");
    struct table *table = document_add_table(document, "l", WORDS("name, parameter=default", ""));
    for (const struct lb_workload *const *entry = catalog_workloads(); *entry; entry++) {
        table_add_row(table, WORDS((*entry)->name, (*entry)->summary));
        add_params(table, (*entry)->params);
    }
    document_add(document, BLOCK_HEADING, "Conditions, for any workload");
    add_params(document_add_table(document, "l", WORDS("parameter=default", "")), condition_params);
}

static bool add_studies(struct document *document, struct error *error)
{
    document_add(document, BLOCK_HEADING, "Studies");
    struct table *table = document_add_table(document, "l", WORDS("name", "question"));
    struct words names = builtin_study_names();
    for (size_t i = 0; i < names.count; i++) {
        const struct study *study = study_find(names.items[i], error);
        if (!study)
            return false;
        table_add_row(table, WORDS(study->name, study->question));
    }
    return true;
}

static bool print_names(const char *kind, struct error *error)
{
    struct words all = WORDS("all");
    struct words kinds = WORDS("primitives", "workloads", "studies");
    struct words lists[] = {catalog_expand_primitives(&all), catalog_expand_workloads(&all),
                            builtin_study_names()};
    size_t position = 0;
    if (!words_choose(&kinds, "kind", kind, &position, error))
        return FAIL_WITHIN(error, "--names");
    for (size_t i = 0; i < lists[position].count; i++)
        puts(lists[position].items[i]);
    return true;
}

int list_command(const struct invocation *invocation, struct error *error)
{
    const char *kind = option_value(invocation, "names");
    if (kind)
        return print_names(kind, error) ? EXIT_DONE : EXIT_USAGE;
    struct document document = {0};
    add_primitives(&document);
    add_workloads(&document);
    if (!add_studies(&document, error))
        return EXIT_USAGE;
    render_text(&document, stdout);
    return EXIT_DONE;
}
