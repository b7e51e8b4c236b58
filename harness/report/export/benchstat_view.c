/* Go's benchmark format: one line for each ranked trial. `benchstat -col /primitive` compares. */
#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/side_by_side.h"
#include "harness/report/export/export.h"
#include "harness/report/render/document.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

/* A space would end the name, and a slash would start another key. */
static const char *name_part(const char *text)
{
    char *clean = keep_text(printable(text));
    for (char *byte = clean; (byte = strpbrk(byte, " /"));)
        *byte = '_';
    return clean;
}

static const char *benchmark_name(const struct run_record *run, const struct cell_summary *cell)
{
    const struct cell_record *record = cell->record;
    struct words parts = WORDS("BenchmarkLock");
    if (*record->identity.part)
        words_add(&parts, keep_format("part=%s", name_part(record->identity.part)));
    words_add(&parts, keep_format("workload=%s", name_part(record->identity.workload)));
    words_add(&parts, keep_format("workers=%u", record->identity.workers));
    for (size_t i = 0; i < record->identity.params.count; i++)
        words_add(&parts, name_part(param_label(run, record->identity.params.items[i])));
    const char *lock = cell->arm_label;
    if (!compares_locks(record))
        lock = named_find(&record->identity.params, record->compare) && !strchr(lock, '#')
                   ? cell->lock_label
                   : keep_format("%s %s", cell->lock_label, cell->arm_label);
    words_add(&parts, keep_format("primitive=%s", name_part(lock)));
    return words_join(&parts, "/");
}

static void print_figure(FILE *stream, double value, const char *unit)
{
    if (isfinite(value))
        fprintf(stream, "\t%.6g %s", value, unit);
}

static void print_cell(FILE *stream, const struct run_record *run, const struct cell_summary *cell)
{
    const char *name = benchmark_name(run, cell);
    /* benchstat skips lines that it does not know, and a person reading the file sees them. */
    struct words caveats = caveat_keys(inherited_caveats(cell->caveats));
    if (caveats.count > 0)
        fprintf(stream, "# %s: %s\n", name, words_join(&caveats, " "));
    for (size_t i = 0; cell->ranked && i < cell->record->trial_count; i++) {
        const struct trial_record *trial = cell->record->trials[i];
        if (trial->status >= TRIAL_CRASHED || trial_collapsed(trial))
            continue;
        fprintf(stream, "%s\t%.0f", name, trial->tallies[TALLY_OPERATIONS]);
        print_figure(stream, 1e9 / trial_metric(trial, THROUGHPUT), "ns/op");
        print_figure(stream, trial_metric(trial, CPU_PER_OPERATION), "cpu-ns/op");
        print_figure(stream, trial_metric(trial, WAIT_P99), "p99-wait-ns");
        print_figure(stream, trial_metric(trial, OPERATION_P99), "p99-op-ns");
        fputc('\n', stream);
    }
}

static void print_run(const struct analysis *analysis, FILE *stream)
{
    const struct run_record *run = analysis->run;
    static const char *const keys[][2] = {
        {"host", "host"}, {"goarch", "arch"}, {"cpu", "cpu_model"}, {"kernel", "kernel"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        fprintf(stream, "%s: %s\n", keys[i][0],
                printable(named_text(&run->context, keys[i][1], "unknown")));
    fprintf(stream, "delay: %s\n", printable(delay_instructions_phrase(run)));
    for (size_t i = 0; i < run->cell_count; i++)
        print_cell(stream, run, &analysis->cells[i]);
}

void print_benchstat(const struct run_set *runs, FILE *stream)
{
    for (size_t i = 0; i < runs->count; i++) {
        /* benchstat would pool two runs whose other configuration lines are the same. */
        if (runs->count > 1)
            fprintf(stream, "run: %s\n", run_letter(i));
        print_run(runs->items[i], stream);
    }
}
