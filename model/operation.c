/* What is true of an operation whatever its algorithm. */
#include "model/algorithms/call.h"

const char *const fc_op_names[] = {
    "allreduce", "allgather", "reducescatter", "alltoall", "broadcast", "reduce",
    "barrier",   "sendrecv",  "dispatch",      "combine",  NULL};
const char *const fc_algorithm_names[] = {
    "auto",         "ring",      "tree",      "halving-doubling",
    "hierarchical", "direct",    "multicast", "nvls",
    "nvls-tree",    "sharp-llt", "sharp-sat", "nvls-sharp",
    "sharp",        "per-rank",  "symmetric", NULL};
const char *const fc_dtype_names[] = {"auto", "fp4", "fp8", "bf16", "fp16", "fp32", NULL};
const char *const fc_protocol_names[] = {"auto", "ll", "ll128", "simple", NULL};
const char *const fc_limit_names[] = {"latency",     "scale-up",  "network", "channels", "switch",
                                      "host-memory", "host-link", "sites",   NULL};

double fc_busbw_factor(fc_op op, int64_t ranks) {
    const double others = (double)(ranks - 1) / (double)ranks;
    if (op == FC_OP_ALLREDUCE) {
        return 2 * others;
    }
    return fc_op_gathers(op) || op == FC_OP_ALLTOALL ? others : 1;
}

static double wire_s(const fc_fabric_path *fabric, double bytes) {
    return fabric->members > 1 ? fabric->neighbour_latency_s + bytes / fabric->injection_bytes_per_s
                               : 0;
}

static double long_link_s(const fc_site_path *sites, double bytes) {
    if (sites->members == 1) {
        return 0;
    }
    return sites->latency_s + bytes / fc_max(sites->ring_bytes_per_s, sites->send_bytes_per_s);
}

double fc_collective_floor_s(const fc_group_path *path, const fc_collective_time *time) {
    const double inside_s = fc_max(wire_s(&path->scale_up, time->scale_up_bytes),
                                   wire_s(&path->network, time->network_bytes));
    return fc_min(time->time_s, fc_max(inside_s, long_link_s(&path->sites, time->site_bytes)));
}
