#include "harness/report/content/brief.h"

#include "harness/analysis/labels.h"
#include "harness/plan/axes.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_OF_RUN = 40, LINES_OF_STUDY = 60, MOST_ARMS_ACROSS = 4 };

static const char *ceiling_text(const struct cell_summary *cell)
{
    return isnan(ceiling_share(cell)) ? "" : keep_format("%.0f%%", 100 * ceiling_share(cell));
}

static bool any_ceiling(const struct analysis *analysis)
{
    for (size_t i = 0; is_throughput(analysis->run->metric) && i < analysis->run->cell_count; i++)
        if (!isnan(analysis->cells[i].ceiling))
            return true;
    return false;
}

struct arm_row {
    const struct cell_summary *cell;
    const struct comparison *comparison; /* NULL for a baseline */
    double score;
};

static int best_first(const void *left, const void *right)
{
    const struct arm_row *a = left;
    const struct arm_row *b = right;
    return (a->score < b->score) - (a->score > b->score)
               ?: (a->cell > b->cell) - (a->cell < b->cell);
}

static struct arm_row *sorted_arms(const struct group *group)
{
    struct arm_row *rows = KEEP(struct arm_row, group->cell_count);
    for (size_t i = 0; i < group->cell_count; i++) {
        rows[i].cell = group->cells[i];
        for (size_t j = group->comparison_count; j-- > 0;)
            if (group->comparisons[j].contender == rows[i].cell && !group->comparisons[j].regime)
                rows[i].comparison = &group->comparisons[j];
        double ratio = rows[i].comparison ? rows[i].comparison->ratio.value : 1;
        rows[i].score =
            rows[i].cell->ranked ? fmax(advantage(ratio, rows[i].cell->run->metric), 0) : -1;
    }
    qsort(rows, group->cell_count, sizeof *rows, best_first);
    return rows;
}

static const char *ratio_text(const struct arm_row *row, bool compared)
{
    const struct estimate *own = &row->cell->judged;
    const struct metric *metric = row->cell->run->metric;
    if (row->comparison)
        return marked_ratio(row->comparison);
    const char *text =
        !row->cell->ranked ? "not ranked"
        : compared         ? "baseline"
        : isnan(own->low)
            ? "-"
            : keep_format("%s - %s",
                          metric_figure(metric, metric->shown_as_time ? own->high : own->low),
                          metric_figure(metric, metric->shown_as_time ? own->low : own->high));
    return keep_format("%s %s", text, caveat_letters(inherited_caveats(row->cell->caveats)));
}

/* Each setting's arms, the best first. Returns the caveats that it marks. */
static unsigned add_arms_table(struct document *document, const struct analysis *analysis,
                               size_t most_rows)
{
    bool compared = analysis->comparison_count > 0;
    bool ceilings = any_ceiling(analysis);
    struct table *table = document_add_table(document, "lrlr",
                                             WORDS("", analysis->run->metric->heading,
                                                   compared ? "ratio" : "95% interval",
                                                   ceilings ? "of ceiling" : NULL));
    unsigned caveats = 0;
    size_t left_out = 0;
    for (const struct group *group = analysis->groups;
         group < analysis->groups + analysis->group_count; group++) {
        if (!bears_on_answer(analysis->run, group->cells[0]->record->identity.part))
            continue;
        struct arm_row *rows = sorted_arms(group);
        bool fits = left_out == 0 &&
                    (table->row_count == 0 || table->row_count + group->cell_count < most_rows);
        if (fits)
            table_add_heading(table, place_of(group->cells[0]));
        for (const struct arm_row *row = rows; row < rows + group->cell_count; row++) {
            if (!fits || table->row_count > most_rows) {
                left_out++;
                continue;
            }
            caveats |=
                row->comparison ? row->comparison->caveats : inherited_caveats(row->cell->caveats);
            table_add_row(
                table, WORDS(row->cell->arm_label, cell_figure(row->cell, analysis->run->metric),
                             ratio_text(row, compared), ceilings ? ceiling_text(row->cell) : ""));
        }
    }
    if (left_out > 0)
        table_add_heading(
            table, keep_format("and %s more, which --details shows", counted(left_out, "row")));
    return caveats;
}

static unsigned add_standings_table(struct document *document, const struct question *question,
                                    size_t most_rows)
{
    const struct ranking *ranking = &question->ranking;
    struct table *table = document_add_table(
        document, "lrrrrl", WORDS("", "best", "tied", "starving", "of best", "worst proven loss"));
    unsigned caveats = 0;
    for (const struct ranked_arm *arm = ranking->arms;
         arm < ranking->arms + ranking->arm_count && table->row_count < most_rows; arm++) {
        const struct comparison *loss = &arm->worst_shown_loss;
        caveats |= loss->caveats;
        const char *worst =
            arm->failures > 0 ? keep_format("failed in %s", counted(arm->failures, "setting"))
            : loss->contender
                ? keep_format("%s %s", short_estimate(&loss->ratio), caveat_letters(loss->caveats))
                : "none";
        table_add_row(
            table,
            WORDS(arm->label, keep_format("%zu", arm->wins), keep_format("%zu", arm->ties),
                  keep_format("%zu", arm->starving),
                  arm->failures > 0 ? "-" : keep_format("%.0f%%", 100 * exp(arm->mean_log_share)),
                  worst));
    }
    if (table->row_count < ranking->arm_count)
        table_add_heading(table, keep_format("and %zu more, which --details shows",
                                             ranking->arm_count - table->row_count));
    document_add(document, BLOCK_PARAGRAPH,
                 "The safest first. Of %s: those in which it is the best, cannot be told from the "
                 "best, or is ahead by starving a worker; then its mean share of the best, and its "
                 "worst ratio to it, with a 95%% interval.",
                 counted(question->analysis.group_count, "setting"));
    return caveats;
}

static unsigned add_table(struct document *document, const struct analysis *analysis,
                          const struct questions *questions, size_t most_rows)
{
    const struct question *only =
        questions->count == 1 && analysis->comparison_count > 0 ? questions->items : NULL;
    size_t settings = only ? only->analysis.group_count : 0;
    size_t arms = only ? only->ranking.arm_count : 0;
    analysis = only ? &only->analysis : analysis;
    if (arms > MOST_ARMS_ACROSS && settings > 1)
        return add_standings_table(document, only, most_rows);
    unsigned caveats = settings * (arms + 1) > most_rows && settings > 1
                           ? add_ratio_table(document, &only->analysis, most_rows)
                           : add_arms_table(document, analysis, most_rows);
    if (analysis->comparison_count > 0)
        document_add(document, BLOCK_PARAGRAPH, "%s", marks_legend(analysis->run));
    return caveats;
}

static void add_caveats(struct document *document, const struct analysis *analysis,
                        unsigned caveats)
{
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++) {
        const struct cell_summary *cell = analysis->cells;
        const struct cell_summary *end = cell + analysis->run->cell_count;
        while (cell < end && !(cell->caveats & CAVEAT_BIT(caveat)))
            cell++;
        const char *example = "";
        if (cell < end && caveat->explain && analysis->group_count > 1)
            example = keep_format(". %s %s", cell_label(cell), caveat->explain(cell));
        if (caveats & CAVEAT_BIT(caveat))
            document_add(document, BLOCK_BULLET, "[%c] %s%s", caveat->letter, caveat->meaning,
                         example);
    }
    for (const struct cell_summary *cell = analysis->cells;
         cell < analysis->cells + analysis->run->cell_count; cell++) {
        if (cell->worst_status >= TRIAL_CRASHED && cell->message) {
            document_add(document, BLOCK_BULLET, "%s: %.300s", cell_label(cell), cell->message);
            break;
        }
    }
}

static void add_closing(struct document *document, const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    struct words delays = delay_instructions_of(run);
    bool lone = analysis->comparison_count == 0 && !run->study && run->cell_count > 0 &&
                run->plans->terms.count == 0;
    document_add(document, BLOCK_PARAGRAPH,
                 "%s in %s on %s, %s CPUs, %s%s. To %s:", counted(run->trial_count, "trial"),
                 format_time(run_seconds(run) * 1e9),
                 named_text(&run->context, "cpu_model", "an unknown CPU"),
                 format_number(named_number(&run->context, "usable_cpus")),
                 named_text(&run->context, "arch", "?"),
                 delays.count ? keep_format(", delay %s", words_in_prose(&delays, "and")) : "",
                 lone ? "compare it with another lock" : "repeat it, or with --details for more");
    const char *rival = default_primitives[lone && strcmp(run->cells[0]->identity.primitive,
                                                          default_primitives[0]) == 0];
    document_add(document, BLOCK_COMMAND, "%s%s", repeating_command(run),
                 lone ? keep_format(" --primitive=%s", rival) : "");
}

void add_brief(struct document *document, const struct analysis *analysis,
               const struct questions *questions)
{
    bool large = analysis->run->study || arm_labels_of(analysis).count > MOST_ARMS_ACROSS;
    size_t most_lines = large ? LINES_OF_STUDY : LINES_OF_RUN;
    struct document opening = *document;
    for (size_t rows = most_lines; rows > 0; rows--) {
        *document = (struct document){0};
        for (size_t i = 0; i < opening.block_count; i++)
            *APPEND(document->blocks, document->block_count) = opening.blocks[i];
        if (analysis->group_count > 0)
            add_caveats(document, analysis, add_table(document, analysis, questions, rows));
        add_real_servers(document, analysis->run);
        add_closing(document, analysis);
        if (text_line_count(document) <= most_lines)
            return;
    }
}
