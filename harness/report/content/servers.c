/* What a run on servers adds to a report. */
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/results/statement_rates.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#define TOLERANCE 0.1

/* Each real lock, and then its model. */
enum role { REAL_SPINLOCK, MODEL_SPINLOCK, REAL_LWLOCK, MODEL_LWLOCK, ROLE_COUNT };

enum answer { YES, UNSURE, NO, ANSWER_COUNT };
static const char *const answer_words[ANSWER_COUNT] = {"yes", "unsure", "no"};

struct tallies {
    struct words spinlock_models;
    size_t spinlock[ANSWER_COUNT];
    size_t lwlock[ANSWER_COUNT];
    size_t order[ANSWER_COUNT];
};

static bool find_roles(const struct group *group, const struct cell_summary *cells[ROLE_COUNT])
{
    const char *server = named_text(&group->cells[0]->record->identity.params, "server", "A");
    const char *const lock_names[ROLE_COUNT] = {
        "postgres-spinlock",
        named_text(&group->cells[0]->run->context, keep_format("spinlock_models.%s", server),
                   "ttas-isb"),
        "postgres-lwlock", "lwlock"};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        cells[role] = NULL;
        for (size_t i = group->cell_count; i-- > 0;)
            if (strcmp(group->cells[i]->record->identity.primitive, lock_names[role]) == 0)
                cells[role] = group->cells[i];
        if (!cells[role])
            return false;
    }
    return true;
}

static struct estimate ratio_of(const struct cell_summary *contender,
                                const struct cell_summary *baseline)
{
    return paired_ratio(&(struct pairing){baseline, contender, THROUGHPUT, NULL, NULL});
}

static enum answer is_within_tolerance(const struct estimate *ratio)
{
    if (ratio->low >= 1 - TOLERANCE && ratio->high <= 1 + TOLERANCE)
        return YES;
    return ratio->high < 1 - TOLERANCE || ratio->low > 1 + TOLERANCE ? NO : UNSURE;
}

/* 1 or -1 if the interval is wholly on that side of equality, and otherwise 0. */
static int side_of(const struct estimate *ratio)
{
    return (ratio->low > 1) - (ratio->high < 1);
}

static const char *judged(const struct estimate *ratio, size_t tally[ANSWER_COUNT])
{
    enum answer answer = is_within_tolerance(ratio);
    tally[answer]++;
    return keep_format("%s %s", ratio->count > 0 ? short_estimate(ratio) : "-",
                       answer_words[answer]);
}

static struct words row_of(const struct cell_summary *const cells[ROLE_COUNT],
                           struct tallies *tallies)
{
    struct estimate spinlock = ratio_of(cells[MODEL_SPINLOCK], cells[REAL_SPINLOCK]);
    struct estimate lwlock = ratio_of(cells[MODEL_LWLOCK], cells[REAL_LWLOCK]);
    struct estimate real = ratio_of(cells[REAL_LWLOCK], cells[REAL_SPINLOCK]);
    struct estimate modelled = ratio_of(cells[MODEL_LWLOCK], cells[MODEL_SPINLOCK]);
    int agreement = side_of(&real) * side_of(&modelled);
    enum answer order = agreement > 0 ? YES : agreement < 0 ? NO : UNSURE;
    tallies->order[order]++;
    words_add_once(&tallies->spinlock_models, cells[MODEL_SPINLOCK]->record->identity.primitive);
    return WORDS(keep_format("%u", cells[0]->record->identity.workers),
                 judged(&spinlock, tallies->spinlock), judged(&lwlock, tallies->lwlock),
                 answer_words[order]);
}

static const char *tally_phrase(const size_t tally[ANSWER_COUNT])
{
    return keep_format("in %zu of %s (not in %zu, unsure in %zu)", tally[YES],
                       counted(tally[YES] + tally[UNSURE] + tally[NO], "setting"), tally[NO],
                       tally[UNSURE]);
}

/* Returns the sentence that sums the table up, or NULL if there is no table. */
static const char *add_models(struct document *document, const struct analysis *analysis)
{
    struct table *table = NULL;
    const char *setting = NULL;
    struct tallies tallies = {0};
    for (size_t i = 0; i < analysis->group_count; i++) {
        const struct cell_summary *cells[ROLE_COUNT];
        if (!find_roles(&analysis->groups[i], cells))
            continue;
        table = table
                    ?: document_add_table(
                           document, "rl",
                           WORDS("workers", "spinlock / real", "lwlock / real", "same order"));
        if (!setting || strcmp(setting, cells[0]->setting_label) != 0)
            table_add_heading(table, setting = cells[0]->setting_label);
        table_add_row(table, row_of(cells, &tallies));
    }
    if (!table)
        return NULL;
    return keep_format("%s is within %.0f%% of the real spinlock's throughput %s, and lwlock "
                       "of the real LWLock's %s. The models rank as the real locks do %s.",
                       words_in_prose(&tallies.spinlock_models, "or"), 100 * TOLERANCE,
                       tally_phrase(tallies.spinlock), tally_phrase(tallies.lwlock),
                       tally_phrase(tallies.order));
}

const char *models_sentence(const struct analysis *analysis)
{
    return add_models(&(struct document){0}, analysis);
}

/* Of the figures themselves, or of their ratios to a baseline's, round by round. */
static struct estimate estimate_of_mode(const struct pgbench_mode *figures,
                                        const struct pgbench_mode *baseline)
{
    size_t count = figures ? MIN(figures->rounds, (baseline ?: figures)->rounds) : 0;
    double *logs = KEEP(double, count + 1);
    for (size_t i = 0; i < count; i++)
        logs[i] = log(figures->tps[i] / (baseline ? baseline->tps[i] : 1));
    return estimate_from_logs(logs, count);
}

static const struct pgbench_mode *mode_named(const struct pgbench_record *record, const char *name)
{
    for (size_t i = 0; i < record->mode_count; i++)
        if (strcmp(record->modes[i].name, name) == 0)
            return &record->modes[i];
    return NULL;
}

static void add_pgbench(struct document *document, const struct pgbench_record *record)
{
    const char *server = record->server;
    double clients = record->clients;
    /* The model adds the recording itself, so its think time is a statement without one. */
    const struct pgbench_mode *off = mode_named(record, "off");
    double bare_tps = estimate_of_mode(off, NULL).value;
    if (!(bare_tps > 0 && clients > 0)) {
        document_add(document, BLOCK_PARAGRAPH, "pgbench was not run on server %s: %s.", server,
                     record->unavailable ?: "the study ended first");
        return;
    }
    document_add(document, BLOCK_PARAGRAPH,
                 "Select-only pgbench on server %s, with one client for each CPU. Without "
                 "pg_stat_statements, a backend runs "
                 "a statement every %.0f us, so --workload=pgss --workers=%.0f --think=%.0fus "
                 "matches this server. Lockbench's operations a second are not transactions a "
                 "second: an operation is only the recording of a statement.",
                 server, 1e6 * clients / bare_tps, clients, 1e6 * clients / bare_tps);
    struct table *table = document_add_table(
        document, "lr",
        WORDS("pg_stat_statements", "rounds", "tps", "per statement", "against off"));
    for (size_t i = 0; i < record->mode_count; i++) {
        const struct pgbench_mode *figures = &record->modes[i];
        struct estimate tps = estimate_of_mode(figures, NULL);
        struct estimate ratio = estimate_of_mode(figures, off);
        table_add_row(table, WORDS(figures->name, keep_format("%zu", tps.count),
                                   keep_format("%.0f", tps.value),
                                   keep_format("%.1f us", 1e6 * clients / tps.value),
                                   figures == off ? "" : short_estimate(&ratio)));
    }
}

void add_servers(struct document *document, const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    struct named_values servers = named_group(&run->context, "servers");
    if (servers.count == 0)
        return;
    document_add(document, BLOCK_HEADING, "Inside PostgreSQL");
    if (named_find(&run->context, "pg_source.description"))
        add_real_servers(document, run);
    else
        for (size_t i = 0; i < servers.count; i++)
            document_add(document, BLOCK_BULLET, "Server %s is %s.", servers.items[i].name,
                         value_text(servers.items[i].value));
    struct named_values patches = named_group(&run->context, "variant_patches");
    for (size_t i = 0; i < patches.count; i++)
        document_add(document, BLOCK_BULLET, "The patch that makes %s is %s", patches.items[i].name,
                     value_text(patches.items[i].value));
    add_wait_events(document, analysis);
    const char *agreement = add_models(document, analysis);
    if (agreement)
        document_add(
            document, BLOCK_PARAGRAPH,
            "%s Yes and no need the whole 95%% interval on one side; a longer run narrows it.",
            agreement);
    struct study_record study = run->study ? *run->study : (struct study_record){0};
    find_statement_rates(run, &study);
    for (size_t i = 0; i < study.pgbench_count; i++)
        add_pgbench(document, &study.pgbench[i]);
}
