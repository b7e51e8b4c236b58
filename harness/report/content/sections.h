/* The sections of a report. Each adds nothing if it has nothing to say. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_SECTIONS_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_SECTIONS_H

#include "harness/analysis/confirmation.h"
#include "harness/analysis/parts.h"
#include "harness/analysis/sweep.h"
#include "harness/report/plots/figure_list.h"
#include "harness/report/render/document.h"

void add_verdicts(struct document *document, const struct analysis *analysis);
void add_sweep(struct document *document, const struct analysis *analysis);
/* Waits, fairness, costs and counters. */
void add_cell_figures(struct document *document, const struct analysis *analysis);
void add_context(struct document *document, const struct analysis *analysis);

/* Pieces of those. */

void add_regimes(struct document *document, const struct analysis *analysis);
const char *figures_sentence(const struct analysis *analysis);
void add_host(struct document *document, const struct named_values *context);
const char *repeating_command(const struct run_record *run);

/* Every part's findings in sentences. */
void add_part_findings(struct document *document, const struct analysis *analysis);
const char *confirmation_opening(enum confirmation_outcome outcome);
/* Over those of the parts that are challenges. */
void add_challenge_answer(struct document *document, const struct part *parts, size_t count);
/* What this host, and this study anywhere, cannot show. */
void add_limits(struct document *document, const struct analysis *analysis);
void add_selection(struct document *document, const struct run_record *run);
void add_host_limits(struct document *document, const struct analysis *analysis);
void add_method(struct document *document, const struct analysis *analysis);
/* What pgbench ran against, with its settings. */
void add_real_servers(struct document *document, const struct run_record *run);
/* Whether the server's locks were contended, and whether a model agrees with it. */
struct words server_sentences(const struct analysis *analysis);
void add_wait_events(struct document *document, const struct analysis *analysis);
/* The servers, each model against its real lock, and the think time that matches. */
void add_servers(struct document *document, const struct analysis *analysis);
/* How the models compare with the real locks, or NULL if the run has no such pairs. */
const char *models_sentence(const struct analysis *analysis);
void add_published(struct document *document, const struct analysis *analysis);
/* The figures's figures from that position on. */
void add_figures(struct document *document, const struct figure_list *figures, size_t first);
void add_drawing_problem(struct document *document, const struct figure_list *figures);

/* The rest take the analysis of one part. */
void add_standings_answer(struct document *document, const struct analysis *analysis);
void add_measures_answer(struct document *document, const struct analysis *analysis);
void add_interaction_answer(struct document *document, const struct analysis *analysis);
void add_interaction_table(struct document *document, const struct analysis *analysis);
void add_challenge_table(struct document *document, const struct analysis *analysis);
/* Whether a part is told as a tournament: it asks to be, or has too many arms for a table. */
bool is_tournament(const struct part *part);
void add_ranking_answer(struct document *document, const struct analysis *analysis);
void add_losses_table(struct document *document, const struct analysis *analysis);
void add_winners_table(struct document *document, const struct analysis *analysis);
/* Settings down and contenders across. Returns the caveats that it marks. */
unsigned add_ratio_table(struct document *document, const struct analysis *analysis,
                         size_t most_rows);
/* Explains the letters of the caveats. */
void add_caveat_legend(struct document *document, unsigned caveats);

#endif
