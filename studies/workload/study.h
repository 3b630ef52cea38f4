/* The workload study: any job, written as phases. */
#ifndef FC_STUDIES_WORKLOAD_STUDY_H
#define FC_STUDIES_WORKLOAD_STUDY_H

#include "analysis/figures/recipe.h"
#include "workloads/phases/time.h"

typedef struct {
    fc_phase_time total;
    double exposed_s; /* total.time_s - total.compute_s */
    double hidden_s;
    double runs_per_s;
    fc_phase_limit limit;
} fc_workload_result;

fc_status fc_workload_evaluate(const fc_case *input, void *out, fc_error *error);

/* One for each of the scenario's phases, after `evaluate` has succeeded; NULL without memory. */
const fc_phase_detail *fc_workload_details(const fc_case *input, fc_arena *arena);

void fc_workload_describe(const fc_case *input, const void *out, fc_document *document);
void fc_workload_explain(const fc_case *input, const void *out, fc_document *document);

extern const fc_study fc_workload_study;
extern const fc_figure_recipe fc_workload_figures[];

#endif
