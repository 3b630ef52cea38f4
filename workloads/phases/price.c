/* One phase, priced by the models that the other studies use. */
#include "workloads/phases/model_part.h"
#include "workloads/ranks.h"
#include "workloads/transformer/exchange.h"
#include "workloads/transformer/roofline.h"

static int64_t ways(int64_t degree) {
    return degree == FC_AUTO ? 1 : degree;
}

static fc_status layout_group(fc_phase_group name, const fc_layout *layout,
                              const fc_allocation *allocation, fc_group *group, fc_error *error) {
    const int64_t gpus = allocation->gpus;
    const int64_t tp = ways(layout->tp);
    const int64_t replica = tp * ways(layout->cp);
    const int64_t pp = ways(layout->pp);
    const int64_t stage = gpus / pp;
    if (gpus % pp != 0 || stage % replica != 0) {
        return FC_REFUSE(error, "training.tp x cp x pp = %lld x %lld x %lld must divide %s = %lld",
                         (long long)tp, (long long)ways(layout->cp), (long long)pp,
                         allocation->size_key, (long long)gpus);
    }
    static const fc_rank_axis axes[] = {[FC_GROUP_TP] = FC_RANKS_TENSOR,
                                        [FC_GROUP_CP] = FC_RANKS_CONTEXT,
                                        [FC_GROUP_DP] = FC_RANKS_DATA,
                                        [FC_GROUP_PP] = FC_RANKS_PIPELINE,
                                        [FC_GROUP_EP] = FC_RANKS_EXPERT};
    const fc_rank_grid grid = {tp, ways(layout->cp), stage / replica,
                               pp, ways(layout->ep), ways(layout->etp)};
    *group = fc_rank_group(grid, axes[name]);
    if ((name == FC_GROUP_TP && layout->tp == FC_AUTO) ||
        (name == FC_GROUP_PP && layout->pp == FC_AUTO) ||
        (name == FC_GROUP_EP && layout->ep == FC_AUTO)) {
        return FC_REFUSE(error, "the group %s needs a size; set training.%s",
                         fc_phase_group_names[name], fc_phase_group_names[name]);
    }
    return FC_OK;
}

static fc_status group_of(const fc_phase *phase, const fc_phase_context *context, fc_group *group,
                          fc_error *error) {
    const fc_system *system = context->system;
    const int64_t gpus = context->allocation->gpus;
    if (phase->group >= FC_GROUP_TP) {
        FC_TRY(layout_group(phase->group, context->layout, context->allocation, group, error));
    } else {
        const int64_t spread = fc_ceil_div(gpus, phase->stride);
        const fc_group groups[] = {
            [FC_GROUP_ALL] = {phase->ranks == FC_AUTO ? spread : phase->ranks, phase->stride},
            [FC_GROUP_NODE] = {fc_min_count(gpus, system->gpus_per_node), 1},
            [FC_GROUP_DOMAIN] = {fc_min_count(gpus, system->scale_up_domain), 1},
            [FC_GROUP_RAIL] = {context->allocation->domains, system->scale_up_domain}};
        *group = groups[phase->group];
    }
    const int64_t needed = fc_max_count(group->ranks - 1, phase->stride > 1) * group->stride + 1;
    if (needed > gpus) {
        return FC_REFUSE(error, "%lld ranks at a stride of %lld need %lld GPUs, but %s = %lld",
                         (long long)fc_max_count(group->ranks, 2), (long long)group->stride,
                         (long long)needed, context->allocation->size_key, (long long)gpus);
    }
    return FC_OK;
}

static fc_status tokens_of(const fc_phase *phase, const fc_phase_context *context, int64_t *tokens,
                           fc_error *error) {
    *tokens = phase->tokens != FC_AUTO ? phase->tokens : context->collective.tokens;
    if (*tokens == FC_AUTO) {
        return FC_REFUSE(error, "it has no \"tokens\"; give them, or set collective.tokens");
    }
    return FC_OK;
}

static fc_status price_model_part(const fc_phase *phase, const fc_phase_context *context,
                                  fc_phase_detail *detail, fc_error *error) {
    int64_t tokens = 0;
    fc_group group;
    FC_TRY(tokens_of(phase, context, &tokens, error));
    FC_TRY(group_of(phase, context, &group, error));
    detail->tokens = (double)tokens;
    return fc_model_part_s(phase, context, detail->tokens, group.ranks, &detail->once.compute_s,
                           error);
}

static fc_status price_compute(const fc_phase *phase, const fc_phase_context *context,
                               fc_phase_detail *detail, fc_error *error) {
    fc_phase_time *time = &detail->once;
    time->compute_s = 0;
    if (phase->part != FC_MODEL_NO_PART) {
        FC_TRY(price_model_part(phase, context, detail, error));
    }
    time->compute_s += phase->time_s;
    if (phase->flops > 0 || phase->memory_bytes > 0) {
        fc_roofline roofline;
        if (fc_roofline_prepare(&context->system->spec.gpu, &context->kernels->forward,
                                phase->precision, &roofline, NULL) != FC_OK) {
            return FC_REFUSE(error, "this GPU cannot compute in %s; use bf16 or fp16",
                             fc_precision_names[phase->precision]);
        }
        time->compute_s += fc_roofline_s(&roofline, phase->flops, phase->memory_bytes) +
                           (double)phase->kernels * context->kernels->forward.kernel_s;
    }
    return FC_OK;
}

static fc_status size_of(const fc_phase *phase, const fc_phase_context *context, double *size_bytes,
                         fc_error *error) {
    *size_bytes = phase->size_bytes != FC_AUTO ? phase->size_bytes : context->collective.size_bytes;
    if (*size_bytes == FC_AUTO) {
        return FC_REFUSE(error, "it has no \"size\"; give one, or set collective.size");
    }
    return FC_OK;
}

static fc_status time_exchange(const fc_phase *phase, const fc_phase_context *context,
                               const fc_group_path *path, fc_phase_detail *detail,
                               fc_collective_time *time, fc_error *error) {
    fc_collective_spec spec = context->collective;
    spec.op = (fc_op)phase->op;
    spec.algorithm = detail->algorithm;
    spec.dtype = phase->dtype != FC_DTYPE_AUTO ? phase->dtype : spec.dtype;
    spec.imbalance = phase->imbalance != FC_AUTO ? phase->imbalance : spec.imbalance;
    FC_TRY(tokens_of(phase, context, &spec.tokens, error));
    fc_moe_exchange exchange;
    FC_TRY(fc_moe_exchange_of(&spec, context->model, &exchange, error));
    detail->tokens = exchange.tokens;
    return fc_moe_evaluate(path, &exchange, time, error);
}

static fc_status price_collective(const fc_phase *phase, const fc_phase_context *context,
                                  const fc_group_path *path, fc_phase_detail *detail,
                                  fc_error *error) {
    const fc_op op = (fc_op)phase->op;
    fc_collective_time time;
    detail->algorithm =
        phase->algorithm != FC_ALGORITHM_AUTO ? phase->algorithm : context->collective.algorithm;
    if (fc_op_is_moe(op)) {
        FC_TRY(time_exchange(phase, context, path, detail, &time, error));
    } else {
        if (op != FC_OP_BARRIER) {
            FC_TRY(size_of(phase, context, &detail->size_bytes, error));
        }
        FC_TRY(
            fc_collective_evaluate(path, op, detail->algorithm, detail->size_bytes, &time, error));
    }
    detail->algorithm = time.algorithm;
    detail->once = (fc_phase_time){
        .transfer_s = time.time_s,
        .latency_s = time.latency_s,
        .scale_up_busy_s = time.scale_up_busy_s,
        .network_busy_s = time.network_busy_s,
        .scale_up_bytes = time.scale_up_bytes,
        .network_bytes = time.network_bytes,
        .sm_s = time.time_s * fc_min(1, time.sms / (double)context->system->spec.gpu.sms)};
    return FC_OK;
}

/* Peers on other rails are reached through the spine where rails meet, and otherwise by way of the
 * local GPU on their rail. */
static fc_access_path access_path(const fc_fabric *fabric, const fc_fabric_path *path,
                                  bool changes_rail) {
    const bool crosses = changes_rail && path->cross_rail_bytes_per_s > 0;
    return (fc_access_path){&fabric->link, path->latency_s,
                            crosses ? path->cross_rail_bytes_per_s : path->exchange_bytes_per_s,
                            fabric->ports_per_gpu};
}

/* Returns the time, and in `*busy_s` the part of it that the accesses occupy the wire. */
static double accesses_s(const fc_phase *phase, fc_access_path path, double size_bytes,
                         double count, double *busy_s) {
    if (count <= 0) {
        return 0;
    }
    const fc_access_kind kind = (fc_access_kind)(phase->op - FC_PHASE_LOAD);
    const fc_access access = fc_access_of(&path, kind, size_bytes, phase->outstanding);
    const double time_s = fc_access_time_s(access, count);
    *busy_s = fc_min(time_s, access.limit == FC_LIMIT_WIRE ? count / access.per_s
                                                           : count * size_bytes / path.bytes_per_s);
    return time_s;
}

/* Accesses go evenly to the group's other ranks. The two fabrics work at once, unless the phase
 * limits the requests in flight, which they then take in turn. */
static fc_status price_accesses(const fc_phase *phase, const fc_phase_context *context,
                                const fc_group_path *path, fc_phase_detail *detail,
                                fc_error *error) {
    FC_TRY(size_of(phase, context, &detail->size_bytes, error));
    if (path->ranks == 1) {
        return FC_OK;
    }
    const fc_system *system = context->system;
    fc_phase_time *time = &detail->once;
    const double near_share = (double)(path->scale_up.members - 1) / (double)(path->ranks - 1);
    const double near_s = accesses_s(phase, access_path(&system->scale_up, &path->scale_up, false),
                                     detail->size_bytes, (double)phase->accesses * near_share,
                                     &time->scale_up_busy_s);
    const double far_s = accesses_s(
        phase, access_path(&system->network, &path->network, path->scale_up.members > 1),
        detail->size_bytes, (double)phase->accesses * (1 - near_share), &time->network_busy_s);
    time->scale_up_bytes = (double)phase->accesses * near_share * detail->size_bytes;
    time->network_bytes = (double)phase->accesses * (1 - near_share) * detail->size_bytes;
    time->transfer_s = phase->outstanding == FC_AUTO ? fc_max(near_s, far_s) : near_s + far_s;
    time->latency_s = time->transfer_s - fc_max(time->scale_up_busy_s, time->network_busy_s);
    return FC_OK;
}

/* A fence waits for its farthest member, so it is priced on the outer fabric that it crosses. */
static double fence_s(const fc_phase *phase, const fc_system *system, const fc_group_path *path) {
    const bool is_far = path->network.members > 1;
    const fc_fabric *fabric = is_far ? &system->network : &system->scale_up;
    const fc_fabric_path *crossed = is_far ? &path->network : &path->scale_up;
    const fc_access_path way = access_path(fabric, crossed, is_far && path->scale_up.members > 1);
    return fc_fence_time_s(&way, phase->scope, path->ranks,
                           fabric->link.spec.memory.switch_fences && crossed->switch_levels > 0);
}

static fc_status price_transfer(const fc_phase *phase, const fc_phase_context *context,
                                fc_phase_detail *detail, fc_error *error) {
    fc_group_path path;
    FC_TRY(group_of(phase, context, &detail->group, error));
    fc_system_place(context->system, context->allocation, detail->group, &path);
    if (phase->op == FC_PHASE_FENCE) {
        detail->once.transfer_s = detail->once.latency_s = fence_s(phase, context->system, &path);
        return FC_OK;
    }
    return fc_phase_is_access(phase->op) ? price_accesses(phase, context, &path, detail, error)
                                         : price_collective(phase, context, &path, detail, error);
}

fc_status fc_phase_price(const fc_phase *phase, const fc_phase_context *context,
                         fc_phase_detail *detail, fc_error *error) {
    fc_phase_time *time = &detail->once;
    if (phase->op == FC_PHASE_COMPUTE) {
        FC_TRY(price_compute(phase, context, detail, error));
    } else if (phase->op == FC_PHASE_OPTICAL_SWITCH) {
        time->transfer_s = time->switching_s = fc_optical_outage_s(&context->system->spec.optical);
    } else {
        FC_TRY(price_transfer(phase, context, detail, error));
    }
    time->time_s = time->compute_s + time->transfer_s;
    return FC_OK;
}
