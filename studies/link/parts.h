/* What the files of the link study share. */
#ifndef FC_STUDIES_LINK_PARTS_H
#define FC_STUDIES_LINK_PARTS_H

#include "analysis/shorthand.h"
#include "studies/link/study.h"

#define FC_TAIL_PROBABILITY 0.99

void fc_link_fill_details(const fc_case *input, const fc_link_subject *subject,
                          fc_link_result *result);

/* One port along the route. */
fc_access_path fc_link_access_path(const fc_link_result *result, fc_route route);

/* A global fence spans one node, and a cluster fence link.fence_gpus. */
int64_t fc_link_fence_members(const fc_scenario *scenario, fc_fence_scope scope);

fc_incast fc_link_incast(const fc_link_probe_spec *probe, const fc_access_path *path,
                         bool congestion_control);

fc_status fc_link_evaluate(const fc_case *input, void *output, fc_error *error);
void fc_link_describe(const fc_case *input, const void *result, fc_document *document);
void fc_link_describe_traffic(const fc_case *input, const fc_link_result *result,
                              fc_document *document);
void fc_link_explain(const fc_case *input, const void *result, fc_document *document);

#endif
