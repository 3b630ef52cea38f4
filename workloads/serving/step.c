/* All lanes of a replica wait for the busiest, which has an even share of the sequences, but never
 * less than one, and likewise of the prompts. The experts serve the tokens of every attention rank.
 */
#include "workloads/serving/step.h"

/* Of one lane. */
typedef struct {
    double sequences;
    double prompt_tokens;
    double tokens;      /* of both kinds */
    double mean_tokens; /* over the attention ranks of its stage */
} lane_load;

static inline double products_s(const fc_product_costs *costs, double exposure, double rows,
                                double matrices) {
    const fc_roofline roofline = {costs->arithmetic_s, costs->weights_s, exposure};
    return fc_roofline_s(&roofline, rows, matrices) + rows * costs->streaming_s;
}

static lane_load busiest_lane(const fc_replica *replica, fc_step_load batch) {
    const double step_tokens = replica->job->step_tokens;
    const double lone = fc_min(batch.sequences, 1);
    const double stage_sequences = fc_max(batch.sequences * replica->per_stage, lone);
    const double stage_prompts =
        fc_max(batch.prompt_tokens * replica->per_stage, batch.chunk_tokens);
    lane_load lane = {
        .sequences = fc_max(stage_sequences * replica->per_rank, lone),
        .prompt_tokens = fc_max(stage_prompts * replica->per_rank, batch.chunk_tokens),
        .mean_tokens = (stage_sequences * step_tokens + stage_prompts) * replica->per_rank};
    lane.tokens = lane.sequences * step_tokens + lane.prompt_tokens;
    return lane;
}

/* The rows of the busiest GPU. fc_expert_imbalance bounds its excess from above; the mean excess of
 * 4 to 64 ranks is 0.62 to 0.82 of that bound. The first token touches k of the E experts. Later
 * ones favour the same experts: with exponentially distributed popularity, one stays untouched by m
 * more rows for each expert with chance 1 / (1 + m). */
static double load_experts(const fc_replica *replica, double tokens, fc_serving_step *step) {
    const double mean_over_bound = 0.7;
    const fc_serving_job *job = replica->job;
    const double experts = (double)job->model.shape.experts;
    const double local_experts = replica->token_slice.local_experts;
    double rows = tokens * replica->expert_rows;
    if (replica->layout.ep > 1) {
        const double bound = fc_expert_imbalance((double)replica->layout.ep, experts,
                                                 job->kernels->expert_load_spread, rows);
        step->imbalance = 1 + mean_over_bound * (bound - 1);
        rows *= step->imbalance;
    }
    const double each = rows / local_experts;
    const double first = fc_min(replica->first_share, each);
    step->touched_experts = local_experts * (1 - (1 - first) / (1 + each - first));
    return rows;
}

static inline void time_lane(const fc_replica *replica, const lane_load *lane,
                             fc_serving_step *step) {
    const fc_serving_job *job = replica->job;
    const fc_request_costs *requests = &replica->requests;
    const fc_replica_transfers *transfers = &replica->transfers;
    const double exposure = job->forward.memory_exposure;
    double *part_s = step->part_s;
    part_s[FC_TOKEN_WEIGHTS] = products_s(&replica->common, exposure, lane->tokens, 1);
    part_s[FC_TOKEN_ATTENTION] = lane->sequences * requests->decode_attention_s +
                                 lane->prompt_tokens * requests->prefill_attention_s;
    part_s[FC_TOKEN_KERNELS] = replica->kernel_starts_s;
    part_s[FC_TOKEN_TENSOR] = fc_token_curve_s(&transfers->tensor, lane->tokens);
    part_s[FC_TOKEN_EXPERTS] = part_s[FC_TOKEN_EXCHANGE] = step->touched_experts = 0;
    step->imbalance = 1;
    if (job->model.expert_layers > 0) {
        const double rows = load_experts(replica, lane->mean_tokens, step);
        part_s[FC_TOKEN_EXPERTS] =
            products_s(&replica->routed, exposure, rows, step->touched_experts);
        part_s[FC_TOKEN_EXCHANGE] = fc_token_curve_s(
            &transfers->experts, fc_max(lane->tokens, lane->mean_tokens * step->imbalance));
    }
}

static double layers_s(const fc_serving_step *step) {
    double time_s = 0;
    for (size_t part = FC_TOKEN_WEIGHTS; part <= FC_TOKEN_EXCHANGE; part++) {
        time_s += step->part_s[part];
    }
    return time_s;
}

/* Each half computes while the other's tokens are exchanged, but reads the weights and starts the
 * kernels again (LMSYS, "Deploying DeepSeek with PD Disaggregation", 2025). The exchange of
 * a prefill step also holds some of the SMs meanwhile. */
static void time_two_batches(const fc_replica *replica, const lane_load *lane,
                             fc_serving_step *step) {
    const lane_load half = {lane->sequences / 2, lane->prompt_tokens / 2, lane->tokens / 2,
                            lane->mean_tokens / 2};
    time_lane(replica, &half, step);
    for (size_t part = FC_TOKEN_WEIGHTS; part <= FC_TOKEN_EXCHANGE; part++) {
        step->part_s[part] *= 2;
    }
    const double exchange_s = step->part_s[FC_TOKEN_EXCHANGE];
    const double held = lane->prompt_tokens > 0 ? replica->transfers.exchange_sm_share : 0;
    step->part_s[FC_TOKEN_EXCHANGE] -= (1 - held) * replica->job->kernels->overlap_share *
                                       fc_min(exchange_s, layers_s(step) - exchange_s);
}

static void time_layers(const fc_replica *replica, const lane_load *lane, fc_serving_step *step) {
    const fc_two_batch choice = replica->job->spec->policy.two_batch;
    const bool may_overlap = choice != FC_TWO_BATCH_OFF && replica->layout.attention_dp > 1 &&
                             lane->tokens >= 2 * replica->job->step_tokens;
    step->overlaps = may_overlap && choice == FC_TWO_BATCH_ON;
    if (step->overlaps) {
        time_two_batches(replica, lane, step);
        return;
    }
    time_lane(replica, lane, step);
    if (may_overlap && replica->transfers.experts_cross_network) {
        fc_serving_step halves;
        time_two_batches(replica, lane, &halves);
        if (layers_s(&halves) < layers_s(step)) {
            *step = halves;
            step->overlaps = true;
        }
    }
}

/* Each draft is one more layer and the output layer, for one token of each sequence. A prompt runs
 * outside the captured graphs, so its step lasts at least as long as the host takes to launch it.
 */
void fc_serving_step_evaluate(const fc_replica *replica, fc_step_load batch,
                              fc_serving_step *step) {
    const fc_serving_job *job = replica->job;
    const fc_serving_kernel_spec *kernels = job->kernels;
    const double exposure = job->forward.memory_exposure;
    const lane_load lane = busiest_lane(replica, batch);
    double *part_s = step->part_s;
    time_layers(replica, &lane, step);
    const double body_s = layers_s(step);
    const double output_s =
        products_s(&replica->output, exposure, lane.sequences * job->step_tokens, 1);
    const double drafts = batch.sequences > 0 ? job->step_tokens - 1 : 0;
    part_s[FC_TOKEN_WEIGHTS] += output_s;
    part_s[FC_TOKEN_PIPELINE] = fc_token_curve_s(&replica->transfers.pipeline, lane.tokens) +
                                (replica->stage_stretch - 1) * body_s;
    part_s[FC_TOKEN_DRAFTS] =
        drafts > 0
            ? drafts * (body_s / (double)job->model.shape.layers + output_s + kernels->draft_s)
            : 0;
    const double gpu_s = body_s + output_s + part_s[FC_TOKEN_PIPELINE] + part_s[FC_TOKEN_DRAFTS];
    const double launch_s = batch.prompt_tokens > 0 ? replica->eager_launch_s : 0;
    const double lockstep_s = replica->lanes > 1 ? kernels->lockstep_s : 0;
    const double host_s = job->overhead_factor *
                          (kernels->step_s + lockstep_s + lane.sequences * kernels->sequence_s);
    step->launch_s = launch_s + host_s;
    step->launch_wait_s = fc_max(launch_s - gpu_s, 0);
    part_s[FC_TOKEN_HOST] = host_s + step->launch_wait_s;
    part_s[FC_TOKEN_STALLS] = 0;
    step->time_s = gpu_s + part_s[FC_TOKEN_HOST];
}
