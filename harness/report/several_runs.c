/* Several runs in each format. Those for programs keep every run's rows apart, under its letter. */
#include "harness/report/content/phrases.h"
#include "harness/report/content/side_by_side.h"
#include "harness/report/export/json_rows.h"
#include "harness/support/json_values.h"
#include "harness/support/memory.h"

static json_t *match_to_json(const struct match *match, size_t run_count)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < run_count; i++)
        json_array_append_new(rows, match->by_run[i] ? comparison_to_json(match->by_run[i])
                                                     : json_null());
    return json_pack("{ss si ss ss ss so}", "setting", match->place, "workers",
                     match->first->contender->record->workers, "baseline", match->baseline,
                     "contender", match->contender, "agreement", agreement_names[match->agreement],
                     "by_run", rows);
}

static void print_json_of_runs(const struct run_set *runs, FILE *stream)
{
    struct words files = {0};
    for (size_t i = 0; i < runs->count; i++)
        words_add(&files, runs->items[i]->run->name);
    fprintf(stream, "{\"format\":%d,\n\"files\":%s,\n\"context_differences\":%s,\n\"matches\":[",
            RESULT_FORMAT_VERSION, json_as_text(keep_json(words_to_json(&files))),
            json_as_text(context_differences(runs)));
    struct matches matches = matches_of(runs);
    for (size_t i = 0; i < matches.count; i++) {
        json_t *match = match_to_json(&matches.items[i], runs->count);
        fputs(i ? ",\n" : "\n", stream);
        json_dumpf(match, stream, JSON_ONE_LINE);
        json_decref(match);
    }
    fputs("],\n\"runs\":[", stream);
    for (size_t i = 0; i < runs->count; i++) {
        fputs(i ? "," : "", stream);
        print_json(runs->items[i], stream);
    }
    fputs("]}\n", stream);
}

static void print_rows_of_runs(const struct run_set *runs, enum format format, FILE *stream)
{
    if (format == FORMAT_CSV)
        print_csv_heading(stream);
    for (size_t i = 0; i < runs->count; i++) {
        const struct run_record *run = runs->items[i]->run;
        if (incompleteness(run))
            fprintf(stderr, "harness: %s: %s\n", printable(run->name), incompleteness(run));
        if (format == FORMAT_CSV) {
            print_csv_rows(runs->items[i], keep_format("%s: ", run_letter(i)), stream);
        } else {
            /* benchstat would pool two runs whose other configuration lines are the same. */
            fprintf(stream, "run: %s\n", run_letter(i));
            print_benchstat(runs->items[i], stream);
        }
    }
}

void show_runs(const struct run_set *runs, enum format format, FILE *stream)
{
    if (runs->count == 1)
        show_run(runs->items[0], format, stream);
    else if (format == FORMAT_TEXT)
        render_text(side_by_side_of(runs, WITHOUT_FIGURES), stream);
    else if (format == FORMAT_MARKDOWN)
        render_markdown(side_by_side_of(runs, WITHOUT_FIGURES), stream);
    else if (format == FORMAT_HTML)
        render_html(side_by_side_of(runs, WITH_FIGURES), stream);
    else if (format == FORMAT_JSON)
        print_json_of_runs(runs, stream);
    else
        print_rows_of_runs(runs, format, stream);
}
