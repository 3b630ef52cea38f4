#include "workloads/training/step/savers.h"

#include "workloads/training/step/footprint.h"

/* Adam's two moments, and what a 32-bit master weight adds to the working one, in 16 bits each. */
static const double half_optimizer_bytes = 3 * FC_HALF_BYTES;

const char *fc_saver_label(fc_saver saver) {
    static const char *const labels[FC_SAVERS] = {
        [FC_SAVER_FUSED_LOSS] = "a fused loss",
        [FC_SAVER_HALF_GRADIENTS] = "16-bit gradients",
        [FC_SAVER_NORM_OUTPUTS] = "norms rebuilt in the backward pass",
        [FC_SAVER_HALF_OPTIMIZER] = "16-bit optimiser state",
        [FC_SAVER_OFFLOAD] = "activations in the host's memory",
    };
    return labels[saver];
}

/* A gradient size that the user gave stands, and FP32 training keeps all its state in 32 bits.
 * Only FSDP is run with 16-bit state. */
static void turn_on(fc_saver saver, const fc_layout *layout, fc_job *job) {
    fc_element_bytes *bytes = &job->bytes;
    const bool is_mixed = job->training->precision != FC_PRECISION_FP32;
    if (saver == FC_SAVER_FUSED_LOSS) {
        bytes->logit = FC_SINGLE_BYTES;
    } else if (saver == FC_SAVER_HALF_GRADIENTS && is_mixed &&
               job->training->gradient_bytes == FC_AUTO) {
        bytes->gradient = FC_HALF_BYTES;
    } else if (saver == FC_SAVER_NORM_OUTPUTS && layout->recompute == FC_RECOMPUTE_NONE) {
        bytes->norm_output = 0;
    } else if (saver == FC_SAVER_HALF_OPTIMIZER && is_mixed && layout->zero == FC_LAST_ZERO_STAGE) {
        bytes->optimizer = fc_min(bytes->optimizer, half_optimizer_bytes);
    }
}

/* Only as much as must go. Megatron offloads neither in a pipeline nor with recomputation. */
static void offload(const fc_job *job, const fc_layout *layout, fc_memory *memory) {
    const double excess_bytes = memory->total_bytes - memory->usable_bytes;
    if (layout->pp == 1 && layout->recompute == FC_RECOMPUTE_NONE &&
        excess_bytes <= job->kernels->offload_share * memory->activations_bytes) {
        memory->activations_bytes -= excess_bytes;
        memory->total_bytes = memory->usable_bytes;
    }
}

/* Savers cost no time here, so they stretch the memory no further than published recipes do. */
static bool is_out_of_reach(const fc_job *job, const fc_layout *layout, const fc_memory *memory) {
    return layout->zero < FC_LAST_ZERO_STAGE &&
           memory->total_bytes > (1 + job->kernels->saver_reach) * memory->usable_bytes;
}

bool fc_memory_economise(const fc_job *job, const fc_layout *layout, fc_memory *memory) {
    fc_split split;
    if (!job->training->memory_savers || fc_split_prepare(job, layout, &split, NULL) != FC_OK) {
        return false;
    }
    fc_slice slice;
    fc_slice_prepare(job, layout, &slice);
    fc_job frugal = *job;
    fc_memory lean = *memory;
    unsigned used = 0;
    for (fc_saver saver = FC_SAVER_FUSED_LOSS; saver <= FC_SAVER_OFFLOAD && !fc_memory_fits(&lean);
         saver++) {
        const double before_bytes = lean.total_bytes;
        turn_on(saver, layout, &frugal);
        const fc_footprint footprint = fc_footprint_of(&frugal, &slice, layout->recompute);
        fc_memory_evaluate(&frugal, &split, &footprint, &lean);
        if (saver == FC_SAVER_OFFLOAD) {
            offload(job, layout, &lean);
        }
        if (saver == FC_SAVER_FUSED_LOSS && is_out_of_reach(job, layout, &lean)) {
            return false;
        }
        used |= lean.total_bytes < before_bytes ? 1U << saver : 0;
    }
    if (!fc_memory_fits(&lean)) {
        return false;
    }
    *memory = lean;
    memory->savers = used;
    return true;
}
