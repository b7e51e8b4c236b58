#include "harness/plan/source.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/stand_ins.h"
#include "harness/support/memory.h"

#include <string.h>

void sources_add_to_catalog(const struct source *const *sources)
{
    struct error taken;
    catalog_add_primitive(&native_primitive, &taken);
    catalog_add_primitive(&spinlock_model_primitive, &taken);
    for (; *sources; sources++)
        if ((*sources)->workload)
            catalog_add_workload((*sources)->workload, &taken);
}

bool source_runs(const struct source *source, const char *value)
{
    struct error unknown;
    return value && strcmp(value, source->value) == 0 &&
           (!source->workload || catalog_find_workload(value, &unknown) == source->workload);
}

bool request_uses(const struct request *request, const struct source *source)
{
    struct words values = source->axis ? request_axis(request, source->axis) : (struct words){0};
    return !source->axis ||
           (words_contain(&values, source->value) && source_runs(source, source->value));
}

bool request_takes(const struct request *request, const char *argument, struct error *error)
{
    const char *name = keep_format("%.*s", (int)strcspn(argument + 2, "="), argument + 2);
    struct words takers = {0};
    for (const struct source *const *source = request->sources; *source; source++) {
        struct words options =
            (*source)->options ? words_of((*source)->options) : (struct words){0};
        if (!words_contain(&options, name))
            continue;
        if (request_uses(request, *source))
            return true;
        words_add(&takers, strcmp((*source)->value, "command") == 0
                               ? "a command, after --"
                               : keep_format("--%s=%s", (*source)->axis, (*source)->value));
    }
    return takers.count == 0 ||
           FAIL(error, "--%s goes with %s", name, words_in_prose(&takers, "or"));
}

bool request_is_installed(const struct request *request, struct error *error)
{
    for (const struct source *const *source = request->sources; *source; source++)
        if ((*source)->is_installed && request_uses(request, *source) &&
            !(*source)->is_installed(request, error))
            return false;
    return true;
}
