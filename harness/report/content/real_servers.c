/* What a run of pgbench adds to a report. */
#include "harness/analysis/labels.h"
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <string.h>

/* Below this share of samples, no lock's sleeps can explain a difference worth finding. */
#define NOTICEABLE_WAITING 0.01

static bool is_real_server(const struct cell_record *cell)
{
    return cell->wait_event_count > 0;
}

void add_real_servers(struct document *document, const struct run_record *run)
{
    struct steady_params fixed = steady_params_of(run, NULL);
    size_t position = numbering_find(&fixed.owners, "pgbench");
    if (position >= fixed.owners.texts.count)
        return;
    struct words labels = {0};
    for (size_t i = 0; i < fixed.by_owner[position].count; i++)
        if (fixed.by_owner[position].items[i].value.kind != VALUE_UNKNOWN)
            words_add(&labels, param_label(run, fixed.by_owner[position].items[i]));
    const char *source = named_text(&run->context, "pg_source.description", NULL);
    document_add(document, BLOCK_PARAGRAPH,
                 "pgbench ran with %s, against %s:", words_join(&labels, " "),
                 source ?: "private servers");
    struct named_values servers = named_group(&run->context, "servers");
    for (size_t i = 0; i < servers.count; i++)
        document_add(document, BLOCK_BULLET, "%s: %s", servers.items[i].name,
                     value_text(servers.items[i].value));
}

static const char *commonest_lock_wait(const struct cell_record *cell)
{
    const char *name = "a spinlock";
    double most = cell_wait_samples(cell, "*:SpinDelay");
    for (const struct measure_total *event = cell->wait_samples;
         event < cell->wait_samples + cell->wait_event_count; event++) {
        if (strstr(event->name, "LWLock:") == event->name && event->sum > most) {
            most = event->sum;
            name = event->name;
        }
    }
    return name;
}

static const char *contention_sentence(const struct analysis *analysis)
{
    const struct cell_summary *worst = NULL;
    double worst_share = -1;
    double samples = 0;
    double waits = 0;
    for (const struct cell_summary *cell = analysis->cells;
         cell < analysis->cells + analysis->run->cell_count; cell++) {
        if (!is_real_server(cell->record) ||
            !bears_on_answer(analysis->run, cell->record->identity.part))
            continue;
        double all = cell_wait_samples(cell->record, "all");
        samples += all;
        waits += lock_wait_samples(cell->record);
        if (lock_wait_samples(cell->record) > worst_share * all) {
            worst_share = lock_wait_samples(cell->record) / all;
            worst = cell;
        }
    }
    if (!worst)
        return NULL;
    if (worst_share < NOTICEABLE_WAITING)
        return keep_format(
            "The server %s contended: %.0f of %.0f samples found a backend asleep on an LWLock or "
            "a spinlock, so this says little about locks under contention.",
            waits == 0 ? "never" : "hardly ever", waits, samples);
    return keep_format(
        "Locks were contended: backends slept on one in up to %s of samples (%s), mostly on %s.",
        format_percent(worst_share), cell_label(worst), commonest_lock_wait(worst->record));
}

static bool is_model_of(const struct comparison *model, const struct comparison *server)
{
    const struct cell_identity *own = &model->contender->record->identity;
    return !model->regime && !is_real_server(model->contender->record) &&
           compares_locks(model->contender->record) &&
           !confirmed_part(model->contender->run, own->part) &&
           own->workers == server->contender->record->identity.workers &&
           strcmp(own->primitive, server->contender->record->identity.primitive) == 0 &&
           strcmp(model->baseline->record->identity.primitive,
                  server->baseline->record->identity.primitive) == 0;
}

static const char *agreement_sentence(const struct analysis *analysis)
{
    size_t pairs = 0;
    size_t agreeing = 0;
    size_t open = 0;
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *server = analysis->comparisons[i];
        if (server->regime || !is_real_server(server->contender->record) ||
            !bears_on_answer(analysis->run, server->contender->record->identity.part))
            continue;
        for (size_t j = 0; j < analysis->comparison_count; j++) {
            const struct comparison *model = analysis->comparisons[j];
            if (!is_model_of(model, server))
                continue;
            /* Intervals that do not meet are a disagreement even before either has a verdict. */
            bool apart =
                model->ratio.low > server->ratio.high || model->ratio.high < server->ratio.low;
            bool decided =
                model->verdict != VERDICT_INCONCLUSIVE && server->verdict != VERDICT_INCONCLUSIVE;
            pairs++;
            agreeing += decided && model->verdict == server->verdict;
            open += !decided && !apart;
        }
    }
    return pairs == 0
               ? NULL
               : keep_format("Model and server agree in %zu of %s and disagree in %zu; in %zu it "
                             "is too early to say.",
                             agreeing, counted(pairs, "comparison"), pairs - agreeing - open, open);
}

struct words server_sentences(const struct analysis *analysis)
{
    const char *contention = contention_sentence(analysis);
    return WORDS(contention, contention ? agreement_sentence(analysis) : NULL);
}

void add_wait_events(struct document *document, const struct analysis *analysis)
{
    struct table *table = NULL;
    for (const struct cell_summary *cell = analysis->cells;
         cell < analysis->cells + analysis->run->cell_count; cell++) {
        const struct cell_record *record = cell->record;
        if (!is_real_server(record) || confirmed_part(analysis->run, record->identity.part))
            continue;
        table = table
                    ?: document_add_table(document, "lr",
                                          WORDS("backends sampled", "samples", "on LWLocks",
                                                "spin delays", "on row locks"));
        double all = cell_wait_samples(record, "all");
        table_add_row(table, WORDS(cell_label(cell), keep_format("%.0f", all),
                                   format_percent(cell_wait_samples(record, "LWLock:*") / all),
                                   format_percent(cell_wait_samples(record, "*:SpinDelay") / all),
                                   format_percent(cell_wait_samples(record, "Lock:*") / all)));
    }
    if (table)
        document_add(document, BLOCK_PARAGRAPH,
                     "Sampling sees only a backend that sleeps, and not one that spins briefly.");
}
