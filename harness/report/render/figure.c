#include "harness/report/render/figure.h"

#include "harness/report/render/document.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

void print_markup_text(FILE *stream, const char *text)
{
    for (; *text; text++) {
        /* XML forbids control characters, U+FFFE and U+FFFF even as references. */
        bool forbidden =
            strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0;
        if (forbidden)
            text += 2;
        if (forbidden || iscntrl((unsigned char)*text))
            fputc('?', stream);
        else if (*text == '<' || *text == '>' || *text == '&')
            fputs(*text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;", stream);
        else if (*text == '"' || *text == '\'')
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
    }
}

void print_csv_text(FILE *stream, const char *text)
{
    text = printable(text);
    bool quoted = strpbrk(text, ",;\"") != NULL;
    const char *first = text + strspn(text, " ");
    fprintf(stream, "%s%s", quoted ? "\"" : "", *first && strchr("=+-@", *first) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}
