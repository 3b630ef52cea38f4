#include "model/algorithms/schedule.h"

#include <math.h>

/* Payload in each protocol's wire format (NCCL, src/include/device.h). */
static const double ll_payload = 4.0 / 8;
static const double ll128_payload = 120.0 / 128;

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
static inline double handshake_s(const fc_transport_spec *transport, double hop_s) {
    return transport->proxy_s > 0 ? fc_min(hop_s, transport->proxy_s) : hop_s;
}

static inline double handling_s(const fc_transport_spec *transport, const fc_load *load,
                                double step_bytes) {
    return load->hops * transport->slice_s * sqrt(fc_min(step_bytes / transport->slice_bytes, 1)) +
           load->peers * transport->peer_overhead_s;
}

static inline attempt attempt_of(const fc_schedule *schedule, delay waits, fc_protocol protocol,
                                 fc_protocol_cost cost, double scale_up_s, double network_s) {
    const double transfer_s =
        schedule->style & FC_STYLE_IN_TURN ? scale_up_s + network_s : fc_max(scale_up_s, network_s);
    const double hops_s = waits.once_s + waits.repeated_s * cost.hop_factor;
    const double hidden_s = schedule->overlap * fc_min(hops_s, transfer_s);
    return (attempt){protocol,
                     cost.start_s +
                         fc_max(hops_s + transfer_s - hidden_s, waits.pace_s * cost.hop_factor),
                     transfer_s};
}

/* Under LL a CPU checks every flag before the NIC may send, which bounds a whole domain's rate
 * (NCCL 2.30, src/graph/tuning.cc). */
static inline double ll_network_s(const fc_call *call, const fc_load *load) {
    const fc_transport_spec *far = call->path->network.transport;
    const double wire_s = load->transfer_s / (ll_payload * far->ll_efficiency);
    return far->ll_bytes_per_s > 0
               ? fc_max(wire_s, load->bytes * call->rail_count / far->ll_bytes_per_s)
               : wire_s;
}

static inline attempt best_attempt(const fc_call *call, const fc_schedule *schedule,
                                   double hops_s) {
    const fc_library_spec *library = call->library;
    const fc_load *inner = &schedule->scale_up;
    const fc_load *outer = &schedule->network;
    const fc_transport_spec *near = call->path->scale_up.transport;
    const fc_transport_spec *far = call->path->network.transport;
    const fc_protocol_cost flat = {.hop_factor = 1};
    const double far_handshake_s = handshake_s(far, outer->hop_s);
    const double repeated_s =
        inner->hops * handshake_s(near, inner->hop_s) + outer->hops * far_handshake_s;
    const delay waits = {hops_s - repeated_s + handling_s(near, inner, schedule->step_bytes) +
                             handling_s(far, outer, schedule->step_bytes),
                         repeated_s, schedule->paced_hops * far_handshake_s};
    if (schedule->style & FC_STYLE_FLAT) {
        return attempt_of(schedule, waits, FC_PROTOCOL_AUTO, flat, inner->transfer_s,
                          outer->transfer_s);
    }
    const fc_protocol asked =
        schedule->style & FC_STYLE_PROTOCOLS ? library->protocol : FC_PROTOCOL_SIMPLE;
    const bool is_auto = asked == FC_PROTOCOL_AUTO;
    attempt best = {.time_s = INFINITY};
    if (is_auto || asked == FC_PROTOCOL_SIMPLE) {
        best = attempt_of(schedule, waits, FC_PROTOCOL_SIMPLE, library->simple, inner->transfer_s,
                          outer->transfer_s);
    }
    if (is_auto ? call->has_ll : asked == FC_PROTOCOL_LL) {
        const attempt ll = attempt_of(schedule, waits, FC_PROTOCOL_LL, flat,
                                      inner->transfer_s / (ll_payload * near->ll_efficiency),
                                      ll_network_s(call, outer));
        best = ll.time_s < best.time_s ? ll : best;
    }
    if (is_auto ? call->has_ll128 : asked == FC_PROTOCOL_LL128) {
        const attempt ll128 =
            attempt_of(schedule, waits, FC_PROTOCOL_LL128, library->ll128,
                       inner->transfer_s / (ll128_payload * near->ll128_efficiency),
                       outer->transfer_s / (ll128_payload * far->ll128_efficiency));
        best = ll128.time_s < best.time_s ? ll128 : best;
    }
    return best;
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
    const attempt run = best_attempt(call, schedule, hops_s);
    const double fill_s =
        sqrt(inner->fill_s * inner->transfer_s + outer->fill_s * outer->transfer_s);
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
    best->scale_up_busy_s = fc_min(inner->bytes * call->scale_up.s_per_byte, inner->transfer_s);
    best->network_busy_s = fc_min(outer->bytes * call->network.s_per_byte, outer->transfer_s);
    best->algorithm = algorithm;
    best->protocol = run.protocol;
    best->limit = 2 * run.transfer_s < time_s ? FC_LIMIT_LATENCY : busier;
}
