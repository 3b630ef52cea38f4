#include "reports/document.h"

#include <string.h>

static fc_block *add_block(fc_document *document, fc_block block) {
    fc_block *blocks =
        fc_arena_grow(&document->arena, document->blocks, document->block_count, sizeof block);
    if (blocks == NULL) {
        return NULL;
    }
    document->blocks = blocks;
    document->in_details &= block.kind != FC_BLOCK_HEADING;
    block.is_detail = document->in_details && block.kind != FC_BLOCK_NOTE;
    blocks[document->block_count] = block;
    return &blocks[document->block_count++];
}

static fc_block *open_table(const fc_document *document) {
    fc_block *last = document->block_count ? &document->blocks[document->block_count - 1] : NULL;
    return last != NULL && last->kind == FC_BLOCK_TABLE ? last : NULL;
}

static void add_cell(fc_document *document, fc_block *table, fc_cell cell) {
    fc_cell *cells = fc_arena_grow(&document->arena, table->cells, table->cell_count, sizeof cell);
    if (cells == NULL) {
        return;
    }
    if (cell.text != NULL) {
        cell.text = fc_arena_copy(&document->arena, cell.text);
    }
    table->cells = cells;
    cells[table->cell_count++] = cell;
}

void fc_doc_add(fc_document *document, fc_block_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = fc_arena_vformat(&document->arena, format, arguments);
    va_end(arguments);
    add_block(document, (fc_block){.kind = kind, .text = text});
}

void fc_doc_mark_details(fc_document *document) {
    document->in_details = !document->arena.exhausted;
    if (document->in_details) {
        document->blocks[document->block_count - 1].is_detail = true;
    }
}

void fc_doc_end_details(fc_document *document) {
    document->in_details = false;
}

/* A heading is named without what it has in brackets or after a comma. */
const char *fc_doc_drop_details(fc_document *document) {
    const char *headings = "";
    size_t kept = 0;
    for (size_t i = 0; i < document->block_count && !document->arena.exhausted; i++) {
        const fc_block block = document->blocks[i];
        if (!block.is_detail) {
            document->blocks[kept++] = block;
        } else if (block.kind == FC_BLOCK_HEADING) {
            size_t length = strcspn(block.text, "(,");
            length -= length > 0 && block.text[length - 1] == ' ';
            headings = fc_arena_format(&document->arena, "%s%s%.*s", headings,
                                       *headings != '\0' ? ", " : "", (int)length, block.text);
        }
    }
    document->block_count = kept;
    return headings != NULL ? headings : "";
}

void fc_doc_table(fc_document *document, const char *const *headers, size_t count) {
    fc_block *table =
        add_block(document, (fc_block){.kind = FC_BLOCK_TABLE, .column_count = count});
    for (size_t i = 0; table != NULL && i < count; i++) {
        add_cell(document, table, fc_text(headers[i]));
    }
}

void fc_doc_row(fc_document *document, const fc_cell *cells, size_t count) {
    fc_block *table = open_table(document);
    for (size_t i = 0; table != NULL && i < table->column_count; i++) {
        add_cell(document, table, i < count ? cells[i] : fc_text(""));
    }
}

fc_cell fc_doc_format(fc_document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = fc_arena_vformat(&document->arena, format, arguments);
    va_end(arguments);
    return fc_text(text);
}

/* Whether the last block is a table of this width whose first header is `first_header`. */
static bool continues(const fc_document *document, size_t column_count, const char *first_header) {
    const fc_block *table = open_table(document);
    return table != NULL && !document->arena.exhausted && table->column_count == column_count &&
           strcmp(table->cells[0].text, first_header) == 0;
}

void fc_doc_fact(fc_document *document, const char *label, fc_cell value) {
    if (!continues(document, 2, "")) {
        FC_DOC_TABLE(document, "", "");
    }
    FC_DOC_ROW(document, fc_text(label), value);
}

void fc_doc_term(fc_document *document, const char *name, fc_cell value, const char *formula, ...) {
    if (!continues(document, 3, "Term")) {
        FC_DOC_TABLE(document, "Term", "Value", "Formula");
    }
    va_list arguments;
    va_start(arguments, formula);
    const char *text = fc_arena_vformat(&document->arena, formula, arguments);
    va_end(arguments);
    FC_DOC_ROW(document, fc_text(name), value, fc_text(text));
}
