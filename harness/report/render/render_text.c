#include "harness/report/render/document.h"

#include "harness/support/memory.h"

#include <string.h>
#include <sys/param.h>

/* A longer first cell gets a line of its own, and any other longer cell is wrapped. */
enum { PAGE_WIDTH = 78, WIDEST_LABEL = 24, GAP = 2, WIDEST_CELL = PAGE_WIDTH - WIDEST_LABEL - GAP };

/* Takes from the text as much as fits, up to a space if there is one. */
static const char *take_line(const char **text, size_t width)
{
    const char *start = *text;
    const char *end = start;
    const char *space = NULL;
    for (size_t used = 0; *end && (used += starts_character(*end)) <= width; end++)
        if (*end == ' ' && end > start)
            space = end;
    if (*end && *end != ' ' && space)
        end = space;
    *text = end + strspn(end, " ");
    return keep_format("%.*s", (int)(end - start), start);
}

static void print_wrapped(FILE *stream, const char *first_prefix, const char *text)
{
    int indent = (int)strlen(first_prefix);
    const char *prefix = first_prefix;
    do {
        fprintf(stream, "%-*s%s\n", indent, prefix, take_line(&text, PAGE_WIDTH - (size_t)indent));
        prefix = "";
    } while (*text);
}

/* A shell joins the lines again. A break within a word leaves the next line unindented. */
static void print_command(FILE *stream, const char *text)
{
    for (const char *indent = "  "; *text;) {
        const char *start = text;
        const char *line = take_line(&text, PAGE_WIDTH - strlen("     \\"));
        bool at_space = start[strlen(line)] == ' ';
        fprintf(stream, "%s%s%s\n", indent, line, !*text ? "" : at_space ? " \\" : "\\");
        indent = at_space ? "    " : "";
    }
}

/* The first column, and those from `first` up to `end`. */
struct panel {
    const struct table *table;
    const size_t *widths;
    size_t first;
    size_t end;
    const char *indent; /* of ordinary rows */
};

static void print_row(FILE *stream, const struct panel *panel, const struct table_row *row,
                      const char *indent)
{
    const char **rest = KEEP(const char *, panel->end);
    for (size_t column = 0; column < panel->end; column++)
        rest[column] = table_cell(row, column);
    if (strlen(indent) + character_count(rest[0]) > panel->widths[0]) {
        print_wrapped(stream, indent, rest[0]);
        rest[0] = "";
    }
    rest[0] = keep_format("%s%s", *rest[0] ? indent : "", rest[0]);
    for (bool more = true; more;) {
        more = false;
        size_t padding = 0;
        for (size_t column = 0; column < panel->end; column = column ? column + 1 : panel->first) {
            const char *piece = take_line(&rest[column], panel->widths[column]);
            size_t slack = panel->widths[column] - character_count(piece);
            bool right = table_aligns_right(panel->table, column);
            padding += right ? slack : 0;
            if (*piece) {
                fprintf(stream, "%*s%s", (int)padding, "", piece);
                padding = 0;
            }
            padding += GAP + (right ? 0 : slack);
            more |= *rest[column] != '\0';
        }
        fputc('\n', stream);
    }
}

static size_t *column_widths(const struct table *table, const char *indent)
{
    size_t *widths = KEEP(size_t, table->headings.count);
    for (size_t column = 0; column < table->headings.count; column++) {
        size_t width = MAX(1, character_count(table->headings.items[column]));
        for (size_t i = 0; i < table->row_count; i++)
            if (!table->rows[i].is_heading)
                width = MAX(width, character_count(table_cell(&table->rows[i], column)) +
                                       (column == 0 ? strlen(indent) : 0));
        widths[column] = MIN(width, column == 0 ? WIDEST_LABEL : WIDEST_CELL);
    }
    return widths;
}

/* A table that is too wide is printed in several panels, each with the first column. */
static void print_table(FILE *stream, const struct table *table)
{
    const char *indent = table->row_count > 0 && table->rows[0].is_heading ? "  " : "";
    struct panel panel = {table, column_widths(table, indent), 1, 1, indent};
    do {
        if (panel.end > 1)
            fputc('\n', stream);
        panel.first = panel.end;
        for (size_t used = panel.widths[0]; panel.end < table->headings.count; panel.end++)
            if ((used += GAP + panel.widths[panel.end]) > PAGE_WIDTH)
                break;
        print_row(stream, &panel, &(struct table_row){table->headings, false}, "");
        for (size_t i = 0; i < table->row_count; i++) {
            if (table->rows[i].is_heading)
                print_wrapped(stream, "", table_cell(&table->rows[i], 0));
            else
                print_row(stream, &panel, &table->rows[i], indent);
        }
    } while (panel.end < table->headings.count);
}

void render_text(const struct document *document, FILE *stream)
{
    for (size_t i = 0; i < document->block_count; i++) {
        const struct block *block = &document->blocks[i];
        if (i > 0 && (block->kind != BLOCK_BULLET || block[-1].kind != BLOCK_BULLET))
            fputc('\n', stream);
        switch (block->kind) {
        case BLOCK_FIGURE:
            break;
        case BLOCK_SUBHEADING:
            print_wrapped(stream, "* ", block->text);
            break;
        case BLOCK_TITLE:
        case BLOCK_HEADING:
            print_wrapped(stream, "", block->text);
            for (size_t column = MIN(character_count(block->text), PAGE_WIDTH); column > 0;
                 column--)
                fputc(block->kind == BLOCK_TITLE ? '=' : '-', stream);
            fputc('\n', stream);
            break;
        case BLOCK_PARAGRAPH:
        case BLOCK_BULLET:
            print_wrapped(stream, block->kind == BLOCK_BULLET ? "- " : "", block->text);
            break;
        case BLOCK_COMMAND:
            print_command(stream, block->text);
            break;
        case BLOCK_TABLE:
            print_table(stream, block->table);
            break;
        }
    }
}

size_t text_line_count(const struct document *document)
{
    struct scope scope = scope_begin();
    char *text = NULL;
    size_t length = 0;
    FILE *stream = allocated(open_memstream(&text, &length));
    render_text(document, stream);
    fclose(stream);
    size_t lines = 0;
    for (const char *end = keep_block(text); (end = strchr(end, '\n')); end++)
        lines++;
    scope_end(scope);
    return lines;
}
