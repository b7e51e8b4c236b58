#include "harness/report/published/published.h"

#include "harness/support/json_values.h"
#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "published_data.inc"

/* No field of the file is quoted. Those before VARIANT say where a figure was measured. */
enum field {
    SOURCE,
    MACHINE,
    VCPUS,
    BENCHMARK,
    SETTING,
    WORKERS,
    VARIANT,
    VALUE,
    UNIT,
    FIELD_COUNT
};

struct row {
    const char *fields[FIELD_COUNT];
};

static const json_t *described(const char *key)
{
    static const json_t *sources;
    if (!sources)
        sources = allocated(json_loads(sources_json, 0, NULL));
    return json_object_get(sources, key);
}

size_t published_pair_count(void)
{
    return json_array_size(described("pairs"));
}

struct published_pair published_pair(size_t position)
{
    const json_t *pair = json_array_get(described("pairs"), position);
    return (struct published_pair){json_string_value(json_array_get(pair, 0)),
                                   json_string_value(json_array_get(pair, 1))};
}

const char *published_credit(const char *source)
{
    return get_text(json_object_get(described("sources"), source), "credit", NULL);
}

const char *published_note(const char *benchmark)
{
    return get_text(json_object_get(described("benchmarks"), benchmark), "note", NULL);
}

static size_t read_rows_of(const char *variant, struct row **rows)
{
    size_t count = 0;
    for (char *rest = keep_text(results_csv); rest;) {
        char *line = trim(strsep(&rest, "\n"));
        struct row row;
        for (enum field field = 0; field < FIELD_COUNT; field++)
            row.fields[field] = line ? strsep(&line, ",") : "";
        if (strcmp(row.fields[VARIANT], variant) == 0 && *row.fields[VALUE])
            *APPEND(*rows, count) = row;
    }
    return count;
}

static bool measured_together(const struct row *a, const struct row *b)
{
    for (enum field field = 0; field < VARIANT; field++)
        if (strcmp(a->fields[field], b->fields[field]) != 0)
            return false;
    return true;
}

static struct published_ratio ratio_of(const struct row *baseline, const struct row *contender)
{
    const char *const *fields = baseline->fields;
    double ratio = strtod(contender->fields[VALUE], NULL) / strtod(fields[VALUE], NULL);
    double extra =
        get_number(json_object_get(described("benchmarks"), fields[BENCHMARK]), "extra_processes");
    return (struct published_ratio){
        .source = fields[SOURCE],
        .machine = *fields[VCPUS] ? keep_format("%s, %s vCPUs", fields[MACHINE], fields[VCPUS])
                                  : fields[MACHINE],
        .benchmark = fields[BENCHMARK],
        .setting = fields[SETTING],
        .processes = *fields[WORKERS] ? strtod(fields[WORKERS], NULL) + fmax(extra, 0) : NAN,
        .speedup = strcmp(fields[UNIT], "s") == 0 ? 1 / ratio : ratio,
    };
}

struct published_ratios published_ratios_of(struct published_pair pair)
{
    struct row *baselines = NULL;
    struct row *contenders = NULL;
    size_t baseline_count = read_rows_of(pair.baseline, &baselines);
    size_t contender_count = read_rows_of(pair.contender, &contenders);
    struct published_ratios ratios = {0};
    for (size_t i = 0; i < baseline_count; i++)
        for (size_t j = 0; j < contender_count; j++)
            if (measured_together(&baselines[i], &contenders[j]))
                *APPEND(ratios.items, ratios.count) = ratio_of(&baselines[i], &contenders[j]);
    return ratios;
}
