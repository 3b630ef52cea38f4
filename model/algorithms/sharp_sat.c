/* SHARP's streaming aggregation tree (Graham et al., ISC 2020): switches add chunks as they flow,
 * so each NIC sends its share of S once and receives it once. Ranks of a domain scatter and gather
 * the shares directly. */
#include <math.h>

#include "model/algorithms/algorithm.h"

/* The longest streamed message (NVIDIA's SHARP Collective Library manual, 2.6.1). */
static const double message_bytes = 1073741792;

/* Each message locks the tree, and its first chunk is stored at each level on the way up. In a
 * gather every NIC still takes in its whole share, and there is no slowest child to wait for. */
void fc_sharp_stream_plan(const fc_call *call, fc_schedule *schedule) {
    const fc_leg *network = call->rails;
    const fc_fabric_path *fabric = network->path;
    const fc_reduction_spec *engine = fabric->reduction;
    const bool gathers = fc_op_gathers(call->op);
    const double efficiency =
        gathers ? call->library->sharp_gather_efficiency : call->library->sharp_efficiency;
    const double bytes = call->rail_bytes;

    /* The way up to the group's root switch and back is the way between its farthest members. */
    const double round_trip_s = fabric->latency_s + (double)fabric->switch_levels * engine->level_s;
    const double messages = 1 + floor(bytes / message_bytes);
    const double chunk_s = fc_min(engine->chunk_bytes, bytes) * network->s_per_byte;
    schedule->start_s += messages * engine->stream_start_s +
                         (double)fabric->switch_levels * (engine->level_s + chunk_s);
    fc_load_far(&schedule->network, network, 1, bytes);
    schedule->network.transfer_s *=
        fc_reduction_stretch(engine, gathers ? 1 : fabric->members) / efficiency;
    fc_load_hold(&schedule->network, fc_reduction_credit_s(engine, bytes, round_trip_s),
                 FC_LIMIT_SWITCH);
}

static void plan(const fc_call *call, fc_schedule *stream) {
    fc_direct_domain_load(call, &stream->scale_up);
    stream->scale_up.transfer_s /= call->library->sharp_efficiency;
    fc_sharp_stream_plan(call, stream);
}

const fc_algorithm_descriptor fc_sharp_sat_algorithm = {
    .algorithm = FC_ALGORITHM_SHARP_SAT,
    .needs = FC_NEEDS_STREAM,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER,
    .offered_if = FC_HAS_COLLNET_RANKS,
    .gathers_if = FC_HAS_OWN_NICS | FC_HAS_SWITCHED_DOMAIN,
    .style = FC_STYLE_OFFLOADED,
    .formula = "one trip through the switch tree; S / m on each rail, streamed in chunks",
    .plan = plan};
