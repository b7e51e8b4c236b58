/* Published ratios beside ours, for the pairs of variants that both have. */
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/report/published/published.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

/* Rows of a table, each collecting the ratios of one setting at one place. */
struct series_rows {
    struct words keys;
    struct series_row {
        const char *place;
        const char *setting;
        struct words ratios;
    } * items;
    size_t count;
};

static void add_to_series(struct series_rows *rows, const char *place, const char *setting,
                          double processes, const char *ratio)
{
    const char *key = keep_format("%s\n%s", place, setting);
    words_add_once(&rows->keys, key);
    if (rows->keys.count > rows->count)
        *APPEND(rows->items, rows->count) = (struct series_row){place, setting, {0}};
    words_add(&rows->items[words_find(&rows->keys, key)].ratios,
              isnan(processes) ? ratio : keep_format("%s at %.0f", ratio, processes));
}

static void add_series_rows(struct table *table, struct series_rows rows)
{
    for (size_t i = 0; i < rows.count; i++) {
        if (i == 0 || strcmp(rows.items[i].place, rows.items[i - 1].place) != 0)
            table_add_heading(table, rows.items[i].place);
        table_add_row(table, WORDS(rows.items[i].setting, words_join(&rows.items[i].ratios, "; ")));
    }
}

/* Always of throughput, since that is what was published. */
static void add_our_ratio(struct series_rows *rows, const struct part *part,
                          const struct cell_summary *baseline, const struct cell_summary *contender)
{
    struct estimate ratio = paired_ratio(
        &(struct pairing){.baseline = baseline, .contender = contender, .metric = THROUGHPUT});
    const char *lock_settings =
        contender->lock_label + strlen(contender->record->identity.primitive);
    struct words caveats = caveat_keys(inherited_caveats(baseline->caveats | contender->caveats));
    const char *text = short_estimate(&ratio);
    if (ratio.count > 0)
        add_to_series(
            rows,
            keep_format("This host, %s%s%s",
                        workload_term(contender->run, contender->record->identity.workload, "kind",
                                      "a microbenchmark"),
                        *part->title ? ": " : "", part->title),
            keep_format("%s%s", contender->setting_label, lock_settings),
            contender->record->identity.workers,
            caveats.count ? keep_format("%s [%s]", text, words_join(&caveats, ", ")) : text);
}

static void add_our_ratios(struct series_rows *rows, const struct part *part,
                           const struct group *group, struct published_pair pair)
{
    for (size_t i = 0; i < group->cell_count; i++) {
        const struct cell_record *baseline = group->cells[i]->record;
        if (strcmp(baseline->identity.primitive, pair.baseline) != 0)
            continue;
        for (size_t j = 0; j < group->cell_count; j++) {
            const struct cell_record *contender = group->cells[j]->record;
            if (strcmp(contender->identity.primitive, pair.contender) == 0 &&
                named_equal(&baseline->identity.primitive_params,
                            &contender->identity.primitive_params))
                add_our_ratio(rows, part, group->cells[i], group->cells[j]);
        }
    }
}

static struct series_rows our_rows(const struct analysis *analysis, struct published_pair pair)
{
    struct series_rows rows = {0};
    struct parts parts = parts_of(analysis);
    for (const struct part *part = parts.items; part < parts.items + parts.count; part++)
        for (size_t i = 0; !part->confirms && i < part->analysis.group_count; i++)
            add_our_ratios(&rows, part, &part->analysis.groups[i], pair);
    return rows;
}

struct citations {
    const struct words *wanted; /* NULL for every source */
    struct words sources;
    struct words notes;
};

static struct series_rows their_rows(struct published_pair pair, struct citations *citations)
{
    struct series_rows rows = {0};
    struct published_ratios ratios = published_ratios_of(pair);
    for (size_t i = 0; i < ratios.count; i++) {
        const struct published_ratio *ratio = &ratios.items[i];
        if (citations->wanted && !words_contain(citations->wanted, ratio->source))
            continue;
        add_to_series(
            &rows,
            keep_format("Other hardware, a whole server: %s (%s)", ratio->benchmark, ratio->source),
            keep_format("%s, %s", ratio->machine, ratio->setting), ratio->processes,
            short_ratio(ratio->speedup));
        words_add_once(&citations->sources, ratio->source);
        if (published_note(ratio->benchmark))
            words_add_once(&citations->notes, published_note(ratio->benchmark));
    }
    return rows;
}

static void add_pair(struct document *document, const struct analysis *analysis,
                     struct published_pair pair, struct citations *citations)
{
    struct series_rows ours = our_rows(analysis, pair);
    /* A study of whole servers is of the same kind as the published ones, whatever it compares. */
    bool alike = citations->wanted && run_operation_of(analysis->run, "pgbench");
    if (ours.count == 0 && !alike)
        return;
    bool first = citations->sources.count == 0;
    struct series_rows theirs = their_rows(pair, citations);
    if (theirs.count == 0)
        return;
    if (first) {
        document_add(document, BLOCK_HEADING, "Beside published figures");
        document_add(
            document, BLOCK_PARAGRAPH,
            "The published figures come from other hardware (AArch64 cloud servers, where the "
            "delay is ISB) and from a whole PostgreSQL server, so this run neither confirms nor "
            "refutes them. Ours have 95%% intervals; theirs were published without. Every ratio is "
            "one of throughput: above 1, the first variant named is the faster.");
    }
    document_add(document, BLOCK_SUBHEADING, "%s over %s", pair.contender, pair.baseline);
    struct table *table =
        document_add_table(document, "l", WORDS("setting", "ratio at a number of processes"));
    add_series_rows(table, ours);
    add_series_rows(table, theirs);
}

void add_published(struct document *document, const struct analysis *analysis)
{
    struct words wanted =
        analysis->run->study ? analysis->run->study->published : (struct words){0};
    struct citations citations = {.wanted = wanted.count > 0 ? &wanted : NULL};
    for (const struct published_pair *pair = published_pairs; pair->baseline; pair++)
        add_pair(document, analysis, *pair, &citations);
    if (citations.notes.count > 0)
        document_add(document, BLOCK_PARAGRAPH, "%s", words_join(&citations.notes, " "));
    struct words credited = {0};
    for (size_t i = 0; i < citations.sources.count + wanted.count; i++) {
        bool shown = i < citations.sources.count;
        const char *source =
            shown ? citations.sources.items[i] : wanted.items[i - citations.sources.count];
        if (!published_credit(source) || words_contain(&credited, source))
            continue;
        if (!shown && credited.count == 0)
            document_add(document, BLOCK_HEADING, "Published figures");
        words_add(&credited, source);
        document_add(
            document, BLOCK_BULLET, "%s is %s.%s", source, published_credit(source),
            shown ? ""
                  : " This run has no pair of variants that matches it, so no ratio is shown.");
    }
}
