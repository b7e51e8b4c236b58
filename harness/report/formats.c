#include "harness/report/formats.h"

#include "harness/report/content/phrases.h"
#include "harness/report/content/plan_preview.h"
#include "harness/report/content/side_by_side.h"
#include "harness/report/export/export.h"
#include "harness/support/memory.h"
#include "harness/support/names.h"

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
    {"text", .render = render_text, .preview = preview_as_text},
    {"markdown", .render = render_markdown, .preview = preview_as_text},
    {"csv", .export = print_csv, .preview = preview_as_text, .only_rows = true},
    {"json", .export = show_json, .preview = print_json_of_plans},
    {"benchstat", .export = print_benchstat, .preview = preview_as_text, .only_rows = true},
    {"html", .render = render_html, .illustrated = true, .preview = preview_as_text},
    {0},
};

const struct format *format_find(const char *name, struct error *error)
{
    struct words names = {0};
    for (const struct format *format = formats; format->name; format++)
        words_add(&names, format->name);
    size_t position = 0;
    return name_choose(&names, "format", name, &position, error) ? &formats[position] : NULL;
}

void show_runs(const struct run_set *runs, struct view view, FILE *stream)
{
    const struct format *format = view.format;
    for (size_t i = 0; format->only_rows && i < runs->count; i++) {
        const struct run_record *run = runs->items[i]->run;
        if (incompleteness(run))
            fprintf(stderr, "harness: %s%s\n",
                    runs->count > 1 ? keep_format("%s: ", printable(run->name)) : "",
                    incompleteness(run));
    }
    enum depth depth = format->illustrated ? WITH_FIGURES : view.details ? WITH_DETAILS : IN_BRIEF;
    if (format->export)
        format->export(runs, stream);
    else
        format->render(runs->count == 1 ? report_of(runs->items[0], depth)
                                        : side_by_side_of(runs, depth),
                       stream);
}

void show_run(const struct analysis *analysis, struct view view, FILE *stream)
{
    show_runs(&(struct run_set){&analysis, 1}, view, stream);
}
