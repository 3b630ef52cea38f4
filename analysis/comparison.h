/* Alternatives side by side. */
#ifndef FC_ANALYSIS_COMPARISON_H
#define FC_ANALYSIS_COMPARISON_H

#include "analysis/study.h"
#include "core/buffer.h"

/* A case with its outcome. Free it with fc_outcome_free. */
typedef struct {
    const char *name;
    const char *words; /* for pictures: the name, unless the caller has better */
    fc_case input;
    void *result;
    fc_status status;
    fc_error error;
} fc_outcome;

/* Loads and evaluates, with ranges. Returns `outcome->status`. */
fc_status fc_outcome_run(const fc_study *study, const fc_inputs *inputs, const char *name,
                         fc_outcome *outcome);
void fc_outcome_free(fc_outcome *outcome);

/* Appends the scenario, with every choice that the study made fixed. */
fc_status fc_outcome_save(const fc_study *study, const fc_outcome *outcome, fc_buffer *out,
                          fc_error *error);

/* The inputs that differ, then each column with its change from outcomes[0]. NULL `columns` means
 * the study's default ones. */
void fc_comparison_describe(const fc_study *study, const fc_outcome *outcomes, size_t count,
                            const fc_column *const *columns, size_t column_count,
                            fc_document *document);

#endif
