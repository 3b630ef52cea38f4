#include "model/collective.h"

const char *const fc_op_names[] = {
    "allreduce", "allgather", "reducescatter", "alltoall", "broadcast", "reduce",
    "barrier",   "sendrecv",  "dispatch",      "combine",  NULL};
const char *const fc_algorithm_names[] = {
    "auto",      "ring",      "tree",      "halving-doubling", "hierarchical", "direct",   "nvls",
    "nvls-tree", "sharp-llt", "sharp-sat", "nvls-sharp",       "sharp",        "per-rank", NULL};
const char *const fc_dtype_names[] = {"auto", "fp4", "fp8", "bf16", "fp16", "fp32", NULL};

double fc_busbw_factor(fc_op op, int64_t ranks) {
    const double others = (double)(ranks - 1) / (double)ranks;
    if (op == FC_OP_ALLREDUCE) {
        return 2 * others;
    }
    return op == FC_OP_ALLGATHER || op == FC_OP_REDUCESCATTER || op == FC_OP_ALLTOALL ? others : 1;
}

static double busy_s(const fc_fabric_path *fabric, double bytes) {
    return fabric->members > 1
               ? bytes / (fabric->neighbour_bytes_per_s * fabric->transport->efficiency)
               : 0;
}

fc_status fc_collective_evaluate(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error) {
    (void)algorithm;
    (void)error;
    *time = (fc_collective_time){.algorithm = FC_ALGORITHM_RING};
    if (path->ranks <= 1) {
        return FC_OK;
    }
    const double bytes = size_bytes * fc_busbw_factor(op, path->ranks);
    const bool pairwise = op == FC_OP_ALLTOALL || op == FC_OP_SENDRECV;
    time->scale_up_busy_s = busy_s(&path->scale_up, bytes);
    time->network_busy_s =
        busy_s(&path->network, pairwise ? bytes : bytes / (double)path->scale_up.members);
    time->latency_s =
        path->library->launch_s + (pairwise ? 1 : (double)(path->ranks - 1)) *
                                      fc_max(path->scale_up.latency_s, path->network.latency_s);
    time->time_s = time->latency_s + fc_max(time->scale_up_busy_s, time->network_busy_s);
    time->sms = 16;
    return FC_OK;
}
