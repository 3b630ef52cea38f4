/* From a proposal to its scenario, and to the figures that its workload's study gives for that. */
#ifndef FC_STUDIES_PLAN_CHOSEN_H
#define FC_STUDIES_PLAN_CHOSEN_H

#include "studies/plan/planner.h"

typedef struct {
    const fc_plannable *workload;
    fc_case sized;  /* with the hardware and the size fixed */
    fc_case chosen; /* and the layout */
    fc_costs costs;
    void *result; /* of the workload's study */
} fc_plan_run;

/* Evaluates as much as `input` asks for. Close the run whatever this returns. */
fc_status fc_plan_run_open(const fc_case *input, const fc_proposal *proposal, fc_plan_run *run,
                           fc_error *error);
void fc_plan_run_close(fc_plan_run *run);

/* With `spread`, it also finds the range of its span. */
fc_status fc_plan_from_proposal(const fc_planner *self, const fc_proposal *proposal,
                                fc_plan_role role, fc_spread *spread, fc_plan *plan,
                                fc_error *error);

/* The pin hook, for the recommendation. */
fc_status fc_plan_pin(const fc_case *input, const void *answer, fc_inputs *pinned, fc_error *error);

#endif
