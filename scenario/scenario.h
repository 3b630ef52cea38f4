/* Every input of every study, as numbers. It may be copied with memcpy. */
#ifndef FC_SCENARIO_SCENARIO_H
#define FC_SCENARIO_SCENARIO_H

#include "model/collective.h"
#include "scenario/goal.h"
#include "scenario/jobs.h"
#include "scenario/link_probe.h"
#include "scenario/nominal.h"
#include "scenario/parameter.h"
#include "scenario/quote/spec.h"
#include "scenario/uncertainty.h"
#include "topologies/placement.h"
#include "workloads/costs.h"
#include "workloads/phases/phases.h"
#include "workloads/serving/spec.h"
#include "workloads/training/goodput.h"
#include "workloads/training/spec.h"
#include "workloads/transformer/shape.h"

typedef struct {
    fc_hardware_spec hardware; /* cluster, scale_up, network, optical */
    fc_allocation_spec job;
    fc_demand_spec demand;
    fc_link_probe_spec link_probe;
    fc_collective_spec collective;
    fc_model_spec model;
    fc_training_spec training;
    fc_kernel_spec kernels;
    fc_serving_spec serving;
    fc_serving_kernel_spec serving_kernels;
    fc_reliability_spec reliability;
    fc_cost_spec costs;
    fc_goal_spec goal;
    fc_quote_spec quote;
    fc_uncertainty_spec uncertainty;
    fc_nominal nominal;
    fc_job_layers load;
    const fc_phase_list *phases;      /* borrowed from the inputs; NULL if there are none */
    uint64_t user_set[FC_MAX_GROUPS]; /* one bit for each key */
    uint64_t user_places[8];          /* the same keys, hashed by their place in this struct */
} fc_scenario;

/* The parameter that sizes the job: job.gpus, or cluster.gpus while that is on auto. */
static inline const int64_t *fc_scenario_job_gpus(const fc_scenario *scenario) {
    return scenario->job.gpus != FC_AUTO ? &scenario->job.gpus : &scenario->hardware.gpus;
}

fc_value fc_scenario_get(const fc_scenario *scenario, fc_key key);

/* Writes one value in place and marks it as the user's; values that derive from it follow. It does
 * not apply a newly named preset. */
void fc_scenario_put(fc_scenario *scenario, fc_key key, fc_value value);

bool fc_scenario_is_set(const fc_scenario *scenario, fc_key key);

/* Whether the user set the parameter stored at `member`, as in &scenario->training.zero. */
bool fc_scenario_member_is_set(const fc_scenario *scenario, const void *member);

/* The key of the parameter stored at `member`, which must be one. */
fc_key fc_scenario_key_of(const fc_scenario *scenario, const void *member);

#endif
