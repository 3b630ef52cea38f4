/* The figures of each study. Every builder fills a figure that has only its arena set. */
#ifndef FC_STUDIES_FIGURES_FIGURES_H
#define FC_STUDIES_FIGURES_FIGURES_H

#include "analysis/study.h"
#include "reports/figure.h"

/* FC_INFEASIBLE, with the reason, if the case has no such picture. */
typedef fc_status (*fc_figure_builder)(const fc_case *input, const void *result, fc_figure *figure,
                                       fc_error *error);

typedef struct {
    const char *name; /* for --figure */
    const char *summary;
    fc_figure_builder build;
} fc_figure_recipe;

/* Each list has the study's natural figure first, and ends with a recipe that has no name. */
extern const fc_figure_recipe fc_link_figures[], fc_topology_figures[], fc_collective_figures[],
    fc_optical_figures[], fc_train_figures[], fc_workload_figures[], fc_plan_figures[];

const fc_figure_recipe *fc_figures_of(const fc_study *study);

/* Builders that `plan` applies to the cluster it chose. The fabric needs no result. */
fc_status fc_fabric_figure(const fc_case *input, const void *unused, fc_figure *figure,
                           fc_error *error);
fc_status fc_step_figure(const fc_case *input, const void *train_result, fc_figure *figure,
                         fc_error *error);
fc_status fc_sharing_figure(const fc_case *input, const void *train_result, fc_figure *figure,
                            fc_error *error);

#endif
