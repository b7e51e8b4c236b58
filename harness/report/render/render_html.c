#include "harness/report/render/document.h"

#include <string.h>

enum { MOST_ROWS_UNFOLDED = 45, LONGEST_UNBROKEN_CELL = 28 };

/* The policy makes a browser refuse any script or request, should escaping ever fail. */
static const char page_head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n"
    "<style>\n"
    "body{font:16px/1.5 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:56rem;"
    "margin:0 auto;padding:1rem 1rem 4rem;overflow-wrap:break-word}\n"
    "h1{font-size:1.7rem;line-height:1.2}\n"
    "h2{font-size:1.3rem;margin-top:2.2rem;border-bottom:1px solid #ccc}\n"
    "h3{font-size:1.05rem;margin:1.6rem 0 .4rem}\n"
    "ul{padding-left:1.2rem}li{margin:.35rem 0}\n"
    "nav{font-size:.9rem}nav a{display:inline-block;margin-right:.9rem;color:#005a8e}\n"
    "pre{background:#f4f4f4;padding:.7rem;white-space:pre-wrap}\n"
    ".wide{overflow-x:auto;margin:.8rem 0}\n"
    "table{border-collapse:collapse;font-size:.85rem;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.2rem .6rem;text-align:left;vertical-align:top;white-space:nowrap;"
    "border-bottom:1px solid #e4e4e4}\n"
    "thead th{border-bottom:2px solid #888}tbody th{background:#f4f4f4;white-space:normal}\n"
    ".r{text-align:right}.sub{padding-left:1.6rem;color:#555}"
    ".prose{white-space:normal;min-width:14rem}\n"
    "summary{cursor:pointer;color:#005a8e}details{margin:.8rem 0}\n"
    "figure{margin:1.5rem 0;break-inside:avoid}figcaption{font-size:.88rem;color:#444}\n"
    "figure svg{display:block;width:100%;min-width:620px;height:auto}\n"
    "@media (max-width:650px){figcaption::before{content:'(Scroll sideways.) '}}\n"
    "@media print{nav{display:none}.wide{overflow:visible}}\n"
    "</style>\n";

static void print_element(FILE *stream, const char *opening, const char *text)
{
    fprintf(stream, "<%s>", opening);
    print_markup_text(stream, text);
    fprintf(stream, "</%.*s>", (int)strcspn(opening, " "), opening);
}

static const char *cell_opening(const struct table *table, size_t column, const char *text)
{
    if (table_aligns_right(table, column))
        return "td class=\"r\"";
    if (*text == ' ')
        return "td class=\"sub\"";
    return strlen(text) > LONGEST_UNBROKEN_CELL ? "td class=\"prose\"" : "td";
}

static void print_row(FILE *stream, const struct table *table, const struct table_row *row)
{
    fputs("<tr>", stream);
    if (row->is_heading) {
        fprintf(stream, "<th colspan=\"%zu\">", table->headings.count);
        print_markup_text(stream, table_cell(row, 0));
        fputs("</th>", stream);
    }
    for (size_t column = 0; !row->is_heading && column < table->headings.count; column++) {
        const char *text = table_cell(row, column);
        print_element(stream, cell_opening(table, column, text), text);
    }
    fputs("</tr>\n", stream);
}

static void print_table(FILE *stream, const struct table *table)
{
    bool folded = table->row_count > MOST_ROWS_UNFOLDED;
    if (folded)
        fprintf(stream, "<details><summary>Show the table (%zu rows)</summary>", table->row_count);
    fputs("<div class=\"wide\"><table>\n<thead><tr>", stream);
    for (size_t column = 0; column < table->headings.count; column++)
        print_element(stream, table_aligns_right(table, column) ? "th class=\"r\"" : "th",
                      table->headings.items[column]);
    fputs("</tr></thead>\n<tbody>\n", stream);
    for (size_t i = 0; i < table->row_count; i++)
        print_row(stream, table, &table->rows[i]);
    fprintf(stream, "</tbody></table></div>%s", folded ? "</details>" : "");
}

static void print_contents(FILE *stream, const struct document *document)
{
    fputs("\n<nav>", stream);
    for (size_t i = 0; i < document->block_count; i++) {
        if (document->blocks[i].kind != BLOCK_HEADING)
            continue;
        fprintf(stream, "<a href=\"#section-%zu\">", i);
        print_markup_text(stream, document->blocks[i].text);
        fputs("</a> ", stream);
    }
    fputs("</nav>", stream);
}

static void print_block(FILE *stream, const struct document *document, size_t position)
{
    static const char *const tags[] = {
        [BLOCK_PARAGRAPH] = "p", [BLOCK_BULLET] = "li",     [BLOCK_COMMAND] = "pre",
        [BLOCK_TITLE] = "h1",    [BLOCK_SUBHEADING] = "h3",
    };
    const struct block *block = &document->blocks[position];
    if (block->kind == BLOCK_TABLE) {
        print_table(stream, block->table);
    } else if (block->kind == BLOCK_FIGURE) {
        fprintf(stream, "<figure id=\"figure-%s\"><div class=\"wide\">%s</div>",
                block->figure->name, block->figure->svg);
        print_element(stream, "figcaption", block->text);
        fputs("</figure>", stream);
    } else if (block->kind == BLOCK_HEADING) {
        fprintf(stream, "<h2 id=\"section-%zu\">", position);
        print_markup_text(stream, block->text);
        fputs("</h2>", stream);
    } else {
        print_element(stream, tags[block->kind], block->text);
    }
    if (position == 1 && block[-1].kind == BLOCK_TITLE && block->kind == BLOCK_PARAGRAPH)
        print_contents(stream, document);
    fputc('\n', stream);
}

void render_html(const struct document *document, FILE *stream)
{
    bool titled = document->block_count > 0 && document->blocks[0].kind == BLOCK_TITLE;
    fputs(page_head, stream);
    print_element(stream, "title", titled ? document->blocks[0].text : "Lockbench");
    fputs("\n</head>\n<body>\n", stream);
    bool in_list = false;
    for (size_t i = 0; i < document->block_count; i++) {
        if (in_list != (document->blocks[i].kind == BLOCK_BULLET))
            fputs(in_list ? "</ul>\n" : "<ul>\n", stream);
        in_list = document->blocks[i].kind == BLOCK_BULLET;
        print_block(stream, document, i);
    }
    fprintf(stream, "%s</body>\n</html>\n", in_list ? "</ul>\n" : "");
}
