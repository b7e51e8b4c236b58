#include "harness/catalog/catalog.h"
#include "harness/catalog/conditions.h"
#include "harness/catalog/library_locks.h"
#include "harness/catalog/params.h"
#include "harness/cli/commands.h"
#include "harness/report/render/document.h"
#include "harness/study/library.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"
#include "primitives/table.h"

static void add_params(struct table *table, const struct lb_param *params)
{
    for (size_t i = 0; params && params[i].name; i++)
        table_add_row(
            table, WORDS(keep_format("  %s=%s", params[i].name, params[i].default_text),
                         keep_format("%s (%s)", params[i].summary, param_range_text(&params[i]))));
}

static const struct trait {
    enum lb_capability capability;
    char letter;
    const char *meaning;
} traits[] = {{LB_SHARED_MODE, 'r', "shared mode"},
              {LB_FIFO, 'o', "FIFO"},
              {LB_SLEEPS, 'z', "sleeps"},
              {LB_SAFE_TO_FREE, 'f', "safe to free"},
              {LB_THREADS_ONLY, 't', "threads only"}};

static const char *traits_of(const struct lb_primitive *primitive, bool in_words)
{
    struct words words = {0};
    if (in_words)
        words_add(&words, counted(primitive->lock_size, "byte"));
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        if (primitive->capabilities & traits[i].capability)
            words_add(&words, in_words ? traits[i].meaning : keep_format("%c", traits[i].letter));
    if (in_words && primitive->delay_instruction)
        words_add(&words, keep_format("delay: %s", primitive->delay_instruction));
    return words_join(&words, in_words ? ", " : "");
}

static void add_lock_in_full(struct table *table, const struct lb_primitive *primitive)
{
    table_add_row(table, WORDS(primitive->name, keep_format("%s (%s)", primitive->summary,
                                                            primitive_unavailable(primitive)
                                                                ?: traits_of(primitive, true))));
    add_params(table, primitive->params);
}

static void add_primitives(struct document *document, bool details)
{
    library_locks_load(NULL);
    document_add(document, BLOCK_HEADING, "Primitives");
    struct table *table = document_add_table(
        document, "l", details ? WORDS("name, parameter=default", "") : WORDS("name, traits", ""));
    const struct primitive_family *family = builtin_families;
    const struct lb_primitive *const *builtin = builtin_primitives;
    bool beyond = false;
    for (const struct lb_primitive *const *entry = catalog_primitives(); *entry;
         entry++, builtin += *builtin != NULL) {
        if (*builtin && *builtin == family->first)
            table_add_heading(table, family++->title);
        if (!*builtin && !beyond)
            table_add_heading(table, "Plugins, stand-ins and other libraries");
        beyond = !*builtin;
        const char *obstacle = primitive_unavailable(*entry);
        if (details)
            add_lock_in_full(table, *entry);
        else
            table_add_row(table, WORDS(keep_format("%-16s %s", (*entry)->name,
                                                   obstacle ? "-" : traits_of(*entry, false)),
                                       obstacle ?: (*entry)->summary));
    }
    struct words legend = WORDS("- unavailable");
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        words_add(&legend, keep_format("%c %s", traits[i].letter, traits[i].meaning));
    if (!details)
        document_add(document, BLOCK_PARAGRAPH,
                     "%s. For sizes and parameters, add --details or --primitive=NAME.",
                     words_join(&legend, ", "));
}

static bool add_named_locks(struct document *document, const char *list, struct error *error)
{
    struct words names = {0};
    bool ok = words_split(&names, list, error);
    names = catalog_expand_for_threads(&names);
    struct table *table = document_add_table(document, "l", WORDS("name, parameter=default", ""));
    for (size_t i = 0; ok && i < names.count; i++) {
        const struct lb_primitive *primitive = catalog_find_primitive(names.items[i], error);
        if ((ok = primitive != NULL))
            add_lock_in_full(table, primitive);
    }
    return ok;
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
    if (!name_choose(&kinds, "kind", kind, &position, error))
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
    struct words locks = option_values(invocation, "primitive");
    if (locks.count == 0) {
        add_primitives(&document, option_value(invocation, "details"));
        add_workloads(&document);
    }
    if (locks.count == 0 ? !add_studies(&document, error)
                         : !add_named_locks(&document, words_join(&locks, ","), error))
        return EXIT_USAGE;
    render_text(&document, stdout);
    return EXIT_DONE;
}
