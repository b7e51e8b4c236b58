#include "harness/plan/spelling.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/conditions.h"
#include "harness/catalog/library_locks.h"
#include "harness/catalog/params.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"

#include <regex.h>
#include <string.h>

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static const char *replaced_commas(const char *text, const char *replacement)
{
    struct words pieces = {0};
    for (char *rest = keep_text(text); rest;)
        words_add(&pieces, strsep(&rest, ","));
    return words_join(&pieces, replacement);
}

/*
 * Digits in threes are one number wherever they can be no list. Where they can be either, the user
 * is asked, except of the usual sweeps of a count, such as 1,100, and where a list is expected.
 * `param` is NULL for an option that takes one value.
 */
static const char *without_separators(const struct lb_param *param, bool list_expected,
                                      const char *text, struct error *error)
{
    if (!matches("^[1-9][0-9]{0,2}(,[0-9]{3})+([^0-9,][^,]*)?$", text)) {
        if (!matches("^[1-9][^,]*(,[^,]*)*,0[0-9]{2}([^0-9]|$)", text))
            return text;
        error_set(error, "does '%s' have thousands separators? Leave them out", text);
        return NULL;
    }
    const char *number = replaced_commas(text, "");
    if (!param || param->type == LB_PARAM_TIME || strstr(text, ",0"))
        return number;
    union lb_value value;
    struct error too_large;
    bool is_usual_sweep = strcmp(param->name, "rate") != 0 &&
                          matches("^[0-9]+(,(100|128|256|512))+$|^[0-9]+0(,[1-9][05]0)+$", text);
    if (list_expected || is_usual_sweep || !param_parse(param, number, &value, &too_large))
        return text;
    error_set(error, "is %s one number or a list? Write %s or '%s'", text, number,
              replaced_commas(text, ", "));
    return NULL;
}

/* A comma with a space after it always ends an item. */
static const char *spelled_numbers(const struct lb_param *param, bool list_expected,
                                   const char *typed, struct error *error)
{
    struct words pieces = {0};
    for (char *rest = keep_text(typed); rest;) {
        char *piece = rest;
        if ((rest = strstr(rest, ", ")))
            *rest++ = '\0';
        const char *spelled = without_separators(param, list_expected, unquoted(piece), error);
        if (!spelled)
            return NULL;
        words_add(&pieces, spelled);
    }
    return words_join(&pieces, ", ");
}

static const char *spelled_names(const struct words *valid, const char *typed)
{
    struct words items = {0};
    struct error said_by_the_plan;
    if (!words_split(&items, typed, &said_by_the_plan))
        return typed;
    for (size_t i = 0; i < items.count; i++)
        items.items[i] = name_among(valid, items.items[i]);
    return words_join(&items, ",");
}

struct known {
    struct words primitives;
    struct words workloads;
    struct words axes;
    const struct lb_param **params;
    size_t param_count;
    const char *compared;
};

static void add_params(struct known *known, const struct lb_param *params)
{
    for (size_t i = 0; i < param_count(params); i++) {
        *APPEND(known->params, known->param_count) = &params[i];
        words_add_once(&known->axes, params[i].name);
    }
}

static struct known known_names(void)
{
    struct known known = {.primitives = library_lock_names(),
                          .workloads = WORDS("all"),
                          .axes = WORDS("primitive", "workload", "workers", "plugin", "patch")};
    words_add(&known.primitives, "all");
    add_params(&known, condition_params);
    for (const struct lb_workload *const *entry = catalog_workloads(); *entry; entry++) {
        words_add(&known.workloads, (*entry)->name);
        add_params(&known, (*entry)->params);
    }
    for (const struct lb_primitive *const *entry = catalog_primitives(); *entry; entry++) {
        words_add(&known.primitives, (*entry)->name);
        add_params(&known, (*entry)->params);
    }
    return known;
}

/* Several locks or workloads may have a parameter of one name. */
static const char *spelled_values(const struct known *known, const char *name, const char *typed,
                                  struct error *error)
{
    struct words choices = {0};
    for (size_t i = 0; i < known->param_count; i++) {
        const struct lb_param *param = known->params[i];
        if (strcmp(param->name, name) != 0)
            continue;
        if (param->type != LB_PARAM_CHOICE)
            return spelled_numbers(param, names_match(name, known->compared), typed, error);
        struct words own = words_of(param->choices);
        words_add_all(&choices, &own);
    }
    /* A server's own settings have no table. */
    return choices.count > 0     ? spelled_names(&choices, typed)
           : strstr(typed, ",0") ? spelled_numbers(NULL, false, typed, error)
                                 : typed;
}

static const char *spelled_setting(const struct known *known, const char *typed,
                                   struct error *error)
{
    char *list = keep_text(typed);
    const char *name = name_among(&known->axes, trim(strsep(&list, "=")));
    const char *values = list ? spelled_values(known, name, unquoted(list), error) : NULL;
    return !list ? typed : values ? keep_format("%s=%s", name, values) : NULL;
}

const char *standard_spelling(const char *option, const char *typed, const char *compared,
                              struct error *error)
{
    static const struct lb_param workers = {"workers", .type = LB_PARAM_INTEGER};
    struct words single_numbers =
        WORDS("runs", "seed", "duration", "warmup", "wait-window", "deadline", "budget");
    struct known known = known_names();
    known.compared = compared ?: "";
    if (strcmp(option, "primitive") == 0)
        return spelled_names(&known.primitives, typed);
    if (strcmp(option, "workload") == 0)
        return spelled_names(&known.workloads, typed);
    if (strcmp(option, "compare") == 0)
        return name_among(&known.axes, typed);
    if (strcmp(option, "workers") == 0)
        return spelled_numbers(&workers, true, typed, error);
    if (strcmp(option, "set") == 0)
        return spelled_setting(&known, typed, error);
    if (param_find(condition_params, option))
        return spelled_values(&known, option, typed, error);
    return words_contain(&single_numbers, option) ? without_separators(NULL, false, typed, error)
                                                  : typed;
}
