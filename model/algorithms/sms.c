/* Megatron Core's typical counts for AllGather / ReduceScatter
 * (core/distributed/distributed_data_parallel_config.py):
 *
 *     the group spans          by the GPUs   by the switches
 *     NVLink, registered                     4 / 5
 *     NVLink and the network   16 / 16       6 / 6
 *     the network alone        1 / 4         1 / 1
 *
 * collective.sms and collective.offload_sms are the middle row, and the others scale with them. An
 * operation that adds counts as a ReduceScatter, and one that only copies as an AllGather. */
#include "model/algorithms/sms.h"

#include "model/algorithms/call.h"

typedef struct {
    double copying, adding;
} shares;

static const shares domain_offloaded = {4.0 / 6, 5.0 / 6};
static const shares rail_plain = {1.0 / 16, 4.0 / 16};
static const shares rail_offloaded = {1.0 / 6, 1.0 / 6};

static double share_for(shares row, fc_op op) {
    return op == FC_OP_ALLGATHER || op == FC_OP_BROADCAST ? row.copying : row.adding;
}

double fc_sms_held(const fc_group_path *path, fc_op op, bool can_offload) {
    const fc_library_spec *library = path->library;
    if (fc_runs_on_copy_engines(library, op)) {
        return 0;
    }
    const double usual = can_offload ? library->offload_sms : library->sms;
    if (op == FC_OP_ALLTOALL || op == FC_OP_SENDRECV) {
        return usual;
    }
    if (path->scale_up.members == 1) {
        return usual * share_for(can_offload ? rail_offloaded : rail_plain, op);
    }
    if (path->network.members > 1 || !can_offload) {
        return usual;
    }
    if (fc_library_is_registered(library)) {
        return usual * share_for(domain_offloaded, op);
    }
    /* Through the library's own buffers a gather is all copying, which switches do not spare. */
    return fc_op_gathers(op) ? library->sms : usual;
}
