/* A study turns a case into a result struct. Its column table drives every output format. */
#ifndef FC_ANALYSIS_STUDY_H
#define FC_ANALYSIS_STUDY_H

#include "analysis/case.h"
#include "core/buffer.h"
#include "reports/document.h"

typedef enum {
    FC_COLUMN_DEFAULT = 1 << 0,  /* printed in sweeps and case tables unless --columns chooses */
    FC_COLUMN_HEADLINE = 1 << 1, /* the one answer that plots, --range and --solve follow */
    FC_COLUMN_KEPT = 1 << 2,     /* printed for a failed row too, unless it is zero */
    FC_COLUMN_RANGE = 1 << 3,    /* filled only under fc_case.with_ranges */
    FC_COLUMN_DETAIL = 1 << 4    /* costly, so filled only under fc_case.with_details */
} fc_column_flag;

typedef struct {
    const char *name; /* carries the unit: time_s */
    fc_field field;   /* in the study's result struct; a real may be FC_ABSENT */
    fc_unit unit;
    unsigned flags;
    const char *const *choices; /* names of an enum's values */
    const char *label;          /* for people and plot axes: "Step time" */
    const char *help;
} fc_column;

typedef struct {
    const char *name;
    const char *summary;
    const char *examples; /* for --help: commands, one on each line; the tests run them */
    fc_key_filter reads;  /* for --explain, --help and hints */
    const fc_column *columns;
    size_t column_count;
    size_t result_bytes;
    size_t memo_bytes; /* zeroed at first, in which it keeps work from one case to the next */
    bool skips_system; /* it needs no prepared fabric, so fc_case.system is not filled */
    bool takes_load;   /* all of `jobs` at once; any other that reads a model needs job.name */
    bool takes_quotes; /* from the command's operands, in fc_inputs.quotes */
    bool is_slow;      /* a search: sweeps hand out its rows one by one */

    /* Optional: fills the system and the allocation in place of fc_case_refresh. */
    fc_status (*prepare)(fc_case *input, fc_error *error);

    /* Fills the zeroed result. Thread-safe; text in the result is static. */
    fc_status (*evaluate)(const fc_case *input, void *result, fc_error *error);

    /* The answer for people, after `evaluate` has succeeded. */
    void (*describe)(const fc_case *input, const void *result, fc_document *document);

    /* Each term with its formula, by fc_doc_term. The inputs and their origins are added later. */
    void (*explain)(const fc_case *input, const void *result, fc_document *document);

    /* Optional, for a result that ranks several rows: the struct that the columns describe, or
     * NULL past the last. A sweep prints only row 0. */
    const void *(*row)(const void *result, size_t index);

    /* Optional: the column by which one scenario is compared, where the headline would mislead.
     */
    const char *(*compared_by)(const fc_scenario *scenario);

    /* Optional, for --save: adds the settings that fix what the study chose. */
    fc_status (*pin)(const fc_case *input, const void *result, fc_inputs *pinned, fc_error *error);

    /* Optional, for --cabling: appends the sheet. */
    fc_status (*list_cables)(const fc_case *input, bool decimal_comma, fc_buffer *out,
                             fc_error *error);
} fc_study;

bool fc_study_reads(const fc_study *study, fc_key key);

/* NULL if the study has no such column. */
const fc_column *fc_study_column(const fc_study *study, const char *name);
const fc_column *fc_study_headline(const fc_study *study);
const fc_column *fc_study_compared_by(const fc_study *study, const fc_case *input);

/* For fc_case.memo; NULL if the study keeps none or memory runs out. */
static inline void *fc_study_memo(const fc_study *study, fc_arena *arena) {
    return study->memo_bytes > 0 ? fc_arena_alloc(arena, 1, study->memo_bytes) : NULL;
}

/* Asks for just the costly results that columns with these fc_column_flags need. */
void fc_case_want(fc_case *input, unsigned column_flags);

/* Zeroes `result`, evaluates, and refuses a result that is not finite. */
fc_status fc_study_evaluate(const fc_study *study, const fc_case *input, void *result,
                            fc_error *error);

/* Prepares the fabric if the study needs it, then evaluates. */
fc_status fc_study_run(const fc_study *study, fc_case *input, void *result, fc_error *error);

/* Runs the study for one column; FC_ABSENT if it has no answer. `result` is scratch space. */
double fc_study_number(const fc_study *study, const fc_column *column, fc_case *input,
                       void *result);

/* A cell of the index-th row of a result that ended in `status`. */
fc_cell fc_study_cell(const fc_study *study, const fc_column *column, const void *result,
                      size_t index, fc_status status);

/* The struct that the columns describe; NULL past the last row. */
const void *fc_study_row(const fc_study *study, const void *result, size_t index);

fc_cell fc_column_cell(const fc_column *column, const void *row);

#endif
