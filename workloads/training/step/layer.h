/* One micro-batch through one layer: its kernels, its traffic and the host's launches. */
#ifndef FC_WORKLOADS_TRAINING_STEP_LAYER_H
#define FC_WORKLOADS_TRAINING_STEP_LAYER_H

#include "workloads/training/step/kernels.h"
#include "workloads/training/step/layout.h"
#include "workloads/training/step/step.h"

/* The parts of a step that arise inside the layers. */
enum { FC_LAYER_PARTS = FC_PART_EXPERT + 1 };

typedef struct {
    double part_s[FC_LAYER_PARTS];
    double total_s;
    double forward_s;         /* of compute alone */
    double weight_gradient_s; /* of compute alone */
    double hidden_network_s;  /* NIC time that its own traffic takes beside that compute */
    double host_s;            /* to launch it */
    double blocking_s;        /* of its exposed traffic, which the host waits for */
    fc_dispatcher dispatcher; /* auto where no token leaves its GPU */
    fc_traffic tensor, context, expert;
} fc_layer_cost;

/* `ends` is the embedding and the output layer, whose time falls on the last stage. */
typedef struct {
    fc_layer_cost dense, expert, ends;
} fc_layer_costs;

/* One micro-batch through a stage, forward and backward. */
static inline double fc_stage_s(const fc_stage *stage, const fc_layer_costs *costs) {
    return stage->dense_layers * costs->dense.total_s +
           stage->expert_layers * costs->expert.total_s + stage->outputs * costs->ends.total_s;
}

/* A DualPipe rank holds a stage from each end, and runs half the micro-batches through each. */
static inline fc_pipeline_load fc_load_of(const fc_job *job, const fc_pipeline *pipeline,
                                          const fc_stage *stages, const fc_layer_costs *costs) {
    const double first_s = fc_stage_s(&stages[FC_FIRST_STAGE], costs);
    const double last_s = fc_stage_s(&stages[FC_LAST_STAGE], costs);
    const double middle_s = pipeline->stages > 2 ? fc_stage_s(&stages[FC_MIDDLE_STAGE], costs) : 0;
    const double end_s = pipeline->schedule == FC_SCHEDULE_DUALPIPE ? (first_s + last_s) / 2
                                                                    : fc_max(first_s, last_s);
    const fc_stage *whole = &job->whole;
    const double weight_gradient_s = whole->dense_layers * costs->dense.weight_gradient_s +
                                     whole->expert_layers * costs->expert.weight_gradient_s +
                                     costs->ends.weight_gradient_s;
    return (fc_pipeline_load){.all_stages_s = fc_stage_s(whole, costs),
                              .slowest_stage_s = fc_max(end_s, middle_s),
                              .weight_gradient_s = weight_gradient_s / pipeline->stages};
}

/* Each is filled only where its group has several ranks. */
typedef struct {
    fc_group_path tensor, context, expert, expert_tensor;
} fc_layer_paths;

void fc_layer_paths_place(const fc_job *job, const fc_layout *layout, fc_layer_paths *paths);

/* Depends on the pipeline only through `pairs_passes`. More recomputation never costs less. */
fc_status fc_layer_costs_evaluate(const fc_job *job, const fc_split *split,
                                  const fc_layer_paths *paths, const fc_slice *slice,
                                  fc_layer_costs *costs, fc_error *error);

/* Adds what virtual stages cost the host. Returns `costs` if that is nothing, else `room`. */
const fc_layer_costs *fc_layer_costs_scheduled(const fc_job *job, const fc_layout *layout,
                                               const fc_layer_costs *costs, fc_layer_costs *room);

#endif
