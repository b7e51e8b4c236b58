/*
 * A report before it has a format. All its strings are plain text, some of them from result files;
 * each renderer escapes them for its own format.
 */
#ifndef LOCKBENCH_HARNESS_REPORT_RENDER_DOCUMENT_H
#define LOCKBENCH_HARNESS_REPORT_RENDER_DOCUMENT_H

#include "harness/report/render/figure.h"
#include "harness/support/words.h"

#include <stdio.h>

struct table_row {
    struct words cells;
    bool is_heading; /* its one cell spans the table */
};

struct table {
    struct words headings;
    const char *alignments; /* 'l' or 'r' for each column; the last letter repeats */
    struct table_row *rows;
    size_t row_count;
};

enum block_kind {
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_BULLET,
    BLOCK_COMMAND,
    BLOCK_TABLE,
    BLOCK_TITLE,
    BLOCK_SUBHEADING,
    BLOCK_FIGURE,
};

struct block {
    enum block_kind kind;
    const char *text; /* of a figure, its caption */
    struct table *table;
    const struct figure *figure;
};

struct document {
    struct block *blocks;
    size_t block_count;
};

void document_add(struct document *document, enum block_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
struct table *document_add_table(struct document *document, const char *alignments,
                                 struct words headings);
void document_add_figure(struct document *document, const struct figure *figure);

/* Cells that a row lacks are empty. */
void table_add_row(struct table *table, struct words cells);
void table_add_heading(struct table *table, const char *text);
const char *table_cell(const struct table_row *row, size_t column);
bool table_aligns_right(const struct table *table, size_t column);

/* With '?' for each control character, so that a name cannot start a line or steer a terminal. */
const char *printable(const char *text);

/* No line is wider than 78 columns. Figures are left out. */
void render_text(const struct document *document, FILE *stream);
size_t text_line_count(const struct document *document);
/* Links each figure as figures/NAME.svg. */
void render_markdown(const struct document *document, FILE *stream);
/* One page that loads nothing and has no script. */
void render_html(const struct document *document, FILE *stream);

#endif
