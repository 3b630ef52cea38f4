/* The audit of a fabric file, in words and in pictures. */
#ifndef FC_STUDIES_TOPOLOGY_AUDIT_H
#define FC_STUDIES_TOPOLOGY_AUDIT_H

#include "analysis/figures/recipe.h"
#include "topologies/files/survey.h"

/* The opening sentences: what the file holds, what is wrong with it, and what forecasts use. */
void fc_audit_summarise(const fc_case *input, fc_document *document);

/* The faults, the leaves, and what had to be assumed. */
void fc_audit_describe(const fc_case *input, fc_document *document);

/* One table of all the faults, by switch and port. */
void fc_audit_list_faults(const fc_survey *survey, fc_document *document);

/* Builders for a case with a fabric file. */
fc_status fc_audit_wiring_figure(const fc_case *input, const void *unused, fc_figure *figure,
                                 fc_error *error);
fc_status fc_audit_leaves_figure(const fc_case *input, const void *unused, fc_figure *figure,
                                 fc_error *error);

#endif
