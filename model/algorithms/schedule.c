#include "model/algorithms/schedule.h"

#include <math.h>

/* Payload in each protocol's wire format (NCCL, src/include/device.h). */
static const double ll_payload = 4.0 / 8;
static const double ll128_payload = 120.0 / 128;

/* A schedule under one protocol. */
typedef struct {
    fc_protocol protocol;
    double time_s;
    double transfer_s;
} attempt;

/* Of the hops' time, what every protocol pays once and what LL128 and Simple repeat. */
typedef struct {
    double once_s, repeated_s;
    double pace_s; /* the least that the whole takes under LL; it is repeated too */
} delay;

/* A protocol repeats the handshakes of a hop, and not its flight or its time in the NICs. */
static inline double handshake_s(const fc_transport_spec *transport, const fc_load *load) {
    return transport->proxy_s > 0 ? fc_min(load->hop_s, transport->proxy_s) : load->hop_s;
}

static inline double slice_s(const fc_transport_spec *transport, double step_bytes) {
    return step_bytes >= transport->slice_bytes
               ? transport->slice_s
               : transport->slice_s * sqrt(step_bytes / transport->slice_bytes);
}

static inline double handling_s(const fc_transport_spec *transport, const fc_load *load,
                                double step_bytes) {
    return (load->hops > 0 && step_bytes > 0 ? load->hops * slice_s(transport, step_bytes) : 0) +
           load->peers * transport->peer_overhead_s;
}

/* A kernel that picks a protocol for each peer, `auto` here, has LL's hops and Simple's rate. */
static inline fc_protocol_cost cost_of(const fc_library_spec *library, fc_protocol protocol) {
    if (protocol == FC_PROTOCOL_SIMPLE) {
        return library->simple;
    }
    return protocol == FC_PROTOCOL_LL128 ? library->ll128 : (fc_protocol_cost){.hop_factor = 1};
}

/* Under LL a CPU checks every flag before the NIC may send, which bounds the rate of a domain's
 * `senders` together (NCCL 2.30, src/graph/tuning.cc). */
static inline double transfer_s(const fc_transport_spec *transport, const fc_load *load,
                                double senders, fc_protocol protocol) {
    if (protocol == FC_PROTOCOL_LL128) {
        return load->transfer_s / (ll128_payload * transport->ll128_efficiency);
    }
    if (protocol != FC_PROTOCOL_LL) {
        return load->transfer_s;
    }
    const double wire_s = load->transfer_s / (ll_payload * transport->ll_efficiency);
    return transport->ll_bytes_per_s > 0
               ? fc_max(wire_s, load->bytes * senders / transport->ll_bytes_per_s)
               : wire_s;
}

/* Replaces `best` if this protocol is faster. */
static inline void try_protocol(const fc_call *call, const fc_schedule *schedule,
                                const delay *waits, fc_protocol protocol, attempt *best) {
    const fc_protocol_cost cost = cost_of(call->library, protocol);
    const double inner_s =
        transfer_s(call->path->scale_up.transport, &schedule->scale_up, 1, protocol);
    const double outer_s =
        transfer_s(call->path->network.transport, &schedule->network, call->rail_count, protocol);
    const double both_s =
        schedule->style & FC_STYLE_IN_TURN ? inner_s + outer_s : fc_max(inner_s, outer_s);
    const double hops_s = waits->once_s + waits->repeated_s * cost.hop_factor;
    const double hidden_s =
        fc_hidden_s(schedule->overlap, hops_s, both_s, schedule->network.hops > 0 ? inner_s : 0);
    const double time_s =
        cost.start_s + fc_max(hops_s + both_s - hidden_s, waits->pace_s * cost.hop_factor);
    if (time_s < best->time_s) {
        *best = (attempt){protocol, time_s, both_s};
    }
}

static inline attempt best_attempt(const fc_call *call, const fc_schedule *schedule,
                                   double hops_s) {
    const fc_load *inner = &schedule->scale_up;
    const fc_load *outer = &schedule->network;
    const fc_transport_spec *near = call->path->scale_up.transport;
    const fc_transport_spec *far = call->path->network.transport;
    const double far_handshake_s = handshake_s(far, outer);
    const double repeated_s =
        inner->hops * handshake_s(near, inner) + outer->hops * far_handshake_s;
    const delay waits = {hops_s - repeated_s + handling_s(near, inner, schedule->step_bytes) +
                             handling_s(far, outer, schedule->step_bytes),
                         repeated_s, schedule->paced_hops * far_handshake_s};
    attempt best = {.time_s = INFINITY};
    if (schedule->style & FC_STYLE_FLAT) {
        try_protocol(call, schedule, &waits, FC_PROTOCOL_AUTO, &best);
        return best;
    }
    const fc_protocol asked =
        schedule->style & FC_STYLE_PROTOCOLS ? call->library->protocol : FC_PROTOCOL_SIMPLE;
    /* A protocol whose flags alone cost more than it could save is not tried. */
    const double longest_s = fc_max(inner->transfer_s, outer->transfer_s);
    const bool is_auto = asked == FC_PROTOCOL_AUTO;
    if (is_auto || asked == FC_PROTOCOL_SIMPLE) {
        try_protocol(call, schedule, &waits, FC_PROTOCOL_SIMPLE, &best);
    }
    if (is_auto ? call->has_ll && longest_s < ll_payload * best.time_s : asked == FC_PROTOCOL_LL) {
        try_protocol(call, schedule, &waits, FC_PROTOCOL_LL, &best);
    }
    if (is_auto ? call->has_ll128 && longest_s < ll128_payload * best.time_s
                : asked == FC_PROTOCOL_LL128) {
        try_protocol(call, schedule, &waits, FC_PROTOCOL_LL128, &best);
    }
    return best;
}

static fc_fabric_terms fabric_terms(const fc_leg *leg, const fc_load *load, double senders,
                                    double step_bytes, fc_protocol protocol) {
    const fc_transport_spec *transport = leg->path->transport;
    if (leg->path->members == 1) {
        return (fc_fabric_terms){.simple_s = load->transfer_s,
                                 .protocol_s = transfer_s(transport, load, senders, protocol),
                                 .fill_s = load->fill_s,
                                 .limit = load->limit};
    }
    return (fc_fabric_terms){.hops = load->hops,
                             .hop_s = load->hop_s,
                             .handshake_s = handshake_s(transport, load),
                             .slice_s = slice_s(transport, step_bytes),
                             .peers = load->peers,
                             .bytes = load->bytes,
                             .bytes_per_s = 1 / leg->s_per_byte,
                             .most_bytes_per_s =
                                 leg->least_s_per_byte > 0 ? 1 / leg->least_s_per_byte : 0,
                             .simple_s = load->transfer_s,
                             .protocol_s = transfer_s(transport, load, senders, protocol),
                             .fill_s = load->fill_s,
                             .limit = load->limit};
}

static void record_terms(const fc_call *call, const fc_schedule *schedule, fc_protocol protocol) {
    const double step_bytes = schedule->step_bytes;
    *call->terms = (fc_terms){
        .scale_up = fabric_terms(&call->scale_up, &schedule->scale_up, 1, step_bytes, protocol),
        .network = fabric_terms(&call->network, &schedule->network, call->rail_count, step_bytes,
                                protocol),
        .start_s = schedule->start_s,
        .protocol = cost_of(call->library, protocol),
        .step_bytes = step_bytes,
        .overlap = schedule->overlap,
        .paced_hops = schedule->paced_hops,
        .is_in_turn = (schedule->style & FC_STYLE_IN_TURN) != 0};
}

void fc_schedule_compete(const fc_call *call, const fc_schedule *schedule, fc_algorithm algorithm,
                         fc_collective_time *best) {
    const fc_load *inner = &schedule->scale_up;
    const fc_load *outer = &schedule->network;
    const double start_s = call->library->launch_s + schedule->start_s;
    const double hops_s = inner->hops * inner->hop_s + outer->hops * outer->hop_s;
    const double least_s =
        hops_s * (1 - schedule->overlap) + fc_max(inner->transfer_s, outer->transfer_s);
    if (start_s + least_s >= best->time_s) {
        return;
    }
    const double fill_s =
        sqrt(inner->fill_s * inner->transfer_s + outer->fill_s * outer->transfer_s);
    if (start_s + least_s + fill_s >= best->time_s) {
        return;
    }
    const attempt run = best_attempt(call, schedule, hops_s);
    const double time_s = start_s + run.time_s + fill_s;
    if (time_s >= best->time_s) {
        return;
    }
    const fc_limit busier = outer->transfer_s > inner->transfer_s ? outer->limit : inner->limit;
    best->time_s = time_s;
    best->latency_s = start_s + (run.time_s - run.transfer_s);
    best->fill_s = fill_s;
    best->scale_up_bytes = inner->bytes;
    best->network_bytes = outer->bytes;
    best->site_bytes = outer->bytes * call->site_share;
    best->scale_up_busy_s = fc_min(inner->bytes * call->scale_up.s_per_byte, inner->transfer_s);
    best->network_busy_s = fc_min(outer->bytes * call->network.s_per_byte, outer->transfer_s);
    best->algorithm = algorithm;
    best->protocol = run.protocol;
    best->limit = 2 * run.transfer_s < time_s ? FC_LIMIT_LATENCY : busier;
    if (call->terms != NULL) {
        record_terms(call, schedule, run.protocol);
    }
}
