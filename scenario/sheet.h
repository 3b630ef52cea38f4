/* A spreadsheet saved as text, read row by row in constant memory: commas, semicolons or tabs,
 * either decimal mark, empty rows and a title above the header. */
#ifndef FC_SCENARIO_SHEET_H
#define FC_SCENARIO_SHEET_H

#include <stdbool.h>
#include <stddef.h>

#include "scenario/quantity.h"

enum { FC_MAX_SHEET_COLUMNS = 512 };

typedef struct fc_sheet fc_sheet;

typedef struct {
    const char *title; /* as written */
    const char *name;  /* without a trailing "(unit)" */
    fc_notation notation;
} fc_sheet_column;

typedef struct {
    const char *const *cells; /* trimmed, one for each column; NULL after the last row */
    size_t line;
    bool is_overfull; /* it had more cells than the header; only under `has_remarks` */
} fc_sheet_row;

typedef struct {
    /* The header is the first row with two names that this accepts, or else with one. */
    bool (*is_known_column)(const char *name);
    const char *expected; /* for the message when no row qualifies: "a price column" */
    const char *encoding;
    /* Optional: a further test that a row must pass to be the header. */
    bool (*is_header)(const char *const *cells, size_t count);
    /* Rows may be headings and sentences, with any number of cells and inch marks. */
    bool has_remarks;
} fc_sheet_options;

fc_status fc_sheet_open(const char *path, const fc_sheet_options *options, fc_sheet **sheet,
                        fc_error *error);

/* The same for a file that was read already. `other_columns` are more names to accept in the
 * header, and end in NULL. */
fc_status fc_sheet_open_text(const char *path, const char *text, const char *const *other_columns,
                             const fc_sheet_options *options, fc_sheet **sheet, fc_error *error);

const fc_sheet_column *fc_sheet_columns(const fc_sheet *sheet, size_t *count);

/* The text above the header. */
const char *fc_sheet_title(const fc_sheet *sheet);

/* The index of the column with this name in any letter case, or -1. */
int fc_sheet_find(const fc_sheet *sheet, const char *name);

/* The next row that is not empty, valid until the next call. */
fc_status fc_sheet_next(fc_sheet *sheet, fc_sheet_row *row, fc_error *error);

/* Reads one cell as a quantity; the message names the file, line and column. A name that ends in
 * the unit, such as measured_s, gives bare numbers that unit. */
fc_status fc_sheet_quantity(const fc_sheet *sheet, const fc_sheet_row *row, size_t column,
                            fc_unit unit, double *value, fc_error *error);

void fc_sheet_close(fc_sheet *sheet);

#endif
