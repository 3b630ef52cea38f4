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

/* Only as much as must go, which it returns. Megatron offloads neither in a pipeline nor with
 * recomputation. */
static double offload(const fc_job *job, const fc_layout *layout, fc_memory *memory) {
    const double excess_bytes = memory->total_bytes - memory->usable_bytes;
    if (layout->pp > 1 || layout->recompute != FC_RECOMPUTE_NONE || excess_bytes <= 0 ||
        excess_bytes > job->kernels->offload_share * memory->activations_bytes) {
        return 0;
    }
    memory->activations_bytes -= excess_bytes;
    memory->total_bytes = memory->usable_bytes;
    return excess_bytes;
}

/* Each of a layer's norms reads its input and writes its output once more. */
static double rebuilt_norms_s(const fc_job *job, const fc_slice *slice) {
    const fc_stage *whole = &job->whole;
    const double norms = job->model.mixer_share +
                         (whole->dense_layers * job->model.mlp_share + whole->expert_layers) /
                             (whole->dense_layers + whole->expert_layers);
    return norms * slice->residual_tokens * (double)job->model.shape.hidden * 2 * FC_HALF_BYTES *
           job->rates.streaming_s_per_byte * job->kernels->stack_slowdown;
}

/* A layer's bytes leave beside the next one's forward pass, and return beside its backward pass.
 * Either way they also pass through the GPU's memory, which the kernels then wait for:
 *   time = 2 x bytes / memory's rate + sum over both passes of max(bytes / link's rate - pass, 0)
 */
static double offload_s(const fc_job *job, const fc_step *step, double offloaded_bytes) {
    const double layers = job->whole.dense_layers + job->whole.expert_layers;
    const double bytes = offloaded_bytes / layers;
    const double link_s = bytes / job->kernels->offload_bytes_per_s;
    const double forward_s =
        step->part_s[FC_PART_COMPUTE] / (3 * layers * (double)step->micro_batches);
    return 2 * bytes * job->rates.streaming_s_per_byte + fc_max(link_s - forward_s, 0) +
           fc_max(link_s - 2 * forward_s, 0);
}

/* Narrower numbers cost accuracy, which no forecast weighs, so savers stretch the memory no further
 * than published recipes do, and are never credited with a gain in time. */
static bool is_out_of_reach(const fc_job *job, const fc_layout *layout, const fc_memory *memory) {
    return layout->zero < FC_LAST_ZERO_STAGE &&
           memory->total_bytes > (1 + job->kernels->saver_reach) * memory->usable_bytes;
}

double fc_economise(const fc_job *job, const fc_split *split, const fc_slice *slice,
                    fc_step *step) {
    const fc_layout *given = &job->training->layout;
    if (!job->training->memory_savers || given->tp == FC_AUTO || given->pp == FC_AUTO ||
        given->recompute == FC_RECOMPUTE_AUTO) {
        return 0;
    }
    const fc_layout *layout = &split->layout;
    fc_job frugal = *job;
    fc_memory lean = step->memory;
    double offloaded_bytes = 0;
    unsigned used = 0;
    for (fc_saver saver = FC_SAVER_FUSED_LOSS; saver <= FC_SAVER_OFFLOAD && !fc_memory_fits(&lean);
         saver++) {
        const double before_bytes = lean.total_bytes;
        turn_on(saver, layout, &frugal);
        const fc_footprint footprint = fc_footprint_of(&frugal, slice, layout->recompute);
        fc_memory_evaluate(&frugal, split, &footprint, &lean);
        if (saver == FC_SAVER_OFFLOAD) {
            offloaded_bytes = offload(job, layout, &lean);
        }
        if (saver == FC_SAVER_FUSED_LOSS && is_out_of_reach(job, layout, &lean)) {
            return 0;
        }
        used |= lean.total_bytes < before_bytes ? 1U << saver : 0;
    }
    if (!fc_memory_fits(&lean)) {
        return 0;
    }
    lean.savers = used;
    lean.saved_bytes = step->memory.total_bytes - lean.total_bytes;
    step->memory = lean;
    return offload_s(job, step, offloaded_bytes) +
           ((used & 1U << FC_SAVER_NORM_OUTPUTS) != 0 ? rebuilt_norms_s(job, slice) : 0);
}
