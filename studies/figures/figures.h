/* The figures of each study. Every builder fills a figure that has only its arena set. */
#ifndef FC_STUDIES_FIGURES_FIGURES_H
#define FC_STUDIES_FIGURES_FIGURES_H

#include "reports/figure.h"
#include "studies/study.h"

typedef struct {
    const char *name; /* for --figure */
    const char *summary;

    /* FC_INFEASIBLE, with the reason, if the case has no such picture. */
    fc_status (*build)(const fc_case *input, const void *result, fc_figure *figure,
                       fc_error *error);
} fc_figure_recipe;

/* Each list has the study's natural figure first, and ends with a recipe that has no name. */
extern const fc_figure_recipe fc_link_figures[], fc_topology_figures[], fc_collective_figures[],
    fc_optical_figures[], fc_train_figures[], fc_workload_figures[], fc_plan_figures[];

const fc_figure_recipe *fc_figures_of(const fc_study *study);

#endif
