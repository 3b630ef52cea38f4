#include "workloads/training/step/layer.h"

#include <math.h>

#include "model/moe.h"

/* A block split over ranks gathers its input and reduces its output. */
typedef struct {
    fc_traffic gather; /* nothing without sequence parallelism */
    fc_traffic reduce; /* ReduceScatter with sequence parallelism, else AllReduce */
} block_transfers;

/* What the layers of one micro-batch have in common. */
typedef struct {
    const fc_job *job;
    const fc_layout *layout;
    double forwards; /* 2 under full recomputation, else 1 */
    double expert_hideable;
    fc_passes projections, attention;
    block_transfers tensor;
    fc_traffic context;
} layer_basis;

void fc_layer_paths_place(const fc_job *job, const fc_layout *layout, fc_layer_paths *paths) {
    const fc_group groups[] = {
        {layout->tp, 1}, {layout->cp, layout->tp}, {layout->ep, layout->etp}, {layout->etp, 1}};
    fc_group_path *const targets[] = {&paths->tensor, &paths->context, &paths->expert,
                                      &paths->expert_tensor};
    for (size_t i = 0; i < FC_COUNT_OF(groups); i++) {
        if (groups[i].ranks > 1) {
            fc_system_place(job->system, &job->allocation, groups[i], targets[i]);
        }
    }
}

static fc_status price_block(const fc_job *job, const fc_group_path *path, bool is_scattered,
                             double rows, block_transfers *transfers, fc_error *error) {
    const double bytes = rows * (double)job->model.shape.hidden * FC_HALF_BYTES;
    if (!is_scattered) {
        return fc_traffic_price(job, path, FC_OP_ALLREDUCE, bytes, 1, &transfers->reduce, error);
    }
    FC_TRY(fc_traffic_price(job, path, FC_OP_ALLGATHER, bytes, 1, &transfers->gather, error));
    transfers->reduce = transfers->gather; /* a ReduceScatter is an AllGather run backwards */
    return FC_OK;
}

/* A ring passes keys and values on cp - 1 times in each pass, and their gradients too in the
 * backward one. An all-to-all swaps queries, keys, values and outputs in each pass. */
static fc_status price_context(layer_basis *basis, const fc_group_path *path, const fc_slice *slice,
                               fc_error *error) {
    const fc_job *job = basis->job;
    const double key_value_bytes =
        slice->tokens * (slice->key_width + slice->value_width) * FC_HALF_BYTES;
    if (job->training->context_exchange == FC_CONTEXT_RING) {
        const double hops = (double)(basis->layout->cp - 1) * (basis->forwards + 2);
        return fc_traffic_price(job, path, FC_OP_SENDRECV, key_value_bytes, hops, &basis->context,
                                error);
    }
    const double query_output_bytes =
        slice->tokens * (slice->query_width + slice->context_width) * FC_HALF_BYTES;
    return fc_traffic_price(job, path, FC_OP_ALLTOALL, (key_value_bytes + query_output_bytes) / 2,
                            2 * (basis->forwards + 1), &basis->context, error);
}

/* Each pass dispatches and combines once. */
static fc_status price_exchange(const layer_basis *basis, const fc_group_path *path,
                                const fc_slice *slice, fc_traffic *sum, fc_error *error) {
    const fc_job *job = basis->job;
    const fc_model_spec *shape = &job->model.shape;
    const double hidden = (double)shape->hidden;
    const fc_moe_exchange dispatch = {.op = FC_OP_DISPATCH,
                                      .algorithm = FC_ALGORITHM_AUTO,
                                      .tokens = slice->routed_tokens,
                                      .token_bytes = hidden * job->activation_bytes,
                                      .experts = shape->experts,
                                      .top_k = shape->top_k,
                                      .max_nodes_per_token = shape->max_nodes_per_token,
                                      .imbalance = slice->imbalance};
    fc_collective_time times[2];
    FC_TRY(fc_moe_round_trip(path, &dispatch, hidden * FC_HALF_BYTES, times, error));
    for (size_t i = 0; i < FC_COUNT_OF(times); i++) {
        const fc_traffic traffic = fc_traffic_of(job, &times[i]);
        fc_traffic_add(sum, &traffic, basis->forwards + 1);
    }
    if (job->training->alltoall_offload) {
        sum->sms = 0;
    }
    return FC_OK;
}

static inline void add_exposed(const fc_job *job, const fc_traffic *traffic, double compute_s,
                               double hideable, fc_step_part part, fc_layer_cost *cost) {
    const fc_overlap overlap = fc_traffic_overlap(job, traffic, compute_s, hideable);
    cost->part_s[part] += overlap.exposed_s;
    cost->hidden_network_s += fc_network_taken_s(traffic, overlap);
}

/* A product waits for the gather before it and the reduction after it, unless the stack cuts both
 * into pieces. In the backward pass, the reduction of the input gradient and a second gather of the
 * input have a whole product to run beside (Korthikanti et al., arXiv 2205.05198, 4.2.2). */
static void add_tensor_traffic(const layer_basis *basis, double blocks, const fc_passes *products,
                               fc_layer_cost *cost) {
    const fc_job *job = basis->job;
    fc_traffic waited_for = {0};
    fc_traffic_add(&waited_for, &basis->tensor.gather, blocks * (basis->forwards + 1));
    fc_traffic_add(&waited_for, &basis->tensor.reduce, blocks * basis->forwards);
    fc_traffic beside = {0};
    fc_traffic_add(&beside, &basis->tensor.gather, blocks);
    fc_traffic_add(&beside, &basis->tensor.reduce, blocks);
    const double beside_s = products->weight_gradient_s;
    const double rest_s = basis->forwards * products->forward_s + products->backward_s - beside_s;
    add_exposed(job, &waited_for, rest_s, job->hideable.tensor, FC_PART_TENSOR, cost);
    add_exposed(job, &beside, beside_s, job->hideable.tensor_backward, FC_PART_TENSOR, cost);
    fc_traffic_add(&cost->tensor, &waited_for, 1);
    fc_traffic_add(&cost->tensor, &beside, 1);
}

static inline void add_compute(const fc_passes *passes, fc_recompute recompute,
                               fc_layer_cost *cost) {
    cost->part_s[FC_PART_COMPUTE] = passes->forward_s + passes->backward_s;
    cost->part_s[FC_PART_RECOMPUTE] = recompute == FC_RECOMPUTE_FULL        ? passes->forward_s
                                      : recompute == FC_RECOMPUTE_SELECTIVE ? passes->selective_s
                                                                            : 0;
    cost->forward_s = passes->forward_s;
    cost->weight_gradient_s = passes->weight_gradient_s;
}

/* The host launches kernels while the GPU runs earlier ones, so the slower of the two sets the
 * pace. Bursts of small kernels round the corner: total = (gpu^4 + host^4)^(1/4). */
static inline void add_launches(double host_s, fc_layer_cost *cost) {
    double gpu_s = 0;
    for (size_t part = 0; part < FC_LAYER_PARTS; part++) {
        gpu_s += cost->part_s[part];
    }
    const double gpu_squared = gpu_s * gpu_s;
    const double host_squared = host_s * host_s;
    cost->total_s =
        fc_max(sqrt(sqrt(gpu_squared * gpu_squared + host_squared * host_squared)), gpu_s);
    cost->part_s[FC_PART_LAUNCH] = cost->total_s - gpu_s;
}

/* Attention, then `mlp`; `blocks` of the two are split over the tensor-parallel ranks. */
static inline void add_layer(const layer_basis *basis, const fc_passes *mlp, double blocks,
                             fc_layer_cost *cost) {
    const fc_job *job = basis->job;
    fc_passes passes = basis->projections;
    fc_passes_add(&passes, mlp);
    if (basis->layout->tp > 1) {
        add_tensor_traffic(basis, blocks, &passes, cost);
    }
    if (basis->layout->cp > 1) {
        cost->context = basis->context;
        add_exposed(job, &basis->context,
                    basis->forwards * basis->attention.forward_s + basis->attention.backward_s,
                    job->hideable.context, FC_PART_CONTEXT, cost);
    }
    fc_passes_add(&passes, &basis->attention);
    add_compute(&passes, basis->layout->recompute, cost);
}

/* A forward pass launches a third of a layer's kernels. */
static double launch_s(const layer_basis *basis, double layer_launch_s) {
    return layer_launch_s * basis->job->age_factor * (basis->forwards + 2) / 3;
}

static fc_status cost_expert_layer(const layer_basis *basis, const fc_layer_paths *paths,
                                   const fc_slice *slice, fc_layer_cost *cost, fc_error *error) {
    const fc_job *job = basis->job;
    const fc_layout *layout = basis->layout;
    const fc_passes experts = fc_expert_passes(job, slice);
    add_layer(basis, &experts, job->model.shape.shared_experts > 0 ? 2 : 1, cost);
    if (layout->etp > 1) {
        block_transfers block = {0};
        FC_TRY(price_block(job, &paths->expert_tensor, true, slice->expert_rows, &block, error));
        fc_traffic_add(&block.gather, &block.reduce, 1);
        fc_traffic_add(&cost->tensor, &block.gather, basis->forwards + 1);
        cost->part_s[FC_PART_TENSOR] += (basis->forwards + 1) * block.gather.time_s;
    }
    if (layout->ep > 1) {
        FC_TRY(price_exchange(basis, &paths->expert, slice, &cost->expert, error));
        const double compute_s =
            cost->part_s[FC_PART_COMPUTE] + (basis->forwards - 1) * cost->forward_s;
        add_exposed(job, &cost->expert, compute_s, basis->expert_hideable, FC_PART_EXPERT, cost);
    }
    const fc_kernel_spec *kernels = job->kernels;
    const double host_s = kernels->layer_launch_s + kernels->routing_launch_s +
                          slice->local_experts * kernels->expert_launch_s;
    add_launches(launch_s(basis, host_s), cost);
    return FC_OK;
}

/* The embedding and the output layer are one block between them, and are never recomputed. */
static void cost_ends(layer_basis *basis, const fc_slice *slice, fc_layer_cost *cost) {
    const fc_passes output = fc_output_passes(basis->job, slice);
    basis->forwards = 1;
    if (basis->layout->tp > 1) {
        add_tensor_traffic(basis, 1, &output, cost);
    }
    add_compute(&output, FC_RECOMPUTE_NONE, cost);
    cost->total_s = cost->part_s[FC_PART_COMPUTE] + cost->part_s[FC_PART_TENSOR];
}

/* Member by member: GCC clears a struct this large with a string instruction that is slow to start.
 */
static void clear_cost(fc_layer_cost *cost) {
    memset(cost->part_s, 0, sizeof cost->part_s);
    cost->total_s = cost->forward_s = cost->weight_gradient_s = cost->hidden_network_s = 0;
    cost->tensor = cost->context = cost->expert = (fc_traffic){0};
}

fc_status fc_layer_costs_evaluate(const fc_job *job, const fc_split *split,
                                  const fc_layer_paths *paths, const fc_slice *slice,
                                  fc_layer_costs *costs, fc_error *error) {
    const fc_layout *layout = &split->layout;
    layer_basis basis;
    basis.job = job;
    basis.layout = layout;
    basis.forwards = layout->recompute == FC_RECOMPUTE_FULL ? 2 : 1;
    basis.expert_hideable = split->pairs_passes ? job->hideable.expert : 0;
    basis.projections = fc_projection_passes(job, slice);
    basis.attention = fc_attention_passes(job, slice);
    basis.tensor = (block_transfers){0};
    basis.context = (fc_traffic){0};
    if (layout->tp > 1) {
        FC_TRY(price_block(job, &paths->tensor, job->training->sequence_parallel, slice->tokens,
                           &basis.tensor, error));
    }
    if (layout->cp > 1) {
        FC_TRY(price_context(&basis, &paths->context, slice, error));
    }
    clear_cost(&costs->dense);
    clear_cost(&costs->expert);
    clear_cost(&costs->ends);
    if (job->whole.dense_layers > 0) {
        const fc_passes mlp = fc_mlp_passes(job, slice);
        add_layer(&basis, &mlp, 2, &costs->dense);
        add_launches(launch_s(&basis, job->kernels->layer_launch_s), &costs->dense);
    }
    if (job->whole.expert_layers > 0) {
        FC_TRY(cost_expert_layer(&basis, paths, slice, &costs->expert, error));
    }
    cost_ends(&basis, slice, &costs->ends);
    return FC_OK;
}
