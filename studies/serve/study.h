/* The serve study: latency, throughput and cost of serving a model. */
#ifndef FC_STUDIES_SERVE_STUDY_H
#define FC_STUDIES_SERVE_STUDY_H

#include "analysis/plannable.h"

extern const fc_study fc_serve_study;
extern const fc_figure_recipe fc_serve_figures[];
extern const fc_plannable fc_serving_plannable;

const char *fc_serve_title(fc_figure *words, const fc_case *cluster);

#endif
