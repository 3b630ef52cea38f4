/* The columns of an output row: echoed inputs, results, and the row's status. */
#ifndef FC_ANALYSIS_SELECTION_H
#define FC_ANALYSIS_SELECTION_H

#include "analysis/study.h"
#include "analysis/sweep.h"
#include "reports/writer.h"
#include "scenario/case_table.h"

typedef enum {
    FC_SOURCE_CASE_CELL, /* a column of the case table */
    FC_SOURCE_PARAMETER,
    FC_SOURCE_ALTERNATIVE,
    FC_SOURCE_RESULT,
    FC_SOURCE_CHANGE, /* of the headline result from the base's */
    FC_SOURCE_STATUS
} fc_source_kind;

typedef struct {
    fc_source_kind kind;
    size_t case_column;
    fc_key key;
    const fc_column *column;
} fc_column_source;

/* What there is to choose from. */
typedef struct {
    const fc_study *study;
    const fc_case_table *cases; /* may be NULL */
    const fc_sweep *sweep;
    bool has_alternatives;
    bool every_result; /* rather than the study's default columns */
    fc_format format;
} fc_selection_scope;

typedef struct {
    const fc_selection_scope *scope;
    const char **names;
    fc_column_source *sources;
    size_t count;
    unsigned result_flags; /* every fc_column_flag among the results chosen */
} fc_selection;

/* `names` is a comma-separated list of columns and parameters, "all", or NULL for the usual. */
fc_status fc_selection_make(const fc_selection_scope *scope, const char *names, fc_arena *arena,
                            fc_selection *selection, fc_error *error);

/* One evaluated row. */
typedef struct {
    const char *const *case_cells;
    const fc_scenario *scenario;
    const char *alternative;
    const void *result;
    size_t rank; /* which of the result's rows */
    fc_status status;
    const char *problem;
    double base_headline; /* FC_ABSENT on the base's own row */
} fc_evaluated;

/* `texts` has room for the text of one value of each column. */
void fc_selection_cells(const fc_selection *selection, const fc_evaluated *row, fc_cell *cells,
                        fc_shown *texts);

/* Finds a study's column; the message suggests the nearest. */
fc_status fc_selection_find_result(const fc_study *study, const char *name,
                                   const fc_column **column, fc_error *error);

#endif
