#include "workloads/training/step/layer.h"

#include "workloads/training/step/exchanges.h"

/* What the layers of one micro-batch have in common. */
typedef struct {
    const fc_job *job;
    const fc_layout *layout;
    double forwards; /* 2 under full recomputation, else 1 */
    bool pairs_passes;
    fc_passes projections, attention;
    fc_block_transfers tensor;
    fc_traffic context_beside, context_waited_for;
} layer_basis;

void fc_layer_paths_place(const fc_job *job, const fc_layout *layout, fc_layer_paths *paths) {
    const int64_t gpus = job->allocation.gpus;
    const fc_allocation used =
        fc_allocation_spaced(job->system, &job->allocation, gpus,
                             fc_idle_gpus(job->system->scale_up_domain, gpus, layout));
    const fc_rank_grid grid = fc_layout_grid(layout);
    const fc_group groups[] = {
        fc_rank_group(grid, FC_RANKS_TENSOR), fc_rank_group(grid, FC_RANKS_CONTEXT),
        fc_rank_group(grid, FC_RANKS_EXPERT), fc_rank_group(grid, FC_RANKS_EXPERT_TENSOR)};
    fc_group_path *const targets[] = {&paths->tensor, &paths->context, &paths->expert,
                                      &paths->expert_tensor};
    for (size_t i = 0; i < FC_COUNT_OF(groups); i++) {
        if (groups[i].ranks > 1) {
            fc_system_place(job->system, &used, groups[i], targets[i]);
        }
    }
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

/* Recomputation stops once it has rebuilt the last tensor that the backward pass reads. */
static inline void add_compute(const fc_job *job, const fc_passes *passes, fc_recompute recompute,
                               fc_layer_cost *cost) {
    cost->part_s[FC_PART_COMPUTE] = passes->forward_s + passes->backward_s;
    const double full_s =
        fc_max(job->kernels->recompute_share * passes->forward_s, passes->selective_s);
    cost->part_s[FC_PART_RECOMPUTE] = recompute == FC_RECOMPUTE_FULL        ? full_s
                                      : recompute == FC_RECOMPUTE_SELECTIVE ? passes->selective_s
                                                                            : 0;
    cost->forward_s = passes->forward_s;
    cost->weight_gradient_s = passes->weight_gradient_s;
}

/* The host launches kernels while the GPU runs earlier ones, so the slower of the two sets the
 * pace. Bursts of small kernels round the corner, by an empirical term that fades as the two part.
 * The host stands still during `blocking_s` of the GPU's time:
 *   total = blocking + longer + exposure x shorter^2 / longer */
static inline void wait_for_host(const fc_job *job, double host_s, fc_layer_cost *cost) {
    double gpu_s = 0;
    cost->part_s[FC_PART_LAUNCH] = 0;
    for (size_t part = 0; part < FC_LAYER_PARTS; part++) {
        gpu_s += cost->part_s[part];
    }
    const double longer_s = fc_max(gpu_s - cost->blocking_s, host_s);
    const double shorter_s = fc_min(gpu_s - cost->blocking_s, host_s);
    cost->host_s = host_s;
    cost->part_s[FC_PART_LAUNCH] =
        host_s - shorter_s + job->kernels->launch_exposure * shorter_s * shorter_s / longer_s;
    cost->total_s = gpu_s + cost->part_s[FC_PART_LAUNCH];
}

/* A forward pass launches a third of a layer's kernels. */
static inline double launches_s(double host_s, fc_recompute recompute) {
    return recompute == FC_RECOMPUTE_FULL ? host_s * 4 / 3 : host_s;
}

static inline void add_launches(const layer_basis *basis, double host_s, double blocking_s,
                                fc_layer_cost *cost) {
    cost->blocking_s = blocking_s;
    wait_for_host(basis->job, launches_s(host_s, basis->layout->recompute), cost);
}

/* Published recipes that interleave such layers on 8-GPU nodes all take about as long for one,
 * whatever its arithmetic. */
const fc_layer_costs *fc_layer_costs_scheduled(const fc_job *job, const fc_layout *layout,
                                               const fc_layer_costs *costs, fc_layer_costs *room) {
    const double least_s = launches_s(job->host.interleaved_s, layout->recompute);
    if (layout->vpp == 1 || layout->ep == 1 || costs->expert.host_s >= least_s) {
        return costs;
    }
    *room = *costs;
    wait_for_host(job, least_s, &room->expert);
    return room;
}

/* Of the cp blocks of keys that a rank attends to, one is its own, one comes straight from its
 * neighbour, and cp - 2 are relayed. */
static void add_context_traffic(const layer_basis *basis, fc_layer_cost *cost) {
    const fc_job *job = basis->job;
    const double attention_s =
        basis->forwards * basis->attention.forward_s + basis->attention.backward_s;
    cost->context = basis->context_waited_for;
    if (job->training->context_exchange == FC_CONTEXT_RING) {
        const double relayed_share = 1 - 2 / (double)basis->layout->cp;
        cost->context.time_s += job->kernels->context_relay_stall * relayed_share * attention_s;
    }
    cost->part_s[FC_PART_CONTEXT] = cost->context.time_s;
    add_exposed(job, &basis->context_beside, attention_s, job->hideable.context, FC_PART_CONTEXT,
                cost);
    fc_traffic_add(&cost->context, &basis->context_beside, 1);
}

/* The mixer, then `mlp`, of which `mlp_blocks` are split over the tensor-parallel ranks. Returns
 * the host's time for the products of both. */
static inline double add_layer(const layer_basis *basis, const fc_passes *mlp, double mlp_blocks,
                               fc_layer_cost *cost) {
    const fc_job *job = basis->job;
    fc_passes passes = basis->projections;
    fc_passes_add(&passes, mlp);
    if (basis->layout->tp > 1) {
        add_tensor_traffic(basis, job->model.mixer_share + mlp_blocks, &passes, cost);
    }
    if (basis->layout->cp > 1) {
        add_context_traffic(basis, cost);
    }
    fc_passes_add(&passes, &basis->attention);
    add_compute(job, &passes, basis->layout->recompute, cost);
    cost->part_s[FC_PART_RECOMPUTE] += job->saver_layer_s;
    return passes.products * job->host.product_s;
}

/* A stock recipe's host waits for each exchange, to learn how many tokens its experts got. */
static fc_status add_dispatch(const layer_basis *basis, const fc_group_path *path,
                              const fc_slice *slice, fc_dispatcher dispatcher, double host_s,
                              fc_layer_cost *cost, fc_error *error) {
    const fc_job *job = basis->job;
    FC_TRY(fc_price_dispatch(job, path, slice, dispatcher, basis->forwards, &cost->expert, error));
    const double hideable =
        path->network.members > 1 ? job->hideable.network_expert : job->hideable.expert;
    add_exposed(job, &cost->expert, cost->part_s[FC_PART_COMPUTE],
                basis->pairs_passes ? hideable : 0, FC_PART_EXPERT, cost);
    cost->dispatcher = dispatcher;
    add_launches(basis, host_s + (dispatcher == FC_DISPATCHER_DEEPEP ? job->host.deepep_s : 0),
                 job->training->tuning == FC_TUNING_STOCK ? cost->part_s[FC_PART_EXPERT] : 0, cost);
    return FC_OK;
}

static fc_status add_faster_dispatch(const layer_basis *basis, const fc_group_path *path,
                                     const fc_slice *slice, double host_s, fc_layer_cost *cost,
                                     fc_error *error) {
    fc_layer_cost plain = *cost;
    FC_TRY(add_dispatch(basis, path, slice, FC_DISPATCHER_DEEPEP, host_s, cost, error));
    if (basis->job->host.deepep_s == 0 &&
        fc_alltoall_floor_s(basis->job, path, slice, basis->forwards) >= cost->expert.time_s) {
        return FC_OK;
    }
    if (add_dispatch(basis, path, slice, FC_DISPATCHER_ALLTOALL, host_s, &plain, NULL) == FC_OK &&
        plain.total_s < cost->total_s) {
        *cost = plain;
    }
    return FC_OK;
}

static fc_status cost_expert_layer(const layer_basis *basis, const fc_layer_paths *paths,
                                   const fc_slice *slice, fc_layer_cost *cost, fc_error *error) {
    const fc_job *job = basis->job;
    const fc_layout *layout = basis->layout;
    const fc_passes experts = fc_expert_passes(job, slice);
    const double host_s =
        add_layer(basis, &experts, job->model.shape.shared_experts > 0 ? 1 : 0, cost) +
        job->host.routing_s + slice->local_experts * job->host.expert_s;
    if (layout->etp > 1) {
        fc_block_transfers block = {0};
        FC_TRY(fc_price_block(job, &paths->expert_tensor, true,
                              slice->expert_rows * job->model.exchange_width, &block, error));
        fc_traffic_add(&block.gather, &block.reduce, 1);
        fc_traffic_add(&cost->tensor, &block.gather, basis->forwards + 1);
        cost->part_s[FC_PART_TENSOR] += (basis->forwards + 1) * block.gather.time_s;
    }
    if (layout->ep == 1) {
        add_launches(basis, host_s, 0, cost);
        return FC_OK;
    }
    const fc_dispatcher dispatcher = job->training->dispatcher;
    return dispatcher == FC_DISPATCHER_AUTO
               ? add_faster_dispatch(basis, &paths->expert, slice, host_s, cost, error)
               : add_dispatch(basis, &paths->expert, slice, dispatcher, host_s, cost, error);
}

/* The embedding and the output layer are one block between them, and are never recomputed. */
static void cost_ends(layer_basis *basis, const fc_slice *slice, fc_layer_cost *cost) {
    const fc_passes output = fc_output_passes(basis->job, slice);
    basis->forwards = 1;
    if (basis->layout->tp > 1) {
        add_tensor_traffic(basis, 1, &output, cost);
    }
    add_compute(basis->job, &output, FC_RECOMPUTE_NONE, cost);
    cost->total_s = cost->part_s[FC_PART_COMPUTE] + cost->part_s[FC_PART_TENSOR];
}

/* Member by member: GCC clears a struct this large with a string instruction that is slow to start.
 */
static void clear_cost(fc_layer_cost *cost) {
    memset(cost->part_s, 0, sizeof cost->part_s);
    cost->total_s = cost->forward_s = cost->weight_gradient_s = cost->hidden_network_s = 0;
    cost->host_s = cost->blocking_s = 0;
    cost->dispatcher = FC_DISPATCHER_AUTO;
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
    basis.pairs_passes = split->pairs_passes;
    basis.projections = fc_projection_passes(job, slice);
    basis.attention = fc_attention_passes(job, slice, layout->cp);
    basis.tensor = (fc_block_transfers){0};
    basis.context_beside = basis.context_waited_for = (fc_traffic){0};
    if (layout->tp > 1) {
        FC_TRY(fc_price_block(job, &paths->tensor, job->training->sequence_parallel,
                              slice->tokens * (double)job->model.shape.hidden, &basis.tensor,
                              error));
    }
    if (layout->cp > 1) {
        FC_TRY(fc_price_context(job, &paths->context, slice, basis.forwards, &basis.context_beside,
                                &basis.context_waited_for, error));
    }
    clear_cost(&costs->dense);
    clear_cost(&costs->expert);
    clear_cost(&costs->ends);
    if (job->whole.dense_layers > 0) {
        const fc_passes mlp = fc_mlp_passes(job, slice);
        const double host_s = add_layer(&basis, &mlp, job->model.mlp_share, &costs->dense);
        add_launches(&basis, host_s, 0, &costs->dense);
    }
    if (job->whole.expert_layers > 0) {
        FC_TRY(cost_expert_layer(&basis, paths, slice, &costs->expert, error));
    }
    cost_ends(&basis, slice, &costs->ends);
    return FC_OK;
}
