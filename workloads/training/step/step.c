#include "workloads/training/step/step.h"

#include "workloads/training/step/assemble.h"
#include "workloads/training/step/footprint.h"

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

fc_status fc_step_evaluate(const fc_job *job, const fc_layout *layout, fc_step *step,
                           fc_error *error) {
    fc_split split;
    FC_TRY(fc_split_prepare(job, layout, &split, error));
    fc_slice slice;
    fc_slice_prepare(job, layout, &slice);
    fc_layer_paths paths;
    fc_layer_paths_place(job, layout, &paths);
    fc_layer_costs costs;
    FC_TRY(fc_layer_costs_evaluate(job, &split, &paths, &slice, &costs, error));
    FC_TRY(fc_step_assemble(job, &split, &slice, &costs, step, error));
    const fc_footprint footprint = fc_footprint_of(job, &slice, layout->recompute);
    fc_memory_evaluate(job, &split, &footprint, &step->memory);
    return FC_OK;
}
