#include "harness/report/published/published.h"

#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/words.h"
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

const struct published_pair published_pairs[] = {
    {"tas-isb", "tas-nodelay"},
    {"tas-isb", "ttas-isb"},
    {"ttas-isb", "ttas-nodelay"},
    {"postgres-9.1-spinlock", "pthread"},
    {0},
};

static const struct {
    const char *name;
    const char *credit;
} sources[] = {
    {"ttas-2024-10", "the pgsql-hackers thread \"use a non-locking initial test in TAS_SPIN on "
                     "AArch64\", October 2024"},
    {"isb-2025-04",
     "the pgsql-hackers thread \"Remove Instruction Synchronization Barrier in spin_delay() for "
     "ARM64 architecture\", April 2025. Reviewers doubted this result"},
    {"isb-2025-05", "the pgsql-hackers thread \"Remove Instruction Synchronization Barrier in "
                    "spin_delay() for ARM64 architecture\", May 2025"},
    {"isb-2025-06",
     "the pgsql-hackers thread \"Remove Instruction Synchronization Barrier in spin_delay() for "
     "ARM64 architecture\", June 2025. Each figure is a mean of 30 runs"},
    {"backport-2026-09", "a reply in the pgsql-hackers thread \"use a non-locking initial test in "
                         "TAS_SPIN on AArch64\", September 2026"},
    {"pthread-9.1", "a patch against PostgreSQL 9.1.3 that replaces spinlocks with process-shared "
                    "pthread mutexes. Each figure is one run of 30 s"},
};

static const struct benchmark {
    const char *name;
    int extra_processes; /* beyond the workers that were published */
    const char *note;
} benchmarks[] = {
    {"test_shm_mq_pipelined", 1,
     "test_shm_mq_pipelined was published in seconds, to a tenth, so its ratios are inverted here "
     "and are coarse for short runs. Its N workers are shown as N + 1 processes, which is how the "
     "queue workload counts them."},
    {"pgbench select-only", 0,
     "For pgbench select-only the count is of clients. With track_planning=on, its nearest model "
     "here is the pgss workload."},
    {"pgbench simple-update", 0,
     "For pgbench simple-update the count is of clients. No workload here models it."},
};

const char *published_credit(const char *source)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (strcmp(sources[i].name, source) == 0)
            return sources[i].credit;
    return NULL;
}

static struct benchmark benchmark_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        if (strcmp(benchmarks[i].name, name) == 0)
            return benchmarks[i];
    return (struct benchmark){0};
}

const char *published_note(const char *benchmark)
{
    return benchmark_named(benchmark).note;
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
    return (struct published_ratio){
        .source = fields[SOURCE],
        .machine = *fields[VCPUS] ? keep_format("%s, %s vCPUs", fields[MACHINE], fields[VCPUS])
                                  : fields[MACHINE],
        .benchmark = fields[BENCHMARK],
        .setting = fields[SETTING],
        .processes = *fields[WORKERS] ? strtod(fields[WORKERS], NULL) +
                                            benchmark_named(fields[BENCHMARK]).extra_processes
                                      : NAN,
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
