#include "workloads/training/step/exchanges.h"

#include "model/moe.h"

/* Korthikanti et al., arXiv 2205.05198, 4.2.2. */
fc_status fc_price_block(const fc_job *job, const fc_group_path *path, bool is_scattered,
                         double elements, fc_block_transfers *transfers, fc_error *error) {
    const double bytes = elements * job->bytes.plain;
    if (!is_scattered) {
        return fc_traffic_price(job, path, FC_OP_ALLREDUCE, bytes, 1, &transfers->reduce, error);
    }
    return fc_traffic_price_pair(job, path, bytes, &transfers->reduce, &transfers->gather, error);
}

/* Tokens are swapped for heads before the mixer and back after it, in each pass (Jacobs et al.,
 * arXiv 2309.14509). `width` is that of its inputs and its output together. */
static fc_status price_swaps(const fc_job *job, const fc_group_path *path, const fc_slice *slice,
                             double width, double passes, fc_traffic *sum, fc_error *error) {
    return fc_traffic_price(job, path, FC_OP_ALLTOALL, slice->tokens * width * job->bytes.plain / 2,
                            2 * passes, sum, error);
}

/* A ring passes keys and values on cp - 1 times in each pass, and their gradients too in the
 * backward one (Liu et al., arXiv 2310.01889). A recurrent layer's scan needs whole sequences, so
 * it always swaps. */
fc_status fc_price_context(const fc_job *job, const fc_group_path *path, const fc_slice *slice,
                           double forwards, fc_traffic *beside, fc_traffic *waited_for,
                           fc_error *error) {
    const fc_transformer *model = &job->model;
    if (model->mixers.recurrent > 0) {
        FC_TRY(price_swaps(job, path, slice, slice->recurrent_in_width + slice->recurrent_width,
                           model->mixers.recurrent * (forwards + 1), waited_for, error));
    }
    const double key_value_width = slice->key_width + slice->value_width;
    if (job->training->context_exchange == FC_CONTEXT_ALLTOALL) {
        return price_swaps(job, path, slice,
                           key_value_width + slice->query_width + slice->context_width,
                           model->attention_share * (forwards + 1), waited_for, error);
    }
    const double hops = model->attention_share * (double)(path->ranks - 1) * (forwards + 2);
    return fc_traffic_price(job, path, FC_OP_SENDRECV,
                            slice->tokens * key_value_width * job->bytes.plain, hops, beside,
                            error);
}

/* Kernels like DeepEP's send a token once to each rank or node that holds any of its experts. */
static fc_status price_deepep(const fc_job *job, const fc_group_path *path, const fc_slice *slice,
                              double passes, fc_traffic *sum, fc_error *error) {
    const fc_model_spec *shape = &job->model.shape;
    const double width = job->model.exchange_width;
    const fc_moe_exchange dispatch = {.op = FC_OP_DISPATCH,
                                      .algorithm = FC_ALGORITHM_AUTO,
                                      .tokens = slice->routed_tokens,
                                      .token_bytes = width * job->bytes.routed,
                                      .experts = shape->experts,
                                      .top_k = shape->top_k,
                                      .max_nodes_per_token = shape->max_nodes_per_token,
                                      .imbalance = slice->imbalance};
    fc_collective_time times[2];
    FC_TRY(fc_moe_round_trip(path, &dispatch, width * job->bytes.plain, times, error));
    const bool is_untuned = job->training->tuning == FC_TUNING_STOCK && path->network.members > 1;
    for (size_t i = 0; i < FC_COUNT_OF(times); i++) {
        const double bytes = dispatch.tokens * (double)shape->top_k * width * job->bytes.plain;
        fc_traffic traffic = fc_traffic_of(job, &times[i], bytes);
        traffic.time_s *= is_untuned ? job->kernels->stock_deepep_slowdown : 1;
        fc_traffic_add(sum, &traffic, passes);
    }
    return FC_OK;
}

/* The library's all-to-all sends a copy for each expert, unquantised (Lepikhin et al., arXiv
 * 2006.16668), and lasts as long as the busiest rank's. */
static double alltoall_bytes(const fc_job *job, const fc_slice *slice) {
    return slice->routed_tokens * (double)job->model.shape.top_k * slice->imbalance *
           job->model.exchange_width * job->bytes.plain;
}

/* The share of the bytes that leaves the GPU, or its domain, at the full rate of its ports. */
double fc_alltoall_floor_s(const fc_job *job, const fc_group_path *path, const fc_slice *slice,
                           double forwards) {
    const fc_fabric_path *outer = path->network.members > 1 ? &path->network : &path->scale_up;
    const double leaving = 1 - 1 / (double)outer->members;
    return 2 * (forwards + 1) * leaving * alltoall_bytes(job, slice) / outer->injection_bytes_per_s;
}

/* Each pass dispatches and combines once. */
fc_status fc_price_dispatch(const fc_job *job, const fc_group_path *path, const fc_slice *slice,
                            fc_dispatcher dispatcher, double forwards, fc_traffic *sum,
                            fc_error *error) {
    if (dispatcher == FC_DISPATCHER_DEEPEP) {
        FC_TRY(price_deepep(job, path, slice, forwards + 1, sum, error));
    } else {
        FC_TRY(fc_traffic_price(job, path, FC_OP_ALLTOALL, alltoall_bytes(job, slice),
                                2 * (forwards + 1), sum, error));
    }
    if (job->training->alltoall_offload) {
        sum->sms = 0;
    }
    return FC_OK;
}
