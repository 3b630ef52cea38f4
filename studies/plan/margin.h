/* How far the recommendation is ahead of each runner-up. */
#ifndef FC_STUDIES_PLAN_MARGIN_H
#define FC_STUDIES_PLAN_MARGIN_H

#include "studies/plan/planner.h"

/* How much dearer a plan is for the same span, or slower within the same limits: 0.03 for 3%. */
double fc_plan_margin(const fc_plan *plan, const fc_plan *best, fc_objective objective);

bool fc_plan_gpu_is_unmeasured(const fc_plan *plan);

/* The error, in ln(span), that two plans do not share. */
double fc_plan_unshared_width(const fc_scenario *scenario, const fc_plan *plan,
                              const fc_plan *best);

/* Marks the runners-up whose margin is within the error that they do not share with the best. */
void fc_plan_find_ties(const fc_planner *self, fc_plan_result *result);

/* Whether a runner-up is the first, or the first with another GPU. */
bool fc_plan_is_nearest_rival(const fc_plan_result *result, const fc_plan *plan);

/* Fills the break-even prices: of every runner-up under a deadline, else of the nearest rivals. */
fc_status fc_plan_find_break_evens(const fc_planner *self, fc_plan_result *result, fc_error *error);

/* Whether no ranked plan before this one has its GPU. */
bool fc_plan_leads_its_gpu(const fc_plan_result *result, const fc_plan *plan);

#endif
