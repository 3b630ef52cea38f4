#include "model/algorithms/schedule.h"

#include <math.h>

/* Payload in each protocol's wire format (NCCL, src/include/device.h). */
static const double ll_payload = 4.0 / 8;
static const double ll128_payload = 120.0 / 128;

typedef struct {
    fc_protocol protocol;
    double latency_s;
    double scale_up_s, network_s;
    double time_s;
} attempt;

/* The hops' time under LL, and the handling of slices and peers, which no protocol changes. */
typedef struct {
    double hops_s, handling_s;
} delay;

static double handling_s(const fc_leg *leg, const fc_load *load, double step_bytes) {
    const fc_transport_spec *transport = leg->path->transport;
    return load->hops * transport->slice_s * fc_min(step_bytes / transport->slice_bytes, 1) +
           load->peers * transport->peer_overhead_s;
}

static inline attempt attempt_of(const fc_schedule *schedule, delay waits, fc_protocol protocol,
                                 fc_protocol_cost cost, double scale_up_s, double network_s) {
    const double transfer_s =
        schedule->in_turn ? scale_up_s + network_s : fc_max(scale_up_s, network_s);
    const double hops_s = waits.hops_s * cost.hop_factor + waits.handling_s;
    const double latency_s = cost.start_s + hops_s - schedule->overlap * fc_min(hops_s, transfer_s);
    return (attempt){protocol, latency_s, scale_up_s, network_s, latency_s + transfer_s};
}

static attempt best_attempt(const fc_call *call, const fc_schedule *schedule) {
    const fc_library_spec *library = call->library;
    const fc_load *inner = &schedule->scale_up;
    const fc_load *outer = &schedule->network;
    const fc_protocol_cost free_of_cost = {.hop_factor = 1};
    const delay waits = {inner->hops * inner->hop_s + outer->hops * outer->hop_s,
                         handling_s(&call->scale_up, inner, schedule->step_bytes) +
                             handling_s(&call->network, outer, schedule->step_bytes)};
    const attempt simple = attempt_of(schedule, waits, FC_PROTOCOL_SIMPLE,
                                      schedule->hops_are_flat ? free_of_cost : library->simple,
                                      inner->transfer_s, outer->transfer_s);
    if (!schedule->has_protocols || library->protocol == FC_PROTOCOL_SIMPLE) {
        return simple;
    }
    const fc_transport_spec *near = call->scale_up.path->transport;
    const fc_transport_spec *far = call->network.path->transport;
    const attempt ll = attempt_of(schedule, waits, FC_PROTOCOL_LL, free_of_cost,
                                  inner->transfer_s / (ll_payload * near->ll_efficiency),
                                  outer->transfer_s / (ll_payload * far->ll_efficiency));
    const attempt ll128 = attempt_of(schedule, waits, FC_PROTOCOL_LL128, library->ll128,
                                     inner->transfer_s / (ll128_payload * near->ll128_efficiency),
                                     outer->transfer_s / (ll128_payload * far->ll128_efficiency));
    if (library->protocol != FC_PROTOCOL_AUTO) {
        return library->protocol == FC_PROTOCOL_LL ? ll : ll128;
    }
    const attempt best = ll.time_s < simple.time_s ? ll : simple;
    return ll128.time_s < best.time_s && fc_path_has_ll128(call->path) ? ll128 : best;
}

void fc_schedule_compete(const fc_call *call, const fc_schedule *schedule, fc_algorithm algorithm,
                         fc_collective_time *best) {
    const fc_load *inner = &schedule->scale_up;
    const fc_load *outer = &schedule->network;
    const double start_s = call->library->launch_s + schedule->start_s;
    if (start_s + fc_max(inner->transfer_s, outer->transfer_s) >= best->time_s) {
        return;
    }
    const double fill_s =
        sqrt(inner->fill_s * inner->transfer_s + outer->fill_s * outer->transfer_s);
    const attempt run = best_attempt(call, schedule);
    const double time_s = start_s + run.time_s + fill_s;
    if (time_s >= best->time_s) {
        return;
    }
    const fc_limit busier = run.network_s > run.scale_up_s ? outer->limit : inner->limit;
    const double latency_s = start_s + run.latency_s;
    *best = (fc_collective_time){
        .time_s = time_s,
        .latency_s = latency_s,
        .fill_s = fill_s,
        .scale_up_bytes = inner->bytes,
        .network_bytes = outer->bytes,
        .scale_up_busy_s = fc_min(inner->bytes * call->scale_up.s_per_byte, inner->transfer_s),
        .network_busy_s = fc_min(outer->bytes * call->network.s_per_byte, outer->transfer_s),
        .sms = schedule->is_offloaded ? call->library->offload_sms : call->library->sms,
        .algorithm = algorithm,
        .protocol = run.protocol,
        .limit = 2 * (latency_s + fill_s) > time_s ? FC_LIMIT_LATENCY : busier};
}
