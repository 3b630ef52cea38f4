#include "workloads/training/step/traffic.h"

/* Only an AllReduce gives up SMs, and it does so wherever its outermost switches reduce. Going by
 * the algorithm that won instead would let a faster link slow the step where the winner changes. */
static double sms_held(const fc_group_path *path, fc_op op) {
    const fc_fabric_path *outer = path->network.members > 1 ? &path->network : &path->scale_up;
    const bool is_offloaded = op == FC_OP_ALLREDUCE && outer->switch_levels > 0 &&
                              fc_reduction_is_enabled(outer->reduction);
    return is_offloaded ? path->library->offload_sms : path->library->sms;
}

/* The published runs show no gain from SHARP for ReduceScatter or AllGather, so none is counted. */
fc_status fc_traffic_price(const fc_job *job, const fc_group_path *path, fc_op op,
                           double size_bytes, double times, fc_traffic *sum, fc_error *error) {
    static const fc_reduction_spec no_reduction = {.use = FC_REDUCTION_OFF};
    fc_group_path plain;
    if ((op == FC_OP_ALLGATHER || op == FC_OP_REDUCESCATTER) &&
        fc_reduction_is_enabled(path->network.reduction)) {
        plain = *path;
        plain.network.reduction = &no_reduction;
        path = &plain;
    }
    fc_collective_time time;
    FC_TRY(fc_collective_evaluate(path, op, FC_ALGORITHM_AUTO, size_bytes, &time, error));
    time.sms = sms_held(path, op);
    const fc_traffic traffic = fc_traffic_of(job, &time);
    fc_traffic_add(sum, &traffic, times);
    return FC_OK;
}
