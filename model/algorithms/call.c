#include "model/algorithms/call.h"

#include <math.h>

#include "core/unit.h"

/* A barrier is an AllReduce of one word. */
static const double barrier_bytes = 8;

/* A staged byte is written to host memory and read back: once inside a node, and by both the
 * sender's host and the receiver's across the network. */
static const double host_crossings_in_node = 2;
static const double host_crossings_between_nodes = 4;
static const double host_copies_per_hop = 2;

static inline void prepare_leg(const fc_fabric_path *fabric, fc_limit limit, fc_leg *leg) {
    const fc_transport_spec *transport = fabric->transport;
    const bool is_crossed = fabric->members > 1;
    leg->path = fabric;
    leg->members = (double)fabric->members;
    leg->others = is_crossed ? 1 - 1 / leg->members : 0;
    leg->hop_s = fabric->neighbour_latency_s + transport->hop_overhead_s;
    leg->far_hop_s = fabric->latency_s + transport->hop_overhead_s;
    leg->s_per_byte = is_crossed ? 1 / (fabric->neighbour_bytes_per_s * transport->efficiency) : 0;
    leg->host_s_per_byte = 0;
    leg->limit = limit;
}

/* The GPUs of a node share its memory's bandwidth, and those of a NIC share the software behind it.
 */
static void stage_through_host(const fc_group_path *path, double crossings, fc_leg *leg) {
    const double copies_s = host_copies_per_hop * path->library->host_copy_s;
    const double stack_bits_per_s = leg->path->transport->stack_bits_per_s * path->nics_per_gpu;
    leg->hop_s += copies_s;
    leg->far_hop_s += copies_s;
    leg->host_s_per_byte =
        fc_max(crossings * (double)path->gpus_per_node / path->library->host_bytes_per_s,
               stack_bits_per_s > 0 ? FC_BITS_PER_BYTE / stack_bits_per_s : 0);
    if (leg->host_s_per_byte > leg->s_per_byte) {
        leg->s_per_byte = leg->host_s_per_byte;
        leg->limit = FC_LIMIT_HOST;
    }
}

/* Ranks are spread over the domains as evenly as they go, and the emptiest has fewest NICs.
 * Where the library drives only a share u of a domain's NICs, the others leave the uplinks free, so
 * a stretch s becomes max(1, u s). */
static void choose_rails(fc_call *call) {
    const double stretch = call->path->network.neighbour_stretch;
    call->even_bytes = call->size_bytes / floor((double)call->path->ranks / call->network.members);
    call->rail_bytes = fc_max(call->even_bytes, call->size_bytes / call->library->max_rails);
    if (stretch > 1 && call->rail_bytes > call->even_bytes) {
        call->rails.s_per_byte *= fc_max(1 / stretch, call->even_bytes / call->rail_bytes);
    }
}

void fc_call_prepare(const fc_group_path *path, fc_op op, double size_bytes, fc_call *call) {
    const double bytes = op == FC_OP_BARRIER ? barrier_bytes : size_bytes;
    call->path = path;
    call->library = path->library;
    call->op = op;
    call->size_bytes = bytes;
    call->part_bytes = bytes / (double)path->ranks;
    call->even_bytes = call->rail_bytes = bytes;
    call->passes = op == FC_OP_ALLREDUCE || op == FC_OP_BARRIER ? 2 : 1;
    call->takes_turns = fc_path_takes_turns(path);
    call->switching_s = call->takes_turns ? 2 * path->outage_s : 0;
    prepare_leg(&path->scale_up, FC_LIMIT_SCALE_UP, &call->scale_up);
    prepare_leg(&path->network, FC_LIMIT_NETWORK, &call->network);
    if (path->scale_up.members > 1 && !path->scale_up.transport->is_peer_to_peer) {
        stage_through_host(path, host_crossings_in_node, &call->scale_up);
    }
    call->rails = call->network;
    if (path->network.members > 1) {
        choose_rails(call);
        if (path->library->buffers == FC_BUFFERS_HOST ||
            !path->network.transport->is_peer_to_peer) {
            stage_through_host(path, host_crossings_between_nodes, &call->network);
            stage_through_host(path, host_crossings_between_nodes, &call->rails);
        }
    }
}

double fc_exchange_s_per_byte(const fc_leg *leg, double bytes_per_s) {
    if (leg->members <= 1) {
        return 0;
    }
    const fc_transport_spec *transport = leg->path->transport;
    const double s_per_byte =
        1 / (bytes_per_s * transport->efficiency * transport->exchange_efficiency);
    return fc_max(s_per_byte, leg->host_s_per_byte);
}

/* One peer in g, the ranks of a node, is on the sender's own rail. */
double fc_cross_rail_s_per_byte(const fc_call *call) {
    const fc_fabric_path *network = &call->path->network;
    const double same_rail = fc_exchange_s_per_byte(&call->network, network->exchange_bytes_per_s);
    if (call->path->ranks_per_node == 1) {
        return same_rail;
    }
    const double other_rail =
        fc_exchange_s_per_byte(&call->network, network->cross_rail_bytes_per_s);
    return other_rail + (same_rail - other_rail) / (double)call->path->ranks_per_node;
}
