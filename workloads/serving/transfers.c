#include "workloads/serving/transfers.h"

#include "model/moe.h"
#include "workloads/ranks.h"

/* One group of a replica, and the engine's way of calling the library on it. */
typedef struct {
    const fc_serving_job *job;
    const fc_replica_layout *layout;
    fc_group_path path;
    fc_library_spec library;
    double token_bytes;
} channel;

typedef fc_status (*transfer_fn)(const channel *self, double tokens, double *time_s,
                                 fc_error *error);

/* A replica that fits in a scale-up domain is kept inside one. Engines replay collectives from
 * captured graphs, and inside a domain bring one-shot and two-shot kernels of their own. */
static void place(channel *self, fc_group group) {
    const fc_serving_job *job = self->job;
    const int64_t gpus = fc_replica_gpus(self->layout);
    const fc_allocation own = gpus <= job->system->scale_up_domain
                                  ? fc_allocation_part(job->system, &job->allocation, gpus)
                                  : job->allocation;
    fc_system_place(job->system, &own, group, &self->path);
    self->library = *self->path.library;
    self->library.launch_s *= job->kernels->collective_launch_share;
    if (job->spec->policy.custom_allreduce && self->path.network.members == 1) {
        self->library.offer = FC_OFFER_ALL;
    }
    self->path.library = &self->library;
}

static fc_status collective_s(const fc_group_path *path, fc_op op, double bytes, double *time_s,
                              fc_error *error) {
    fc_collective_time time;
    FC_TRY(fc_collective_evaluate(path, op, FC_ALGORITHM_AUTO, bytes, &time, error));
    *time_s = time.time_s;
    return FC_OK;
}

static fc_status allreduce_s(const channel *self, double tokens, double *time_s, fc_error *error) {
    return collective_s(&self->path, FC_OP_ALLREDUCE, tokens * self->token_bytes, time_s, error);
}

/* Each rank of a stage sends its share of the residual stream. */
static fc_status send_s(const channel *self, double tokens, double *time_s, fc_error *error) {
    const double bytes = tokens * self->token_bytes / (double)self->layout->tp;
    return collective_s(&self->path, FC_OP_SENDRECV, bytes, time_s, error);
}

/* Where experts are cut across ranks, every rank needs every token, and the sums come back. */
static fc_status gather_s(const channel *self, double tokens, double *time_s, fc_error *error) {
    const double bytes = tokens * (double)self->layout->attention_dp * self->token_bytes;
    double back_s = 0;
    FC_TRY(collective_s(&self->path, FC_OP_ALLGATHER, bytes, time_s, error));
    FC_TRY(collective_s(&self->path, FC_OP_REDUCESCATTER, bytes, &back_s, error));
    *time_s += back_s;
    return FC_OK;
}

/* Tokens go out in the precision that the experts multiply in, and come back in 16 bits. */
static fc_status exchange_s(const channel *self, double tokens, double *time_s, fc_error *error) {
    const fc_model_spec *shape = &self->job->model.shape;
    const double width = self->job->model.exchange_width;
    const double operand_bytes = self->job->rates.matmul[FC_MATRIX_EXPERT].operand_bytes;
    const fc_moe_exchange dispatch = {.op = FC_OP_DISPATCH,
                                      .tokens = tokens / (double)self->layout->tp,
                                      .token_bytes = width * operand_bytes,
                                      .experts = shape->experts,
                                      .top_k = shape->top_k,
                                      .max_nodes_per_token = shape->max_nodes_per_token,
                                      .imbalance = 1};
    fc_collective_time time[2];
    FC_TRY(fc_moe_round_trip(&self->path, &dispatch, width * FC_HALF_BYTES, time, error));
    *time_s = (time[0].time_s + time[1].time_s) * self->job->kernels->exchange_slowdown;
    return FC_OK;
}

static fc_status trace_curve(channel *self, fc_group group, transfer_fn transfer, double calls,
                             fc_token_curve *curve, fc_error *error) {
    if (group.ranks == 1) {
        return FC_OK;
    }
    place(self, group);
    double time_s[FC_CURVE_SEGMENTS + 1];
    for (size_t i = 0; i <= FC_CURVE_SEGMENTS; i++) {
        FC_TRY(transfer(self, fc_anchor_tokens[i], &time_s[i], error));
    }
    for (size_t i = 0; i < FC_CURVE_SEGMENTS; i++) {
        const double slope =
            (time_s[i + 1] - time_s[i]) / (fc_anchor_tokens[i + 1] - fc_anchor_tokens[i]);
        curve->s_per_token[i] = calls * slope;
        curve->start_s[i] = calls * (time_s[i] - slope * fc_anchor_tokens[i]);
    }
    return FC_OK;
}

/* Every block ends in an AllReduce over its tensor-parallel ranks (Shoeybi et al., arXiv
 * 1909.08053). With data-parallel attention, expert blocks exchange tokens instead. The last stage
 * of a pipeline sends its token back to the first. */
fc_status fc_replica_transfers_prepare(const fc_serving_job *job, const fc_replica_layout *layout,
                                       fc_replica_transfers *transfers, fc_error *error) {
    const fc_transformer *model = &job->model;
    const int64_t stage_gpus = layout->tp * layout->attention_dp;
    const double exchanges = layout->attention_dp > 1 ? (double)model->expert_layers : 0;
    const double layers = (double)model->shape.layers;
    const double expert_layers = (double)model->expert_layers;
    const double reductions = layers * model->mixer_share +
                              (layers - expert_layers) * model->mlp_share + expert_layers -
                              exchanges;
    const fc_rank_grid grid = {layout->tp, 1, layout->attention_dp, layout->pp, layout->ep, 1};
    channel self;
    self.path.network.members = 1;
    self.job = job;
    self.layout = layout;
    self.token_bytes = (double)model->shape.hidden * FC_HALF_BYTES;
    *transfers = (fc_replica_transfers){0};
    FC_TRY(trace_curve(&self, fc_rank_group(grid, FC_RANKS_TENSOR), allreduce_s, reductions,
                       &transfers->tensor, error));
    FC_TRY(trace_curve(&self, fc_rank_group(grid, FC_RANKS_PIPELINE), send_s, (double)layout->pp,
                       &transfers->pipeline, error));
    if (exchanges > 0) {
        FC_TRY(trace_curve(&self, fc_rank_group(grid, FC_RANKS_STAGE),
                           layout->ep == stage_gpus ? exchange_s : gather_s, exchanges,
                           &transfers->experts, error));
        transfers->exchange_sm_share =
            fc_min(job->system->spec.library.moe.sms / (double)job->system->spec.gpu.sms, 1);
        transfers->experts_cross_network = self.path.network.members > 1;
    }
    return FC_OK;
}

/* Any worker may hand a request to any replica, so the cache crosses the whole deployment. */
fc_status fc_cache_transfer_s(const fc_serving_job *job, int64_t gpus, double bytes, double *time_s,
                              fc_error *error) {
    const int64_t domain = job->system->scale_up_domain;
    const fc_group ends =
        gpus <= domain ? (fc_group){gpus, 1} : (fc_group){fc_ceil_div(gpus, domain), domain};
    fc_group_path path;
    fc_system_place(job->system, &job->allocation, ends, &path);
    return collective_s(&path, FC_OP_SENDRECV, bytes, time_s, error);
}
