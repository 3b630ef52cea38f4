/* What a forecast on network.file rests on, where job.nodes lie, and a better order for them. */
#ifndef FC_ANALYSIS_OWN_FABRIC_H
#define FC_ANALYSIS_OWN_FABRIC_H

#include "analysis/study.h"

/* Adds nothing for a design. A study of the job, whose headline is `answer`, is run again in the
 * better order. With NULL for the study, only the nodes are described. */
void fc_own_fabric_describe(const fc_study *study, const fc_case *input, double answer,
                            fc_document *document);

#endif
