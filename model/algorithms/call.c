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
    leg->least_s_per_byte = 0;
    leg->limit = limit;
}

/* Something on the way allows no faster pace than this. */
static void hold(fc_leg *leg, double s_per_byte, fc_limit limit) {
    leg->least_s_per_byte = fc_max(leg->least_s_per_byte, s_per_byte);
    if (s_per_byte > leg->s_per_byte) {
        leg->s_per_byte = s_per_byte;
        leg->limit = limit;
    }
}

/* The GPUs of a node share its memory's bandwidth, and those of a NIC share the software behind it.
 */
static void stage_through_host(const fc_group_path *path, double crossings, double detour_s,
                               fc_leg *leg) {
    const double stack_bits_per_s = leg->path->transport->stack_bits_per_s * path->nics_per_gpu;
    leg->hop_s += detour_s;
    leg->far_hop_s += detour_s;
    hold(leg, crossings * (double)path->gpus_per_node / path->library->host_bytes_per_s,
         FC_LIMIT_HOST);
    hold(leg, stack_bits_per_s > 0 ? FC_BITS_PER_BYTE / stack_bits_per_s : 0, FC_LIMIT_HOST);
}

/* Without peer-to-peer the kernels themselves write and read host memory: a second trip on the
 * link. */
static void prepare_domain(const fc_group_path *path, fc_leg *domain) {
    const fc_transport_spec *transport = path->scale_up.transport;
    prepare_leg(&path->scale_up, FC_LIMIT_SCALE_UP, domain);
    if (transport->socket_gpus > 0 && path->gpus_per_node > transport->socket_gpus) {
        hold(domain, domain->s_per_byte / transport->between_sockets_efficiency,
             FC_LIMIT_HOST_LINK);
    }
    if (!transport->is_peer_to_peer && path->scale_up.members > 1) {
        hold(domain, domain->s_per_byte / transport->staging_efficiency, FC_LIMIT_HOST);
        stage_through_host(path, host_crossings_in_node, path->scale_up.latency_s, domain);
    }
}

/* On a PCIe server each NIC is fed by one GPU's link, through a CPU's root complex. */
static void pass_through_host(const fc_group_path *path, fc_leg *network) {
    const double to_nic_efficiency = path->scale_up.transport->to_nic_efficiency;
    if (to_nic_efficiency > 0) {
        hold(network,
             1 / (to_nic_efficiency * path->scale_up.injection_bytes_per_s *
                  fc_min(path->nics_per_gpu, 1)),
             FC_LIMIT_HOST_LINK);
    }
    if (path->library->buffers == FC_BUFFERS_HOST || !path->network.transport->is_peer_to_peer) {
        stage_through_host(path, host_crossings_between_nodes,
                           host_copies_per_hop * path->library->host_copy_s, network);
    }
}

/* In a shift one rank of each site sends to the next site. In an exchange all r of a site's ranks
 * send to the n - r elsewhere, and the farthest of K sites on a ring is K / 2 links away. */
static void cross_sites(fc_call *call) {
    const fc_group_path *path = call->path;
    const fc_site_path *sites = &path->sites;
    const bool shifts = call->op == FC_OP_SENDRECV;
    const double ranks = (double)sites->ranks;
    const double bytes_per_s = shifts ? sites->send_bytes_per_s : sites->exchange_bytes_per_s;
    call->site_share = shifts ? 1 : ranks * ((double)path->ranks - ranks) / fc_far_peers(path);
    call->start_s += sites->latency_s * (shifts ? 1 : floor((double)sites->members / 2));
    hold(&call->network, call->site_share / (bytes_per_s * path->network.transport->efficiency),
         FC_LIMIT_SITES);
}

/* A ring or tree has only the rails that all its domains have, so those of the emptiest. Each of
 * its channels takes one NIC and passes through every GPU of the domain, so beyond one node's NICs
 * the library lays only as many as a GPU's scale-up ports can feed: 17 of an NVL72 rack's 72 at
 * 400 Gb/s.
 * Where the library drives only a share u of a domain's NICs, the others leave the uplinks free, so
 * a stretch s becomes max(1, u s). */
static void choose_rails(fc_call *call) {
    const fc_group_path *path = call->path;
    const double stretch = path->network.neighbour_stretch;
    const double ranks = (double)path->fewest_ranks;
    call->rail_count = fc_min(ranks, call->library->max_rails);
    if (path->fewest_ranks > path->ranks_per_node) {
        const double fed =
            path->scale_up.injection_bytes_per_s / path->network.injection_bytes_per_s;
        call->rail_count = fc_min(call->rail_count, fc_max(fed, (double)path->ranks_per_node));
    }
    call->even_bytes = call->size_bytes / ranks;
    call->rail_bytes = call->size_bytes / call->rail_count;
    if (stretch > 1 && call->rail_count < ranks) {
        call->few_rails = call->network;
        call->few_rails.s_per_byte =
            fc_max(call->network.s_per_byte * fc_max(1 / stretch, call->rail_count / ranks),
                   call->network.least_s_per_byte);
        call->rails = &call->few_rails;
    }
}

/* A flag beside the data is safe only if the two arrive together. */
static void choose_protocols(fc_call *call) {
    const fc_group_path *path = call->path;
    const fc_transport_spec *far = path->network.transport;
    const bool crosses = path->network.members > 1;
    const bool has_flags =
        !call->on_copy_engines && (!crosses || !far->reorders || call->library->orders_writes);
    call->has_ll = has_flags && path->scale_up.transport->has_ll && (!crosses || far->has_ll);
    call->has_ll128 = has_flags && fc_path_has_ll128(path);
}

void fc_call_prepare(const fc_group_path *path, fc_op op, double size_bytes, fc_call *call) {
    const double bytes = op == FC_OP_BARRIER ? barrier_bytes : size_bytes;
    call->path = path;
    call->library = path->library;
    call->op = op;
    call->terms = NULL;
    call->size_bytes = bytes;
    call->part_bytes = bytes / (double)path->ranks;
    call->even_bytes = call->rail_bytes = bytes;
    call->rail_count = 1;
    call->site_share = 0;
    call->passes = op == FC_OP_ALLREDUCE || op == FC_OP_BARRIER ? 2 : 1;
    call->on_copy_engines = fc_runs_on_copy_engines(path->library, op);
    call->takes_turns = fc_path_takes_turns(path);
    call->start_s = (call->takes_turns ? 2 * path->outage_s : 0) +
                    (call->on_copy_engines ? path->library->copy_engine_start_s : 0);
    choose_protocols(call);
    prepare_domain(path, &call->scale_up);
    prepare_leg(&path->network, path->network.is_host_bound ? FC_LIMIT_HOST_LINK : FC_LIMIT_NETWORK,
                &call->network);
    call->rails = &call->network;
    if (path->network.members > 1) {
        pass_through_host(path, &call->network);
        if (!fc_op_is_exchange(op)) {
            choose_rails(call);
        } else if (path->sites.members > 1) {
            cross_sites(call);
        }
    }
}

/* The loss to many peers comes of senders that meet at one port. With p peers a message meets
 * another's in a share 1 - 1 / p of the cases; GPUs of one domain also share the copy kernels. */
double fc_exchange_efficiency(const fc_call *call, const fc_leg *leg) {
    const double loss = 1 - leg->path->transport->exchange_efficiency;
    const bool is_network = leg != &call->scale_up || call->path->alternates;
    return 1 - loss * (is_network ? 1 - 1 / fc_max(leg->members - 1, 1) : 1);
}

double fc_exchange_s_per_byte(const fc_leg *leg, double bytes_per_s, double efficiency) {
    if (leg->members <= 1) {
        return 0;
    }
    return fc_max(1 / (bytes_per_s * leg->path->transport->efficiency * efficiency),
                  leg->least_s_per_byte);
}

/* One peer in g, the ranks of a node, is on the sender's own rail. */
double fc_cross_rail_s_per_byte(const fc_call *call, double efficiency) {
    const fc_fabric_path *network = &call->path->network;
    const double same_rail =
        fc_exchange_s_per_byte(&call->network, network->exchange_bytes_per_s, efficiency);
    if (call->path->ranks_per_node == 1) {
        return same_rail;
    }
    const double other_rail =
        fc_exchange_s_per_byte(&call->network, network->cross_rail_bytes_per_s, efficiency);
    return other_rail + (same_rail - other_rail) / (double)call->path->ranks_per_node;
}
