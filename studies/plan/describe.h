/* The plan for people. */
#ifndef FC_STUDIES_PLAN_DESCRIBE_H
#define FC_STUDIES_PLAN_DESCRIBE_H

#include "studies/plan/chosen.h"

void fc_plan_describe(const fc_case *input, const void *answer, fc_document *document);
void fc_plan_explain(const fc_case *input, const void *answer, fc_document *document);

/* What to buy, the limit that binds, the margin, and what would change the answer. `run` is the
 * recommendation's. */
void fc_plan_describe_decision(const fc_case *input, const fc_plan_result *result,
                               const fc_plan_run *run, fc_document *document);

/* The parts list, then purchase, ownership, the job's share and renting. */
void fc_plan_describe_costs(const fc_case *chosen, const fc_plan *plan, fc_document *document);

/* The runners-up, the designs without a plan, and the frontier. */
void fc_plan_describe_alternatives(const fc_case *input, const fc_plan_result *result,
                                   const fc_plan_run *run, fc_document *document);

/* Every price in the ranked plans that the user did not give. */
void fc_plan_describe_default_prices(const fc_case *input, const fc_plan_result *result,
                                     fc_document *document);

#endif
