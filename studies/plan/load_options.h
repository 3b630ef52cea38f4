/* Other ways to buy for a load, which need the plan's designs. */
#ifndef FC_STUDIES_PLAN_LOAD_OPTIONS_H
#define FC_STUDIES_PLAN_LOAD_OPTIONS_H

#include "studies/plan/study.h"

/* The most of the load that the limits allow, and separate clusters for training and serving. Each
 * adds nothing where it does not apply. */
void fc_plan_describe_headroom(const fc_case *input, const fc_plan_result *result,
                               fc_document *document);
void fc_plan_describe_separate(const fc_case *input, const fc_plan_result *result,
                               fc_document *document);

#endif
