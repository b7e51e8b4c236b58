#include "harness/report/plots/script.h"

#include "harness/process/program.h"
#include "harness/report/render/figure.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <stdlib.h>
#include <string.h>

#define TOKEN_MARK '~'
#define DRAWING_DEADLINE_NS (120 * NS_PER_S)

static const char *after_characters(const char *text, size_t count)
{
    while (*text && (!starts_character(*text) || count-- > 0))
        text++;
    return text;
}

const char *shortened(const char *text, size_t most)
{
    size_t count = character_count(text);
    if (count <= most)
        return text;
    size_t head = most / 2;
    return keep_format("%.*s\u2026%s", (int)(after_characters(text, head) - text), text,
                       after_characters(text, count - (most - head - 1)));
}

void script_begin(struct script *script, double height_px)
{
    *script = (struct script){.height_px = height_px};
    script->stream = allocated(open_memstream(&script->source, &script->length));
    fprintf(script->stream,
            "set terminal svg size %d,%.0f noenhanced font 'sans-serif,%d' background '#ffffff'\n"
            "unset key\n",
            FIGURE_WIDTH_PX, height_px, FONT_PX);
}

const char *script_text(struct script *script, const char *text)
{
    words_add(&script->texts, text);
    return keep_format("'%c%zu'", TOKEN_MARK, script->texts.count - 1);
}

const char *script_place(const struct script *script, double x_px, double y_px)
{
    return keep_format("screen %.5f,%.5f", x_px / FIGURE_WIDTH_PX, 1 - y_px / script->height_px);
}

void script_label(struct script *script, const char *text, double x_px, double y_px,
                  const char *options)
{
    fprintf(script->stream, "set label %s at %s front %s\n", script_text(script, text),
            script_place(script, x_px, y_px), options);
}

static size_t id_opening_at(const char *text)
{
    static const char *const openings[] = {" id='", " id=\"", "href='#", "href=\"#", "url(#"};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (*text == *openings[i] && strncmp(text, openings[i], strlen(openings[i])) == 0)
            return strlen(openings[i]);
    return 0;
}

/* A browser would show gnuplot's titles, such as "gnuplot_plot_3", as tooltips. */
static const char *after_title(const char *text)
{
    const char *end =
        strncmp(text, "<title>", strlen("<title>")) == 0 ? strstr(text, "</title>") : NULL;
    return end ? end + strlen("</title>") : text;
}

static const char *finished_svg(const char *svg, const struct words *texts, const char *name)
{
    char *result = NULL;
    size_t length = 0;
    FILE *stream = allocated(open_memstream(&result, &length));
    while (*(svg = after_title(svg))) {
        size_t opening = id_opening_at(svg);
        if (opening > 0) {
            fprintf(stream, "%.*sf%s-", (int)opening, svg, name);
            svg += opening;
        } else if (*svg == TOKEN_MARK) {
            char *end = NULL;
            size_t number = strtoul(svg + 1, &end, 10);
            print_markup_text(stream, number < texts->count ? texts->items[number] : "");
            svg = end;
        } else {
            fputc_unlocked(*svg++, stream);
        }
    }
    fclose(stream);
    return trim(keep_block(result));
}

const char *script_run(struct script *script, const char *name, struct error *error)
{
    fclose(script->stream);
    struct program gnuplot = {.arguments = WORDS("gnuplot", "--default-settings"),
                              .input = keep_block(script->source),
                              .errors_apart = true};
    if (!program_run(&gnuplot, DRAWING_DEADLINE_NS, error))
        return NULL;
    const char *svg = strstr(gnuplot.output, "<svg");
    if (svg && strstr(svg, "</svg>"))
        return finished_svg(svg, &script->texts, name);
    error_set(error, "gnuplot drew no SVG");
    return NULL;
}
