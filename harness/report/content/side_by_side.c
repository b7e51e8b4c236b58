#include "harness/report/content/side_by_side.h"

#include "harness/analysis/labels.h"
#include "harness/report/content/answer.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/report/plots/plots.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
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

static const char *answer_of_run(const struct analysis *analysis)
{
    struct questions questions = questions_of(analysis);
    return answer_of(analysis, &questions);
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

static const char *series_of(const struct match *match)
{
    return keep_format("%s, %s over %s", match->place, match->contender, match->baseline);
}

static const char *pool_sentence(const struct match *match, const struct metric *metric)
{
    const struct pool *pool = &match->pool;
    struct words warnings = caveat_warnings(pool->caveats);
    return keep_format("Over %zu runs of one host, %s has %s times the %s of %s on %s, %s%s; the "
                       "runs range from %s to %s, and %zu of their intervals contain that. ",
                       pool->ratio.count, match->contender, short_estimate(&pool->ratio),
                       metric->phrase, match->baseline, match->place,
                       counted(match->first->contender->record->identity.workers, "worker"),
                       warnings.count ? keep_format(" (%s)", words_join(&warnings, "; ")) : "",
                       short_ratio(pool->lowest), short_ratio(pool->highest), pool->containing);
}

/* The pool with the largest effect, or NULL if nothing is pooled. */
static const struct match *leading_pool(const struct matches *matches)
{
    const struct match *leading = NULL;
    for (const struct match *at = matches->items; at && at < matches->items + matches->count; at++)
        if (at->pool.ratio.count > 0 &&
            (!leading || fabs(log(at->pool.ratio.value)) > fabs(log(leading->pool.ratio.value))))
            leading = at;
    return leading;
}

static void add_pools(struct document *document, const struct matches *matches)
{
    if (!leading_pool(matches))
        return;
    document_add(document, BLOCK_HEADING, "Pooled over runs of one host and build");
    struct table *table = document_add_table(
        document, "lrllr", WORDS("", "runs", "pooled ratio", "range", "intervals with it"));
    const char *last_heading = "";
    unsigned caveats = 0;
    for (const struct match *at = matches->items; at < matches->items + matches->count; at++) {
        const struct pool *pool = &at->pool;
        if (pool->ratio.count == 0)
            continue;
        if (strcmp(series_of(at), last_heading) != 0)
            table_add_heading(table, last_heading = series_of(at));
        caveats |= pool->caveats;
        table_add_row(
            table,
            WORDS(counted(at->first->contender->record->identity.workers, "worker"),
                  keep_format("%zu", pool->ratio.count),
                  keep_format("%s %s", short_estimate(&pool->ratio), caveat_letters(pool->caveats)),
                  keep_format("%s-%s", short_ratio(pool->lowest), short_ratio(pool->highest)),
                  keep_format("%zu", pool->containing)));
    }
    add_caveat_legend(document, caveats);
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
        "%s%s%s Each run is judged on its own trials, by %s with a margin of %g%%%s.",
        leading_pool(matches) ? pool_sentence(leading_pool(matches), first->metric) : "", finding,
        counts[AGREEMENT_ALONE] == 0
            ? ""
            : keep_format(" Comparisons that only one run made: %zu.", counts[AGREEMENT_ALONE]),
        first->metric->phrase, first->margin * 100,
        leading_pool(matches) ? "" : "; nothing is pooled");
    for (size_t i = 0, told = 0; i < matches->count && told < MOST_FLIPS_TOLD; i++) {
        if (matches->items[i].agreement == AGREEMENT_FLIP) {
            add_flip(document, runs, &matches->items[i]);
            told++;
        }
    }
    for (size_t i = 0; i < runs->count; i++)
        if (run_worst_status(runs->items[i]->run) >= TRIAL_CRASHED ||
            !runs->items[i]->run->complete)
            document_add(document, BLOCK_BULLET, "Run %s: %s", run_letter(i),
                         answer_of_run(runs->items[i]));
    if (counts[AGREEMENT_FLIP] > MOST_FLIPS_TOLD)
        document_add(document, BLOCK_BULLET, "The table of verdicts marks the other flips.");
}

static void add_runs(struct document *document, const struct run_set *runs)
{
    document_add(document, BLOCK_HEADING, "The runs");
    for (size_t i = 0; i < runs->count; i++) {
        const struct run_record *run = runs->items[i]->run;
        const char *warning =
            run_was_emulated(run) ? " It was emulated, so its verdicts do not count." : "";
        if (original_position(runs, i) != i)
            warning = keep_format(" It is a copy of %s, so their agreement means nothing.",
                                  run_letter(original_position(runs, i)));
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

const struct document *side_by_side_of(const struct run_set *runs, enum depth depth)
{
    struct matches matches = matches_of(runs);
    struct document *document = KEEP(struct document, 1);
    if (depth == WITH_FIGURES)
        document_add(document, BLOCK_TITLE, "%zu runs side by side", runs->count);
    add_overview(document, runs, &matches);
    add_selection(document, runs->items[0]->run);
    add_pools(document, &matches);
    add_runs(document, runs);
    add_matches(document, runs, &matches);
    if (depth == WITH_FIGURES)
        plot_matches(document, runs, &matches);
    if (depth == IN_BRIEF)
        return document;
    add_cells(document, runs, &matches);
    document_add(document, BLOCK_HEADING, "Each run alone");
    for (size_t i = 0; i < runs->count; i++) {
        document_add(document, BLOCK_SUBHEADING, "%s", run_title(runs, i));

        document_add(document, BLOCK_PARAGRAPH, "%s", answer_of_run(runs->items[i]));
        add_regimes(document, runs->items[i]);
        add_host_limits(document, runs->items[i]);
        document_add(document, BLOCK_COMMAND, "%s", repeating_command(runs->items[i]->run));
    }
    return document;
}
