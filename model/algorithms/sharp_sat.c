/* SHARP's streaming aggregation tree: switches add chunks as they flow, so each NIC sends its share
 * of S once and receives it once. Ranks of a domain scatter and gather the shares directly. */
#include "model/algorithms/algorithm.h"

/* The longest streamed message (NVIDIA's SHARP Collective Library manual, 2.6.1). */
static const double message_bytes = 1073741792;

/* Each message locks the tree, and its first chunk is stored at each level on the way up. In a
 * gather every NIC still takes in its whole share, and there is no slowest child to wait for. */
fc_load fc_sharp_stream_load(const fc_call *call, double *start_s) {
    const fc_leg *network = &call->network;
    const fc_reduction_spec *engine = network->path->reduction;
    const bool gathers = fc_op_gathers(call->op);
    const double efficiency =
        gathers ? call->library->sharp_gather_efficiency : call->library->sharp_efficiency;
    const double round_trip_s = fc_sharp_round_trip_s(call);
    const double messages = 1 + (double)(int64_t)(call->rail_bytes / message_bytes);
    const double chunk_s = fc_min(engine->chunk_bytes, call->rail_bytes) * network->s_per_byte;
    *start_s = messages * engine->stream_start_s + round_trip_s - network->path->latency_s +
               (double)network->path->switch_levels * chunk_s;

    fc_load load = fc_far_load_on(network, 1, call->rail_bytes);
    const double stream_s =
        fc_reduction_stream_s(engine, load.bytes, network->s_per_byte / efficiency,
                              gathers ? 1 : network->path->members, round_trip_s);
    fc_load_hold(&load, stream_s,
                 network->limit == FC_LIMIT_HOST ? FC_LIMIT_HOST : FC_LIMIT_SWITCH);
    return load;
}

static fc_schedule schedule(const fc_call *call) {
    fc_schedule stream = {.scale_up = fc_direct_domain_load(call), .is_offloaded = true};
    stream.scale_up.transfer_s /= call->library->sharp_efficiency;
    stream.network = fc_sharp_stream_load(call, &stream.start_s);
    return stream;
}

const fc_algorithm_descriptor fc_sharp_sat_algorithm = {
    .algorithm = FC_ALGORITHM_SHARP_SAT,
    .ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_ROOTED,
    .needs = FC_NEEDS_STREAM,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER,
    .formula = "one trip through the switch tree; S / m on each rail, streamed in chunks",
    .schedule = schedule};
