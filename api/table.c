#include <stdlib.h>

#include "api/query.h"
#include "core/text.h"
#include "studies/listing.h"

/* One block, whose first row is the header. */
struct fc_table {
    fc_document document;
};

static fc_table *finish(fc_table *table, fc_status status) {
    if (status != FC_OK || table->document.arena.exhausted) {
        fc_table_free(table);
        return NULL;
    }
    return table;
}

fc_table *fc_table_copy(const char *const *names, size_t column_count, const fc_cell *cells,
                        size_t row_count) {
    fc_table *table = calloc(1, sizeof *table);
    if (table == NULL) {
        return NULL;
    }
    fc_doc_table(&table->document, names, column_count);
    for (size_t row = 0; row < row_count; row++) {
        fc_doc_row(&table->document, cells + row * column_count, column_count);
    }
    return finish(table, FC_OK);
}

fc_table *fc_list(const char *topic, const char *name) {
    fc_table *table = calloc(1, sizeof *table);
    const fc_asked_names names = {&name, name != NULL ? 1 : 0};
    return table != NULL ? finish(table, fc_listing_of(topic, &names, &table->document, NULL))
                         : NULL;
}

void fc_table_free(fc_table *table) {
    if (table != NULL) {
        fc_arena_free(&table->document.arena);
        free(table);
    }
}

int fc_table_columns(const fc_table *table) {
    return (int)table->document.blocks->column_count;
}

int fc_table_rows(const fc_table *table) {
    return (int)table->document.blocks->cell_count / fc_table_columns(table) - 1;
}

/* The header is row -1. */
static fc_cell cell_at(const fc_table *table, int row, int column) {
    const int width = fc_table_columns(table);
    return row < fc_table_rows(table) && column >= 0 && column < width
               ? table->document.blocks->cells[(row + 1) * width + column]
               : fc_text(NULL);
}

const char *fc_table_name(const fc_table *table, int column) {
    return cell_at(table, -1, column).text;
}

int fc_table_column(const fc_table *table, const char *name) {
    int column = fc_table_columns(table) - 1;
    while (column >= 0 && !fc_text_same_name(name, fc_table_name(table, column))) {
        column--;
    }
    return column;
}

double fc_table_number(const fc_table *table, int row, int column) {
    return row >= 0 ? cell_at(table, row, column).number : FC_ABSENT;
}

const char *fc_table_text(const fc_table *table, int row, int column) {
    return row >= 0 ? cell_at(table, row, column).text : NULL;
}
