#include "harness/report/plots/script.h"

#include "harness/process/program.h"
#include "harness/report/render/figure.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define TOKEN_MARK '~'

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
    fputs("set datafile separator comma\nunset key\n", script->stream);
}

void script_add_row(struct script *script, const struct named_value *fields, size_t count)
{
    *APPEND(script->rows, script->row_count) = (struct named_values){
        memcpy(KEEP(struct named_value, count), fields, count * sizeof *fields), count};
}

const char *script_text(struct script *script, const char *text)
{
    words_add(&script->texts, text);
    return keep_format("'%c%zu'", TOKEN_MARK, script->texts.count - 1);
}

const char *script_place(const struct script *script, double x_px, double y_px)
{
    return keep_format("screen %.5f,%.5f", x_px / figure_width_px(), 1 - y_px / script->height_px);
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

const char *gnuplot_string(const char *text)
{
    struct words pieces = {0};
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        bool plain = byte >= 0x80 || isalnum(byte) || strchr(" .,:=()[]<>+-*/_%", byte);
        words_add(&pieces, keep_format(plain ? "%c" : "\\%03o", iscntrl(byte) ? '?' : byte));
    }
    return keep_format("\"%s\"", words_join(&pieces, ""));
}

/* gnuplot is given the data without its texts, which it has no use for. */
static const char *data_text(const struct script *script, bool with_texts)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = allocated(open_memstream(&text, &length));
    for (size_t i = 0; script->row_count > 0 && i < script->rows->count; i++)
        fprintf(stream, "%s%s", i ? "," : "", script->rows->items[i].name);
    for (size_t row = 0; row < script->row_count; row++) {
        for (size_t i = 0; i < script->rows[row].count; i++) {
            struct value value = script->rows[row].items[i].value;
            fputc(i ? ',' : '\n', stream);
            if (value.kind == VALUE_TEXT)
                print_csv_text(stream, with_texts ? value.text : "text");
            else
                fputs(value.kind == VALUE_UNKNOWN ? "NaN" : value_text(value), stream);
        }
    }
    fputc('\n', stream);
    fclose(stream);
    return keep_block(text);
}

static const char *kept_script(const struct script *script, const char *name)
{
    /* Cairo sizes fonts in points at 96 to the inch, and then multiplies by the scale. */
    struct words pieces =
        WORDS(keep_format("# Run in this folder: gnuplot %s.gp\n"
                          "set encoding utf8\n"
                          "set terminal pdfcairo size %.4fin,%.4fin noenhanced font "
                          "'sans-serif,%d' fontscale 0.5625 linewidth 0.75 pointscale 0.75\n"
                          "set output '%s.pdf'\n"
                          "data = '%s.csv'\n",
                          name, figure_width_px() / PX_PER_INCH, script->height_px / PX_PER_INCH,
                          FONT_PX, name, name));
    const char *rest = script->source;
    for (char *token; (token = strchr(rest, TOKEN_MARK)); rest = token + 1) {
        words_add(&pieces, keep_format("%.*s", (int)(token - 1 - rest), rest));
        words_add(&pieces, gnuplot_string(script->texts.items[strtoul(token + 1, &token, 10)]));
    }
    words_add(&pieces, rest);
    words_add(&pieces, "unset output\n");
    return words_join(&pieces, "");
}

bool script_run(struct script *script, struct figure *figure, struct error *error)
{
    fclose(script->stream);
    struct program gnuplot = {
        .arguments = WORDS("gnuplot", "--default-settings"),
        .input = keep_format(
            "set terminal svg size %.0f,%.0f noenhanced font 'sans-serif,%d' background '#ffffff'\n"
            "$data << END\n%sEND\ndata = '$data'\n%s",
            figure_width_px(), script->height_px, FONT_PX, data_text(script, false),
            (char *)keep_block(script->source)),
        .errors_apart = true};
    if (!program_run(&gnuplot, DRAWING_DEADLINE_NS, error))
        return false;
    const char *svg = strstr(gnuplot.output, "<svg");
    if (!svg || !strstr(svg, "</svg>"))
        return FAIL(error, "gnuplot drew no SVG");
    figure->svg = finished_svg(svg, &script->texts, figure->name);
    figure->script = kept_script(script, figure->name);
    figure->data = data_text(script, true);
    return true;
}
