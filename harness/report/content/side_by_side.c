#include "harness/report/content/side_by_side.h"

#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/report/plots/plots.h"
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
                       named_text(&runs->items[position]->run->context, "host", "unknown host"));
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
    const struct metric *metric = runs->items[0]->run->metric;
    document_add(document, BLOCK_BULLET, "On %s, %s, %s against %s is %s in %s, but %s in %s.",
                 match->place, counted(match->first->contender->record->identity.workers, "worker"),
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
        first->metric->phrase, first->margin * 100);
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
    return named_equal(&a->context, &b->context) && a->trial_count > 0 && b->trial_count > 0 &&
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
                     run_title(runs, i), named_text(&run->context, "cpu_model", "unknown CPU"),
                     format_number(named_number(&run->context, "usable_cpus")),
                     counted(run->trial_count, "trial"), named_text(&run->context, "date", "?"),
                     run->name, warning);
    }
    struct context_differences differences = context_differences_of(runs);
    document_add(document, BLOCK_HEADING, "What differs in their contexts");
    if (differences.names.count == 0) {
        document_add(document, BLOCK_PARAGRAPH,
                     "Nothing that was recorded, apart from dates, seeds and the commands below.");
        return;
    }
    struct table *table = add_table_by_run(document, runs, "l", NULL);
    for (size_t j = 0; j < differences.names.count; j++) {
        struct words row = WORDS(differences.names.items[j]);
        for (size_t i = 0; i < runs->count; i++) {
            struct value value = named_get(&differences.by_run[i], differences.names.items[j]);
            words_add(&row, value.kind == VALUE_UNKNOWN ? "-" : value_text(value));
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
    uint32_t workers = match->first->contender->record->identity.workers;
    struct words row = WORDS(counted(workers, "worker"));
    unsigned caveats = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const struct comparison *own = match->by_run[i];
        bool crowded = workers > named_number(&runs->items[i]->run->context, "usable_cpus");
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
    struct numbering series = {0};
    size_t *series_numbers = KEEP(size_t, matches->count);
    for (size_t i = 0; i < matches->count; i++)
        series_numbers[i] = number_of(&series, series_of(&matches->items[i]));
    struct table *table = add_table_by_run(document, runs, "l", "verdicts");
    unsigned caveats = 0;
    for (size_t number = 0; number < series.texts.count; number++) {
        table_add_heading(table, series.texts.items[number]);
        for (size_t i = 0; i < matches->count; i++)
            if (series_numbers[i] == number)
                caveats |= add_match(table, runs, &matches->items[i]);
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
    const struct metric *metric = runs->items[0]->run->metric;
    struct figure_list figures = {0};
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
    draw_chart_by_turns(&figures, &chart, "runs",
                        keep_format("Each run's own ratios, %s", ratios_caption(metric, complete)));
    add_figures(document, &figures, 0);
    add_drawing_problem(document, &figures);
}

static void add_cells(struct document *document, const struct run_set *runs,
                      const struct matches *matches)
{
    const struct metric *metric = runs->items[0]->run->metric;
    document_add(document, BLOCK_HEADING, "Each run's %s", metric->phrase);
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
            unsigned own = cell ? inherited_caveats(cell->caveats) : 0;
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
                 metric->is_time ? "units of time" : "operations a second");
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
