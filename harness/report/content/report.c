#include "harness/report/content/report.h"

#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/report/plots/plots.h"
#include "harness/support/memory.h"

#include <stdint.h>
#include <sys/param.h>

enum { SUMMARY_ROWS = 18, FEWEST_ROWS_OF_PART = 3, MOST_ARMS_NAMED = 6 };

static const char *implied_question(const struct analysis *analysis)
{
    struct words workloads = {0};
    for (size_t i = 0; i < analysis->run->cell_count; i++)
        words_add_once(&workloads, analysis->run->cells[i]->identity.workload);
    struct words arms = arm_labels_of(analysis);
    if (arms.count == 0)
        return "The file holds no trials.";
    return keep_format(arms.count == 1 ? "How does %s perform on %s, by %s?"
                                       : "How do %s compare on %s, by %s?",
                       some_in_prose(arms, MOST_ARMS_NAMED), words_in_prose(&workloads, "and"),
                       analysis->run->metric->phrase);
}

static struct document *opening_of(const struct analysis *analysis, bool brief)
{
    struct study_record study =
        analysis->run->study ? *analysis->run->study : (struct study_record){0};
    struct document *document = KEEP(struct document, 1);
    document_add(document, BLOCK_TITLE, "%s", study.title ?: study.name ?: "Lockbench report");
    document_add(document, BLOCK_PARAGRAPH, "%s", study.question ?: implied_question(analysis));
    document_add(document, BLOCK_HEADING, "The answer on this machine");
    add_answer(document, analysis, brief);
    add_servers(document, analysis);
    return document;
}

static bool has_results(const struct part *part)
{
    return !part->confirms && part->analysis.group_count > 0;
}

static void add_marks(struct document *document, const struct analysis *analysis, unsigned caveats)
{
    document_add(document, BLOCK_PARAGRAPH, "%s", marks_legend(analysis->run));
    add_caveat_legend(document, caveats);
}

static void add_evidence(struct document *document, const struct part *part)
{
    const struct analysis *analysis = &part->analysis;
    document_add(document, BLOCK_HEADING, "Results%s%s", *part->name ? ": " : "", part->name);
    if (part->question || part->title != part->name)
        document_add(document, BLOCK_PARAGRAPH, "%s%s", part->question ?: "",
                     part->title == part->name ? "" : keep_format(" [%s]", part->title));
    if (part->challenge) {
        add_challenge_table(document, analysis);
    } else if (is_tournament(part)) {
        add_losses_table(document, analysis, false);
        add_winners_table(document, analysis);
    } else if (analysis->comparison_count > 0) {
        add_marks(document, analysis, add_ratio_table(document, analysis, SIZE_MAX));
    }
    if (part->interaction)
        add_interaction_table(document, analysis);
}

void add_figures(struct document *document, const struct figure_list *figures, size_t first)
{
    for (size_t i = first; i < figures->count; i++)
        document_add_figure(document, figures->items[i]);
}

void add_drawing_problem(struct document *document, const struct figure_list *figures)
{
    if (!figure_list_is_open(figures))
        document_add(document, BLOCK_PARAGRAPH,
                     "%s figures are missing (%s). The tables hold the same results.",
                     figures->count > 0 ? "Further" : "The", figures->problem.message);
}

static void add_plots(struct document *document, struct figure_list *figures,
                      const struct analysis *part)
{
    size_t first = figures->count;
    plot_heat_map(figures, part);
    plot_ratios(figures, part);
    plot_scaling(figures, part);
    plot_tails(figures, part);
    plot_tradeoffs(figures, part);
    add_figures(document, figures, first);
}

const struct document *full_report_of(const struct analysis *analysis,
                                      enum illustration illustration)
{
    struct document *document = opening_of(analysis, false);
    add_limits(document, analysis);
    struct parts parts = parts_of(analysis);
    struct figure_list figures = figure_list_for(analysis->run);
    bool problem_told = false;
    for (size_t i = 0; i < parts.count; i++) {
        if (!has_results(&parts.items[i]))
            continue;
        add_evidence(document, &parts.items[i]);
        if (illustration == WITHOUT_FIGURES || problem_told)
            continue;
        add_plots(document, &figures, &parts.items[i].analysis);
        add_drawing_problem(document, &figures);
        problem_told = !figure_list_is_open(&figures);
    }
    add_published(document, analysis);
    size_t drawn = figures.count;
    if (illustration == WITH_FIGURES)
        plot_timeline(&figures, analysis);
    if (figures.count > drawn || analysis->regimes.count > 0)
        document_add(document, BLOCK_HEADING, "The host over time");
    add_regimes(document, analysis);
    add_figures(document, &figures, drawn);
    if (!problem_told)
        add_drawing_problem(document, &figures);
    add_verdicts(document, analysis);
    add_cell_figures(document, analysis);
    add_method(document, analysis);
    add_context(document, analysis);
    return document;
}

static void add_key_tables(struct document *document, const struct analysis *analysis)
{
    struct parts parts = parts_of(analysis);
    const struct part **shown = NULL;
    size_t count = 0;
    for (size_t i = 0; i < parts.count; i++)
        if (has_results(&parts.items[i]) && !parts.items[i].challenge &&
            parts.items[i].analysis.comparison_count > 0)
            *APPEND(shown, count) = &parts.items[i];
    if (count > 0)
        document_add(document, BLOCK_HEADING, "Key figures");
    unsigned caveats = 0;
    bool marked = false;
    for (size_t i = 0; i < count; i++) {
        if (count > 1)
            document_add(document, BLOCK_SUBHEADING, "%s", shown[i]->title);
        marked |= !is_tournament(shown[i]);
        if (is_tournament(shown[i]))
            add_losses_table(document, &shown[i]->analysis, true);
        else
            caveats |= add_ratio_table(document, &shown[i]->analysis,
                                       MAX(FEWEST_ROWS_OF_PART, SUMMARY_ROWS / count));
    }
    if (marked)
        add_marks(document, analysis, caveats);
}

const struct document *summary_of(const struct analysis *analysis)
{
    struct document *document = opening_of(analysis, true);
    add_key_tables(document, analysis);
    add_limits(document, analysis);
    document_add(document, BLOCK_HEADING, "Host and command");
    add_host(document, &analysis->run->context);
    document_add(document, BLOCK_COMMAND, "%s", repeating_command(analysis->run));
    return document;
}

const struct document *text_report_of(const struct analysis *analysis)
{
    if (analysis->run->study)
        return full_report_of(analysis, WITHOUT_FIGURES);
    struct document *document = KEEP(struct document, 1);
    add_finding(document, analysis);
    add_servers(document, analysis);
    add_verdicts(document, analysis);
    add_sweep(document, analysis);
    add_cell_figures(document, analysis);
    add_context(document, analysis);
    return document;
}
