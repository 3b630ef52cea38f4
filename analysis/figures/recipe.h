/* A figure that a study can draw of its own result. */
#ifndef FC_ANALYSIS_FIGURES_RECIPE_H
#define FC_ANALYSIS_FIGURES_RECIPE_H

#include "analysis/study.h"
#include "reports/figure.h"

/* Fills a figure that has only its arena set. FC_INFEASIBLE, with the reason, if the case has no
 * such picture. */
typedef fc_status (*fc_figure_builder)(const fc_case *input, const void *result, fc_figure *figure,
                                       fc_error *error);

/* A study lists its natural figure first, and ends with a recipe that has no name. */
typedef struct {
    const char *name; /* for --figure */
    const char *summary;
    fc_figure_builder build;
} fc_figure_recipe;

#endif
