#include "harness/report/formats.h"

#include "harness/report/content/phrases.h"
#include "harness/report/content/postgres_view.h"
#include "harness/report/content/report.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"

bool parse_format(const char *text, enum format *format, struct error *error)
{
    struct words names = WORDS("text", "markdown", "csv", "json", "benchstat", "html");
    size_t position = 0;
    if (!words_choose(&names, "format", text, &position, error))
        return false;
    *format = (enum format)position;
    return true;
}

static const struct document *report_of(const struct analysis *analysis)
{
    if (study_of(analysis->run))
        return full_report_of(analysis, WITHOUT_FIGURES);
    struct document *document = KEEP(struct document, 1);
    add_finding(document, analysis);
    add_postgres(document, analysis);
    add_verdicts(document, analysis);
    add_sweep(document, analysis);
    add_cell_figures(document, analysis);
    add_context(document, analysis);
    return document;
}

void show_run(const struct analysis *analysis, enum format format, FILE *stream)
{
    /* These two have no place for a sentence. */
    if ((format == FORMAT_CSV || format == FORMAT_BENCHSTAT) && incompleteness(analysis->run))
        fprintf(stderr, "harness: %s\n", incompleteness(analysis->run));
    switch (format) {
    case FORMAT_TEXT:
        render_text(report_of(analysis), stream);
        break;
    case FORMAT_MARKDOWN:
        render_markdown(report_of(analysis), stream);
        break;
    case FORMAT_HTML:
        render_html(full_report_of(analysis, WITH_FIGURES), stream);
        break;
    case FORMAT_CSV:
        print_csv(analysis, stream);
        break;
    case FORMAT_JSON:
        print_json(analysis, stream);
        break;
    case FORMAT_BENCHSTAT:
        print_benchstat(analysis, stream);
        break;
    }
}
