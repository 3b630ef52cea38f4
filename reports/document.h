/* What a study tells people: headings, sentences and tables, rendered as text or HTML.
 * Builders copy their text and never fail one by one; check `arena.exhausted` at the end. */
#ifndef FC_REPORTS_DOCUMENT_H
#define FC_REPORTS_DOCUMENT_H

#include "core/arena.h"
#include "reports/cell.h"

typedef enum {
    FC_BLOCK_HEADING,
    FC_BLOCK_PARAGRAPH,
    FC_BLOCK_NOTE,    /* a caveat */
    FC_BLOCK_COMMAND, /* a line to paste into a shell, never wrapped */
    FC_BLOCK_TABLE,
    FC_BLOCK_FIGURE
} fc_block_kind;

typedef struct {
    fc_block_kind kind;
    const char *text;
    fc_cell *cells; /* a table, row by row; the first row is the header, hidden if all blank */
    size_t cell_count;
    size_t column_count;
    struct fc_figure *figure; /* drawn in HTML, left out of text */
    bool is_detail;           /* which the short form of an answer leaves out */
} fc_block;

/* A zeroed fc_document is empty and ready; free it with fc_arena_free(&document.arena). */
typedef struct {
    fc_arena arena;
    fc_block *blocks;
    size_t block_count;
    bool in_details; /* of the blocks being added */
} fc_document;

void fc_doc_add(fc_document *document, fc_block_kind kind, const char *format, ...) FC_PRINTF(3, 4);
#define FC_DOC_HEADING(document, ...) fc_doc_add((document), FC_BLOCK_HEADING, __VA_ARGS__)
#define FC_DOC_SAY(document, ...) fc_doc_add((document), FC_BLOCK_PARAGRAPH, __VA_ARGS__)
#define FC_DOC_NOTE(document, ...) fc_doc_add((document), FC_BLOCK_NOTE, __VA_ARGS__)

/* Makes the heading just added a detail, with all but notes up to the next heading or the end. */
void fc_doc_mark_details(fc_document *document);
void fc_doc_end_details(fc_document *document);

/* Removes the details, and returns their headings with commas between; "" if there were none. */
const char *fc_doc_drop_details(fc_document *document);

/* Starts a table: FC_DOC_TABLE(document, "Algorithm", "Time"). */
void fc_doc_table(fc_document *document, const char *const *headers, size_t count);
#define FC_DOC_TABLE(document, ...)                         \
    fc_doc_table((document), (const char *[]){__VA_ARGS__}, \
                 sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

/* Adds a row to the table just started; missing cells are left empty. */
void fc_doc_row(fc_document *document, const fc_cell *cells, size_t count);
#define FC_DOC_ROW(document, ...)                    \
    fc_doc_row((document), (fc_cell[]){__VA_ARGS__}, \
               sizeof((fc_cell[]){__VA_ARGS__}) / sizeof(fc_cell))

/* A text cell worded in the document's memory. */
fc_cell fc_doc_format(fc_document *document, const char *format, ...) FC_PRINTF(2, 3);

/* A labelled value. Facts in a row form one table. */
void fc_doc_fact(fc_document *document, const char *label, fc_cell value);

/* One term of --explain: its value, and its formula with the inputs filled in. Terms in a row form
 * one table. */
void fc_doc_term(fc_document *document, const char *name, fc_cell value, const char *formula, ...)
    FC_PRINTF(4, 5);

#endif
