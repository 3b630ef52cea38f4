#include "workloads/training/step/step.h"

#include "workloads/training/step/assemble.h"
#include "workloads/training/step/footprint.h"
#include "workloads/training/step/savers.h"

const char *fc_step_part_label(fc_step_part part) {
    static const char *const labels[FC_STEP_PARTS] = {
        [FC_PART_COMPUTE] = "Compute",
        [FC_PART_RECOMPUTE] = "Recomputation",
        [FC_PART_LAUNCH] = "Kernel launches",
        [FC_PART_TENSOR] = "Tensor-parallel traffic",
        [FC_PART_CONTEXT] = "Context-parallel traffic",
        [FC_PART_EXPERT] = "Expert all-to-all",
        [FC_PART_PIPELINE] = "Pipeline traffic",
        [FC_PART_DATA] = "Data-parallel traffic",
        [FC_PART_BUBBLE] = "Pipeline bubble",
        [FC_PART_OPTIMIZER] = "Optimiser",
        [FC_PART_STRAGGLERS] = "Stragglers",
        [FC_PART_SWITCHING] = "Optical switching",
    };
    return labels[part];
}

typedef struct {
    const fc_job *job;
    fc_split split;
    fc_slice slice;
    fc_layer_costs costs;
    bool costs_are_settled; /* known, and inside scale-up domains, where no neighbour sends */
    fc_step *step;
} evaluation;

static fc_status time_step(const fc_job *job, evaluation *self, fc_error *error) {
    if (!self->costs_are_settled) {
        const fc_layout *layout = &self->split.layout;
        fc_layer_paths paths;
        fc_layer_paths_place(job, layout, &paths);
        FC_TRY(
            fc_layer_costs_evaluate(job, &self->split, &paths, &self->slice, &self->costs, error));
        self->costs_are_settled = (layout->tp == 1 || paths.tensor.network.members == 1) &&
                                  (layout->cp == 1 || paths.context.network.members == 1) &&
                                  (layout->ep == 1 || paths.expert.network.members == 1) &&
                                  (layout->etp == 1 || paths.expert_tensor.network.members == 1);
    }
    return fc_step_assemble(job, &self->split, &self->slice, &self->costs, self->step, error);
}

static fc_status time_among_neighbours(const fc_allocation *allocation, void *context,
                                       double *busy_share, fc_error *error) {
    evaluation *self = context;
    fc_job job = *self->job;
    job.allocation = *allocation;
    FC_TRY(time_step(&job, self, error));
    const fc_step *step = self->step;
    *busy_share = (step->tensor.network_busy_s + step->context.network_busy_s +
                   step->expert.network_busy_s + step->pipeline.network_busy_s +
                   step->gradients.network_busy_s + step->weights.network_busy_s) /
                  step->time_s;
    return FC_OK;
}

static fc_status time_settled(evaluation *self, fc_error *error) {
    const fc_job *job = self->job;
    self->costs_are_settled = false;
    self->step->time_s = 0; /* until timed: settling does that only where neighbours matter */
    if (job->allocation.has_neighbours) {
        fc_allocation shared = job->allocation;
        FC_TRY(fc_allocation_settle(job->system, &shared, time_among_neighbours, self, error));
    }
    return self->step->time_s == 0 ? time_step(job, self, error) : FC_OK;
}

fc_status fc_step_evaluate(const fc_job *job, const fc_layout *layout, fc_step *step,
                           fc_error *error) {
    evaluation self;
    self.job = job;
    self.step = step;
    FC_TRY(fc_split_prepare(job, layout, &self.split, error));
    fc_slice_prepare(job, layout, &self.slice);
    FC_TRY(time_settled(&self, error));
    const fc_footprint footprint = fc_footprint_of(job, &self.slice, layout->recompute);
    fc_memory_evaluate(job, &self.split, &footprint, &step->memory);
    if (fc_memory_fits(&step->memory)) {
        return FC_OK;
    }
    fc_job slowed = *job;
    slowed.saver_layer_s = fc_economise(job, &self.split, &self.slice, step);
    self.job = &slowed;
    return slowed.saver_layer_s > 0 ? time_settled(&self, error) : FC_OK;
}
