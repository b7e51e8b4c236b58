#include "harness/report/content/side_by_side.h"

#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/report/plots/plots.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <string.h>

enum { LETTERS = 26, MOST_FLIPS_TOLD = 12 };

const char *run_letter(size_t position)
{
    return keep_format("%.*s%c", position >= LETTERS, &(char){(char)('A' + position / LETTERS - 1)},
                       (int)('A' + position % LETTERS));
}

static const char *run_title(const struct run_set *runs, size_t position)
{
    return keep_format("%s: %s", run_letter(position),
                       get_text(runs->items[position]->run->context, "host", "unknown host"));
}

static struct table *add_table_by_run(struct document *document, const struct run_set *runs,
                                      const char *alignments, const char *last)
{
    struct words headings = WORDS("");
    for (size_t i = 0; i < runs->count; i++)
        words_add(&headings, run_letter(i));
    if (last)
        words_add(&headings, last);
    return document_add_table(document, alignments, headings);
}

static void add_flip(struct document *document, const struct run_set *runs,
                     const struct match *match)
{
    struct words sides[2] = {{0}}; /* by verdict */
    for (size_t i = 0; i < runs->count; i++) {
        const struct comparison *row = match->by_run[i];
        if (row && row->verdict <= VERDICT_SLOWER)
            words_add(&sides[row->verdict],
                      keep_format("%s with %s", run_letter(i), short_estimate(&row->ratio)));
    }
    enum metric metric = runs->items[0]->run->metric;
    document_add(document, BLOCK_BULLET, "On %s, %s, %s against %s is %s in %s, but %s in %s.",
                 match->place, counted(match->first->contender->record->workers, "worker"),
                 match->contender, match->baseline, verdict_word(VERDICT_FASTER, metric),
                 words_in_prose(&sides[VERDICT_FASTER], "and"),
                 verdict_word(VERDICT_SLOWER, metric),
                 words_in_prose(&sides[VERDICT_SLOWER], "and"));
}

static void add_overview(struct document *document, const struct run_set *runs,
                         const struct matches *matches)
{
    size_t counts[AGREEMENT_COUNT] = {0};
    for (size_t i = 0; i < matches->count; i++)
        counts[matches->items[i].agreement]++;
    size_t shared = matches->count - counts[AGREEMENT_ALONE];
    const char *finding = "The runs have no comparison in common, so no verdict can agree or flip.";
    if (shared > 0)
        finding =
            keep_format("Of %s that the runs share, the verdicts agree in %zu and flip in "
                        "%zu. In %zu a difference in one run is equivalence in another, and "
                        "in %zu fewer than two runs have a verdict.",
                        counted(shared, "comparison"), counts[AGREEMENT_AGREE],
                        counts[AGREEMENT_FLIP], counts[AGREEMENT_DIFFER], counts[AGREEMENT_OPEN]);
    const struct run_record *first = runs->items[0]->run;
    document_add(
        document, BLOCK_PARAGRAPH,
        "%s%s Each run is judged on its own trials, by %s with a margin of %g%%; nothing "
        "is pooled.",
        finding,
        counts[AGREEMENT_ALONE] == 0
            ? ""
            : keep_format(" Comparisons that only one run made: %zu.", counts[AGREEMENT_ALONE]),
        metric_phrase(first->metric), first->margin * 100);
    for (size_t i = 0, told = 0; i < matches->count && told < MOST_FLIPS_TOLD; i++) {
        if (matches->items[i].agreement == AGREEMENT_FLIP) {
            add_flip(document, runs, &matches->items[i]);
            told++;
        }
    }
    if (counts[AGREEMENT_FLIP] > MOST_FLIPS_TOLD)
        document_add(document, BLOCK_BULLET, "The table of verdicts marks the other flips.");
}

static bool is_copy(const struct run_record *a, const struct run_record *b)
{
    return json_equal(a->header, b->header) && a->trial_count > 0 && b->trial_count > 0 &&
           strcmp(a->trials[0]->line, b->trials[0]->line) == 0;
}

static void add_runs(struct document *document, const struct run_set *runs)
{
    document_add(document, BLOCK_HEADING, "The runs");
    for (size_t i = 0; i < runs->count; i++) {
        const struct run_record *run = runs->items[i]->run;
        const char *warning =
            run_was_emulated(run) ? " It was emulated, so its verdicts do not count." : "";
        for (size_t j = 0; j < i; j++)
            if (is_copy(run, runs->items[j]->run))
                warning = keep_format(" It is a copy of %s, so their agreement means nothing.",
                                      run_letter(j));
        document_add(document, BLOCK_BULLET, "%s, %s, usable CPUs: %s; %s from %s, in %s.%s",
                     run_title(runs, i), get_text(run->context, "cpu_model", "unknown CPU"),
                     format_number(get_number(run->context, "usable_cpus")),
                     counted(run->trial_count, "trial"), get_text(run->context, "date", "?"),
                     run->name, warning);
    }
    json_t *differences = context_differences(runs);
    document_add(document, BLOCK_HEADING, "What differs in their contexts");
    if (json_object_size(differences) == 0) {
        document_add(document, BLOCK_PARAGRAPH,
                     "Nothing that was recorded, apart from dates, seeds and the commands below.");
        return;
    }
    struct table *table = add_table_by_run(document, runs, "l", NULL);
    const char *name = NULL;
    const json_t *values = NULL;
    json_object_foreach (differences, name, values) {
        struct words row = WORDS(name);
        for (size_t i = 0; i < runs->count; i++) {
            const json_t *value = json_array_get(values, i);
            words_add(&row, json_is_null(value) ? "-" : json_as_text(value));
        }
        table_add_row(table, row);
    }
}

static const char *series_of(const struct match *match)
{
    return keep_format("%s, %s over %s", match->place, match->contender, match->baseline);
}

static unsigned add_match(struct table *table, const struct run_set *runs,
                          const struct match *match)
{
    uint32_t workers = match->first->contender->record->workers;
    struct words row = WORDS(counted(workers, "worker"));
    unsigned caveats = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const struct comparison *own = match->by_run[i];
        bool crowded = workers > get_number(runs->items[i]->run->context, "usable_cpus");
        words_add(&row, own ? keep_format("%s%s", marked_ratio(own), crowded ? " *" : "") : "");
        caveats |= own ? own->caveats : 0;
    }
    words_add(&row,
              match->agreement == AGREEMENT_FLIP ? "FLIP" : agreement_names[match->agreement]);
    table_add_row(table, row);
    return caveats;
}

static void add_matches(struct document *document, const struct run_set *runs,
                        const struct matches *matches)
{
    if (matches->count == 0)
        return;
    document_add(document, BLOCK_HEADING, "Verdicts");
    json_t *by_series = keep_json(json_object());
    for (size_t i = 0; i < matches->count; i++) {
        const char *series = series_of(&matches->items[i]);
        if (!json_object_get(by_series, series))
            json_object_set_new(by_series, series, json_array());
        json_array_append_new(json_object_get(by_series, series), json_integer((json_int_t)i));
    }
    struct table *table = add_table_by_run(document, runs, "l", "verdicts");
    unsigned caveats = 0;
    const char *series = NULL;
    const json_t *members = NULL;
    json_object_foreach (by_series, series, members) {
        table_add_heading(table, series);
        for (size_t i = 0; i < json_array_size(members); i++)
            caveats |= add_match(table, runs,
                                 &matches->items[json_integer_value(json_array_get(members, i))]);
    }
    document_add(document, BLOCK_PARAGRAPH,
                 "%s A star marks more workers than that host has CPUs. Open means that fewer than "
                 "two runs have a verdict.",
                 marks_legend(runs->items[0]->run));
    add_caveat_legend(document, caveats);
}

static void plot_matches(struct document *document, const struct run_set *runs,
                         const struct matches *matches)
{
    enum metric metric = runs->items[0]->run->metric;
    struct gallery gallery = {0};
    struct chart chart = {.joined = true, .dodged = true};
    bool complete = true;
    for (size_t i = 0; i < runs->count; i++)
        chart_series(&chart, run_title(runs, i), i);
    /* If there is no room for all, panels go first to those that flip. */
    for (enum agreement kind = 0; kind < AGREEMENT_COUNT; kind++)
        for (const struct match *at = matches->items; at && at < matches->items + matches->count;
             at++)
            for (size_t i = 0; at->agreement == kind && i < runs->count; i++)
                complete &=
                    !at->by_run[i] || add_ratio(&chart, series_of(at), i, at->by_run[i], metric, 0);
    draw_chart_by_turns(&gallery, &chart, "runs",
                        keep_format("Each run's own ratios, %s", ratios_caption(metric, complete)));
    add_figures(document, &gallery, 0);
    add_drawing_problem(document, &gallery);
}

static void add_cells(struct document *document, const struct run_set *runs,
                      const struct matches *matches)
{
    enum metric metric = runs->items[0]->run->metric;
    document_add(document, BLOCK_HEADING, "Each run's %s", metric_phrase(metric));
    struct table *table = add_table_by_run(document, runs, "lr", NULL);
    const char *last_heading = "";
    unsigned caveats = 0;
    for (size_t i = 0; i < matches->cell_count; i++) {
        const struct cell_summary *labelled = matches->cells[i].labelled;
        const char *heading = label_within_study(labelled->record, group_label(labelled));
        if (strcmp(heading, last_heading) != 0)
            table_add_heading(table, heading);
        last_heading = heading;
        struct words row = WORDS(labelled->arm_label);
        for (size_t j = 0; j < runs->count; j++) {
            const struct cell_summary *cell = matches->cells[i].by_run[j];
            unsigned own = cell ? cell->caveats & INHERITED_CAVEATS : 0;
            caveats |= own;
            words_add(&row, !cell ? ""
                                  : keep_format(own ? "%s [%s]" : "%s%s", cell_figure(cell, metric),
                                                caveat_letters(own)));
        }
        table_add_row(table, row);
    }
    document_add(document, BLOCK_PARAGRAPH,
                 "These are in %s. The runs were not interleaved, so no ratio or verdict is drawn "
                 "between columns.",
                 metric == METRIC_THROUGHPUT ? "operations a second" : "units of time");
    add_caveat_legend(document, caveats);
}

const struct document *side_by_side_of(const struct run_set *runs, enum illustration illustration)
{
    struct matches matches = matches_of(runs);
    struct document *document = KEEP(struct document, 1);
    document_add(document, BLOCK_TITLE, "%zu runs side by side", runs->count);
    add_overview(document, runs, &matches);
    add_runs(document, runs);
    add_matches(document, runs, &matches);
    if (illustration == WITH_FIGURES)
        plot_matches(document, runs, &matches);
    add_cells(document, runs, &matches);
    document_add(document, BLOCK_HEADING, "Each run alone");
    for (size_t i = 0; i < runs->count; i++) {
        document_add(document, BLOCK_SUBHEADING, "%s", run_title(runs, i));
        add_finding(document, runs->items[i]);
        add_host_limits(document, runs->items[i]);
        document_add(document, BLOCK_COMMAND, "%s", repeating_command(runs->items[i]->run));
    }
    return document;
}
