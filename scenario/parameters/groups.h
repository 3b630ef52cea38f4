/* The groups of the parameter table. scenario/parameter.c places each in its section. */
#ifndef FC_SCENARIO_PARAMETERS_GROUPS_H
#define FC_SCENARIO_PARAMETERS_GROUPS_H

#include "scenario/scenario.h"

/* Each row's field is a member of the struct named beside its group. */
extern const fc_parameter_rows fc_cluster_parameters;     /* fc_hardware_spec */
extern const fc_parameter_rows fc_gpu_parameters;         /* fc_gpu_spec */
extern const fc_parameter_rows fc_scale_up_parameters;    /* fc_hardware_spec */
extern const fc_parameter_rows fc_network_parameters;     /* fc_hardware_spec */
extern const fc_parameter_rows fc_link_parameters;        /* fc_link_spec */
extern const fc_parameter_rows fc_topology_parameters;    /* fc_topology_spec */
extern const fc_parameter_rows fc_parts_parameters;       /* fc_parts_spec */
extern const fc_parameter_rows fc_reduction_parameters;   /* fc_reduction_spec */
extern const fc_parameter_rows fc_transport_parameters;   /* fc_transport_spec */
extern const fc_parameter_rows fc_job_parameters;         /* fc_allocation_spec */
extern const fc_parameter_rows fc_occupancy_parameters;   /* fc_allocation_spec */
extern const fc_parameter_rows fc_demand_parameters;      /* fc_demand_spec */
extern const fc_parameter_rows fc_waiting_parameters;     /* fc_demand_spec */
extern const fc_parameter_rows fc_sites_parameters;       /* fc_sites_spec */
extern const fc_parameter_rows fc_link_probe_parameters;  /* fc_link_probe_spec */
extern const fc_parameter_rows fc_optical_parameters;     /* fc_optical_spec */
extern const fc_parameter_rows fc_collective_parameters;  /* fc_collective_spec */
extern const fc_parameter_rows fc_library_parameters;     /* fc_library_spec */
extern const fc_parameter_rows fc_model_parameters;       /* fc_model_spec */
extern const fc_parameter_rows fc_training_parameters;    /* fc_training_spec */
extern const fc_parameter_rows fc_layout_parameters;      /* fc_training_spec */
extern const fc_parameter_rows fc_kernel_parameters;      /* fc_kernel_spec */
extern const fc_parameter_rows fc_serving_parameters;     /* fc_serving_spec */
extern const fc_parameter_rows fc_engine_parameters;      /* fc_serving_kernel_spec */
extern const fc_parameter_rows fc_reliability_parameters; /* fc_reliability_spec */
extern const fc_parameter_rows fc_cost_parameters;        /* fc_cost_spec */
extern const fc_parameter_rows fc_goal_parameters;        /* fc_goal_spec */
extern const fc_parameter_rows fc_quote_parameters;       /* fc_quote_spec */
extern const fc_parameter_rows fc_uncertainty_parameters; /* fc_uncertainty_spec */

#endif
