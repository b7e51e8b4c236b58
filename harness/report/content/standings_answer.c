/* Where each contender wins and loses, and by how much. */
#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { MOST_PLACES = 5 };

struct rows {
    const struct comparison **items;
    size_t count;
};

/* Adds to the rows given. */
static struct rows rows_with(struct rows rows, const struct analysis *analysis,
                             const struct standing *standing, enum verdict verdict)
{
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *row = analysis->comparisons[i];
        if (!row->regime && row->ratio.count > 0 && row->verdict == verdict &&
            strcmp(row->baseline->arm_label, standing->baseline) == 0 &&
            strcmp(row->contender->arm_label, standing->contender) == 0)
            *APPEND(rows.items, rows.count) = row;
    }
    return rows;
}

/* "pgss (2 and 8 workers) and short (1 worker)" */
static const char *places_phrase(struct rows rows, size_t most)
{
    struct words settings = {0};
    for (size_t i = 0; i < rows.count; i++)
        words_add_once(&settings, rows.items[i]->contender->setting_label);
    for (size_t i = 0; i < settings.count; i++) {
        struct words counts = {0};
        for (size_t j = 0; j < rows.count; j++)
            if (strcmp(rows.items[j]->contender->setting_label, settings.items[i]) == 0)
                words_add(&counts,
                          keep_format("%u", rows.items[j]->contender->record->identity.workers));
        const char *workers = words_in_prose(&counts, "and");
        settings.items[i] = keep_format("%s (%s worker%s)", settings.items[i], workers,
                                        strcmp(workers, "1") == 0 ? "" : "s");
    }
    return some_in_prose(settings, most);
}

static const char *outcome_sentence(const struct analysis *analysis,
                                    const struct standing *standing,
                                    const struct comparison *extreme, size_t most_places)
{
    if (!extreme)
        return "";
    bool wins = extreme->verdict == VERDICT_FASTER;
    struct rows rows = rows_with((struct rows){0}, analysis, standing, extreme->verdict);
    const char *place = rows.count > 1 ? group_label(extreme->contender) : NULL;
    const char *where =
        keep_format(compares_locks(extreme->contender->record) ? "on %s" : "with %s",
                    places_phrase(rows, most_places));
    const char *degree = wins ? "at best " : "at worst ";
    return keep_format(" It %s%s, %swith %s.", wins ? "wins " : "loses ",
                       rows.count > 1 && rows.count == standing->settings ? "throughout" : where,
                       place ? degree : "", effect_phrase(extreme, analysis->run->metric, place));
}

/* Says how large a difference could still be hiding, so that nobody reads "no difference". */
static const char *doubt_sentence(struct rows rows)
{
    double low = NAN;
    double high = NAN;
    double *rounds = KEEP(double, rows.count);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        low = fmin(low, rows.items[i]->ratio.low);
        high = fmax(high, rows.items[i]->ratio.high);
        if (isfinite(rows.items[i]->rounds_needed))
            rounds[count++] = rows.items[i]->rounds_needed;
    }
    if (count == 0)
        return "";
    return keep_format(" The inconclusive %s from %s to %s; about %s rounds would settle %s.",
                       rows.count == 1 ? "interval runs" : "intervals reach", short_ratio(low),
                       short_ratio(high), format_number(ceil(gsl_stats_median(rounds, 1, count))),
                       rows.count == 1 ? "it" : "half of them");
}

static void add_standing(struct document *document, const struct analysis *analysis,
                         const struct standing *standing)
{
    const struct metric *metric = analysis->run->metric;
    size_t most_places = MOST_PLACES;
    struct rows open = rows_with((struct rows){0}, analysis, standing, VERDICT_INCONCLUSIVE);
    document_add(document, BLOCK_BULLET, "Against %s, %s%s is %s.%s%s%s", standing->baseline,
                 metric->higher_is_better ? "" : keep_format("by %s, ", metric->phrase),
                 standing->contender, standing_phrase_by(standing, metric),
                 outcome_sentence(analysis, standing, standing->best_gain, most_places),
                 outcome_sentence(analysis, standing, standing->worst_loss, most_places),
                 doubt_sentence(open));
}

void add_standings_answer(struct document *document, const struct analysis *analysis)
{
    struct standings standings = standings_of(analysis, NULL);
    struct words baselines = {0};
    struct words undecided = {0};
    struct rows open = {0};
    for (size_t i = 0; i < standings.count; i++) {
        const struct standing *standing = &standings.items[i];
        if (standing->verdicts[VERDICT_INCONCLUSIVE] < standing->settings) {
            add_standing(document, analysis, standing);
            continue;
        }
        words_add_once(&baselines, standing->baseline);
        words_add_once(&undecided, standing->contender);
        open = rows_with(open, analysis, standing, VERDICT_INCONCLUSIVE);
    }
    if (undecided.count > 0)
        document_add(document, BLOCK_BULLET,
                     "Inconclusive%s: the %s of %s cannot yet be told from that of %s.%s",
                     analysis->group_count > 1 ? " in every setting" : "",
                     analysis->run->metric->phrase, words_in_prose(&undecided, "and"),
                     words_in_prose(&baselines, "and"), doubt_sentence(open));
}
