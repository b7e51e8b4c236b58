#include "harness/report/render/document.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

const char *printable(const char *text)
{
    char *clean = keep_text(text);
    for (char *byte = clean; *byte; byte++) {
        bool wide_control = byte[0] == '\xc2' && ((unsigned char)byte[1] & 0xe0) == 0x80;
        if (wide_control)
            *byte++ = '?';
        if (wide_control || iscntrl((unsigned char)*byte))
            *byte = '?';
    }
    return clean;
}

static struct words all_printable(struct words words)
{
    struct words clean = {0};
    for (size_t i = 0; i < words.count; i++)
        words_add(&clean, printable(words.items[i]));
    return clean;
}

void document_add(struct document *document, enum block_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *APPEND(document->blocks, document->block_count) =
        (struct block){.kind = kind, .text = printable(keep_vformat(format, arguments))};
    va_end(arguments);
}

struct table *document_add_table(struct document *document, const char *alignments,
                                 struct words headings)
{
    struct table *table = KEEP(struct table, 1);
    *table = (struct table){.headings = all_printable(headings), .alignments = alignments};
    *APPEND(document->blocks, document->block_count) =
        (struct block){.kind = BLOCK_TABLE, .table = table};
    return table;
}

void document_add_figure(struct document *document, const struct figure *figure)
{
    *APPEND(document->blocks, document->block_count) =
        (struct block){.kind = BLOCK_FIGURE, .text = printable(figure->caption), .figure = figure};
}

void table_add_row(struct table *table, struct words cells)
{
    *APPEND(table->rows, table->row_count) = (struct table_row){all_printable(cells), false};
}

void table_add_heading(struct table *table, const char *text)
{
    *APPEND(table->rows, table->row_count) = (struct table_row){all_printable(WORDS(text)), true};
}

const char *table_cell(const struct table_row *row, size_t column)
{
    return column < row->cells.count ? row->cells.items[column] : "";
}

bool table_aligns_right(const struct table *table, size_t column)
{
    return table->alignments[MIN(column, strlen(table->alignments) - 1)] == 'r';
}
