/* Figures that any study has: of a sweep, of alternatives and of input ranges. Each builder fills
 * a figure that has only its arena set. */
#ifndef FC_ANALYSIS_FIGURES_ANY_STUDY_H
#define FC_ANALYSIS_FIGURES_ANY_STUDY_H

#include "analysis/case_rows.h"
#include "analysis/sensitivity.h"
#include "analysis/sweep.h"
#include "reports/figure.h"

typedef enum { FC_SWEEP_LINES, FC_SWEEP_HEAT_MAP, FC_SWEEP_NATURAL } fc_sweep_view;

/* Refuses a sweep that this view cannot show. */
fc_status fc_sweep_figure_check(const fc_sweep *sweep, fc_sweep_view view, fc_error *error);

/* Evaluates as many rows as the picture can show. A row with no answer is a gap. */
fc_status fc_sweep_figure(const fc_study *study, const fc_inputs *inputs, const fc_sweep *sweep,
                          const fc_column *column, fc_sweep_view view, fc_figure *figure,
                          fc_error *error);

fc_status fc_comparison_figure(const fc_study *study, const fc_outcome *outcomes, size_t count,
                               const fc_column *column, fc_figure *figure, fc_error *error);

fc_status fc_cases_figure(const fc_study *study, const fc_case_rows *rows, const fc_column *column,
                          fc_figure *figure, fc_error *error);

void fc_sensitivity_figure(const fc_sensitivity *sensitivity, fc_figure *figure);

#endif
