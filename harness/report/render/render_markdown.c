#include "harness/report/render/document.h"

#include <ctype.h>
#include <string.h>

static bool is_markup(const char *text, const char *at)
{
    if (*at == '_') /* within a word it is only an underscore */
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    if (*at == ':' || *at == '.') /* some renderers make links of bare addresses */
        return strncmp(at, "://", 3) == 0 || (at - text >= 3 && strncmp(at - 3, "www.", 4) == 0);
    return strchr("\\`*[]<>|&~$", *at) || (at == text && at[1] && strchr("#+-=", *at));
}

static void print_escaped(FILE *stream, const char *text)
{
    text += strspn(text, " ");
    for (const char *at = text; *at; at++) {
        if (is_markup(text, at))
            fputc('\\', stream);
        fputc(*at, stream);
    }
}

static void print_row(FILE *stream, const struct table_row *row, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        const char *cell = table_cell(row, column);
        const char *emphasis = row->is_heading && column == 0 ? "**" : "";
        fprintf(stream, "| %s%s", *cell == ' ' ? "&emsp;" : "", emphasis);
        print_escaped(stream, cell);
        fprintf(stream, "%s ", emphasis);
    }
    fputs("|\n", stream);
}

static void print_table(FILE *stream, const struct table *table)
{
    print_row(stream, &(struct table_row){table->headings, false}, table->headings.count);
    for (size_t column = 0; column < table->headings.count; column++)
        fputs(table_aligns_right(table, column) ? "|--:" : "|---", stream);
    fputs("|\n", stream);
    for (size_t i = 0; i < table->row_count; i++)
        print_row(stream, &table->rows[i], table->headings.count);
}

void render_markdown(const struct document *document, FILE *stream)
{
    static const char *const prefixes[] = {
        [BLOCK_HEADING] = "## ", [BLOCK_PARAGRAPH] = "",      [BLOCK_BULLET] = "- ",
        [BLOCK_TITLE] = "# ",    [BLOCK_SUBHEADING] = "### ", [BLOCK_FIGURE] = "",
    };
    for (size_t i = 0; i < document->block_count; i++) {
        const struct block *block = &document->blocks[i];
        if (i > 0 && (block->kind != BLOCK_BULLET || block[-1].kind != BLOCK_BULLET))
            fputc('\n', stream);
        if (block->kind == BLOCK_TABLE) {
            print_table(stream, block->table);
        } else if (block->kind == BLOCK_COMMAND) {
            /* It is one line, and begins with no backtick, so nothing in it can close the fence. */
            fprintf(stream, "```sh\n%s\n```\n", block->text + strspn(block->text, " `"));
        } else {
            if (block->kind == BLOCK_FIGURE)
                fprintf(stream, "![%s](figures/%s.svg)\n\n", block->figure->name,
                        block->figure->name);
            fputs(prefixes[block->kind], stream);
            print_escaped(stream, block->text);
            fputc('\n', stream);
        }
    }
}
