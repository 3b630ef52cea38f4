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

/* The hops' time under LL, and the handling of slices and peers, which no protocol changes. */
typedef struct {
    double hops_s, handling_s;

} delay;

static inline double handling_s(const fc_transport_spec *transport, const fc_load *load,
                                double step_bytes) {
    return load->hops * transport->slice_s * fc_min(step_bytes / transport->slice_bytes, 1) +
           load->peers * transport->peer_overhead_s;
}

/* The shares are the protocol's rate on each fabric over Simple's. */
static inline attempt attempt_of(const fc_schedule *schedule, delay waits, fc_protocol protocol,
                                 fc_protocol_cost cost, double scale_up_share,
                                 double network_share) {
    const double scale_up_s = schedule->scale_up.transfer_s / scale_up_share;
    const double network_s = schedule->network.transfer_s / network_share;
    const double transfer_s =
        schedule->style & FC_STYLE_IN_TURN ? scale_up_s + network_s : fc_max(scale_up_s, network_s);
    const double hops_s = waits.hops_s * cost.hop_factor + waits.handling_s;
    const double hidden_s = schedule->overlap * fc_min(hops_s, transfer_s);
    const double paced_s = schedule->paced_hops * schedule->network.hop_s * cost.hop_factor;
    return (attempt){protocol, cost.start_s + fc_max(hops_s + transfer_s - hidden_s, paced_s),
                     transfer_s};
}

static inline attempt best_attempt(const fc_call *call, const fc_schedule *schedule,
                                   double hops_s) {
    const fc_library_spec *library = call->library;
    const fc_transport_spec *near = call->path->scale_up.transport;
    const fc_transport_spec *far = call->path->network.transport;
    const fc_protocol_cost flat = {.hop_factor = 1};
    const delay waits = {hops_s, handling_s(near, &schedule->scale_up, schedule->step_bytes) +
                                     handling_s(far, &schedule->network, schedule->step_bytes)};
    if (schedule->style & FC_STYLE_FLAT) {
        return attempt_of(schedule, waits, FC_PROTOCOL_AUTO, flat, 1, 1);
    }
    const attempt simple = attempt_of(schedule, waits, FC_PROTOCOL_SIMPLE, library->simple, 1, 1);
    if (!(schedule->style & FC_STYLE_PROTOCOLS) || library->protocol == FC_PROTOCOL_SIMPLE) {
        return simple;
    }
    const attempt ll =
        attempt_of(schedule, waits, FC_PROTOCOL_LL, flat, ll_payload * near->ll_efficiency,
                   ll_payload * far->ll_efficiency);
    const attempt ll128 =
        attempt_of(schedule, waits, FC_PROTOCOL_LL128, library->ll128,
                   ll128_payload * near->ll128_efficiency, ll128_payload * far->ll128_efficiency);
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
    const double hops_s = inner->hops * inner->hop_s + outer->hops * outer->hop_s;
    const double least_s =
        hops_s * (1 - schedule->overlap) + fc_max(inner->transfer_s, outer->transfer_s);
    if (start_s + least_s >= best->time_s) {
        return;
    }
    const double fill_s =
        sqrt(inner->fill_s * inner->transfer_s + outer->fill_s * outer->transfer_s);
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
    best->scale_up_busy_s = fc_min(inner->bytes * call->scale_up.s_per_byte, inner->transfer_s);
    best->network_busy_s = fc_min(outer->bytes * call->network.s_per_byte, outer->transfer_s);
    best->algorithm = algorithm;
    best->protocol = run.protocol;
    best->limit = 2 * run.transfer_s < time_s ? FC_LIMIT_LATENCY : busier;
}
