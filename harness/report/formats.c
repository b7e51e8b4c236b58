#include "harness/report/formats.h"

#include "harness/report/content/phrases.h"
#include "harness/report/content/plan_preview.h"
#include "harness/report/content/side_by_side.h"
#include "harness/report/export/export.h"
#include "harness/support/memory.h"

static const struct document *without_figures(const struct run_set *runs)
{
    return runs->count == 1 ? text_report_of(runs->items[0])
                            : side_by_side_of(runs, WITHOUT_FIGURES);
}

static void show_text(const struct run_set *runs, FILE *stream)
{
    render_text(without_figures(runs), stream);
}

static void show_markdown(const struct run_set *runs, FILE *stream)
{
    render_markdown(without_figures(runs), stream);
}

static void show_html(const struct run_set *runs, FILE *stream)
{
    render_html(runs->count == 1 ? full_report_of(runs->items[0], WITH_FIGURES)
                                 : side_by_side_of(runs, WITH_FIGURES),
                stream);
}

static void show_json(const struct run_set *runs, FILE *stream)
{
    if (runs->count == 1)
        print_json(runs->items[0], stream);
    else
        print_json_of_runs(runs, stream);
}

static void preview_as_text(const struct plan *plans, size_t count, FILE *stream)
{
    render_text(preview_of(plans, count), stream);
}

const struct format formats[] = {
    {"text", show_text, preview_as_text, false},
    {"markdown", show_markdown, preview_as_text, false},
    {"csv", print_csv, preview_as_text, true},
    {"json", show_json, print_json_of_plans, false},
    {"benchstat", print_benchstat, preview_as_text, true},
    {"html", show_html, preview_as_text, false},
    {0},
};

const struct format *format_find(const char *name, struct error *error)
{
    struct words names = {0};
    for (const struct format *format = formats; format->name; format++)
        words_add(&names, format->name);
    size_t position = 0;
    return words_choose(&names, "format", name, &position, error) ? &formats[position] : NULL;
}

void show_runs(const struct run_set *runs, const struct format *format, FILE *stream)
{
    for (size_t i = 0; format->only_rows && i < runs->count; i++) {
        const struct run_record *run = runs->items[i]->run;
        if (incompleteness(run))
            fprintf(stderr, "harness: %s%s\n",
                    runs->count > 1 ? keep_format("%s: ", printable(run->name)) : "",
                    incompleteness(run));
    }
    format->show(runs, stream);
}

void show_run(const struct analysis *analysis, const struct format *format, FILE *stream)
{
    show_runs(&(struct run_set){&analysis, 1}, format, stream);
}
