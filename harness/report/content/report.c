#include "harness/report/content/report.h"

#include "harness/report/content/answer.h"
#include "harness/report/content/brief.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/report/plots/plots.h"
#include "harness/support/memory.h"

#include <stdint.h>

enum { MOST_ARMS_NAMED = 6 };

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
        add_losses_table(document, analysis);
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

typedef void plotter(struct figure_list *figures, const struct analysis *analysis);

static void add_plots(struct document *document, struct figure_list *figures,
                      const struct analysis *part, plotter *shown)
{
    static plotter *const plotters[] = {plot_ratios, plot_heat_map, plot_scaling, plot_tails,
                                        plot_tradeoffs};
    size_t first = figures->count;
    for (size_t i = 0; i < COUNT_OF(plotters); i++)
        if (plotters[i] != shown)
            plotters[i](figures, part);
    add_figures(document, figures, first);
}

/* Returns the kind of plot, if it covers the whole run. */
static plotter *add_leading_plot(struct document *document, struct figure_list *figures,
                                 const struct analysis *analysis, const struct questions *questions)
{
    const struct question *first = questions->items;
    plotter *plot = !first || first->analysis.comparison_count == 0 ? plot_scaling
                    : first->ranking.arm_count <= COLOUR_COUNT      ? plot_ratios
                                                                    : plot_heat_map;
    plot(figures, plot == plot_scaling ? analysis : &first->analysis);
    add_figures(document, figures, 0);
    return questions->count == 1 ? plot : NULL;
}

static void add_full_report(struct document *document, const struct analysis *analysis,
                            const struct questions *questions, enum depth depth)
{
    struct figure_list figures = figure_list_for(analysis->run);
    plotter *shown =
        depth == WITH_FIGURES ? add_leading_plot(document, &figures, analysis, questions) : NULL;
    const char *question = analysis->run->study ? analysis->run->study->question : NULL;
    document_add(document, BLOCK_HEADING, "Findings");
    document_add(document, BLOCK_PARAGRAPH, "%s", question ?: implied_question(analysis));
    add_part_findings(document, analysis);
    add_servers(document, analysis);
    add_limits(document, analysis);
    struct parts parts = parts_of(analysis);
    bool problem_told = false;
    for (size_t i = 0; i < parts.count; i++) {
        if (!has_results(&parts.items[i]))
            continue;
        add_evidence(document, &parts.items[i]);
        if (depth != WITH_FIGURES || problem_told)
            continue;
        add_plots(document, &figures, &parts.items[i].analysis, shown);
        add_drawing_problem(document, &figures);
        problem_told = !figure_list_is_open(&figures);
    }
    add_published(document, analysis);
    size_t drawn = figures.count;
    if (depth == WITH_FIGURES)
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
}

static void add_details(struct document *document, const struct analysis *analysis)
{
    add_regimes(document, analysis);
    add_servers(document, analysis);
    add_verdicts(document, analysis);
    add_sweep(document, analysis);
    add_cell_figures(document, analysis);
    add_context(document, analysis);
}

const struct document *report_of(const struct analysis *analysis, enum depth depth)
{
    const struct study_record *study = analysis->run->study;
    struct questions questions = questions_of(analysis);
    struct document *document = KEEP(struct document, 1);
    if (depth == WITH_FIGURES)
        document_add(document, BLOCK_TITLE, "%s",
                     (study ? study->title ?: study->name : NULL) ?: "Lockbench report");
    document_add(document, BLOCK_PARAGRAPH, "%s", answer_of(analysis, &questions));
    add_selection(document, analysis->run);
    if (depth == IN_BRIEF && study && study->question)
        document_add(document, BLOCK_PARAGRAPH, "The question: %s", study->question);
    if (depth == IN_BRIEF)
        add_brief(document, analysis, &questions);
    else if (study || depth == WITH_FIGURES)
        add_full_report(document, analysis, &questions, depth);
    else
        add_details(document, analysis);
    return document;
}
