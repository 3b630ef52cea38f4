/* Where the nodes of job.nodes lie, and a better order for them. */
#ifndef FC_ANALYSIS_NODE_ORDER_H
#define FC_ANALYSIS_NODE_ORDER_H

#include "analysis/study.h"

/* Adds nothing unless the job lists its nodes. A study of that job, whose headline is `answer`, is
 * run again in the better order; NULL leaves that out. */
void fc_node_order_describe(const fc_study *study, const fc_case *input, double answer,
                            fc_document *document);

#endif
