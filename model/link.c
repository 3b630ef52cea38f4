#include "model/link.h"

#include <math.h>

#include "core/unit.h"

const char *const fc_switching_names[] = {"cut-through", "store-and-forward", "wormhole", NULL};

/* A cable that passes fewer packets than this is down, and a route is never worse than this. */
static const double least_cable_success = 1e-6;
static const double least_route_success = 1e-9;

/* Losses in a packet that cost less than rounding does, however long a retry takes. */
static const double negligible_losses = 1e-40;

/* With one queue at each input, blocked packets waste sqrt(2) - 1 of a large switch (Karol,
 * Hluchyj and Morgan, 1987). Virtual channels are assumed to divide that waste. */
static const double head_of_line_waste = M_SQRT2 - 1;

static double capacity_of(const fc_link_spec *spec) {
    const double blocked = spec->switching == FC_SWITCHING_WORMHOLE
                               ? head_of_line_waste / (double)spec->credits.channels
                               : 0;
    return fc_min(1, spec->crossbar_speed * (1 - blocked));
}

fc_message fc_link_message(const fc_link *link, double bytes) {
    const double wire_bytes = fc_framing_wire_bytes(&link->spec.framing, bytes);
    const double first_bytes = fc_min(wire_bytes, link->packet_bytes);
    return (fc_message){.first_packet_s = first_bytes / link->port_bytes_per_s,
                        .rest_s = (wire_bytes - first_bytes) / link->port_bytes_per_s,
                        .loss = fc_fec_frame_loss(&link->fec, first_bytes)};
}

static void prepare_packets(const fc_link_spec *spec, fc_link *link) {
    const fc_framing_spec *framing = &spec->framing;
    link->port_bytes_per_s = link->fec.data_bits_per_s / FC_BITS_PER_BYTE;
    link->packet_bytes = fc_framing_wire_bytes(framing, framing->payload_bytes);
    link->packet_s = link->packet_bytes / link->port_bytes_per_s;
    link->replay_unit_bytes = framing->flit_bytes > 0 ? framing->flit_bytes : link->packet_bytes;
    link->framing_share = framing->payload_bytes / link->packet_bytes;
    link->packet_rate_share =
        framing->packets_per_s > 0 ? fc_min(1, framing->packets_per_s * link->packet_s) : 1;
    link->small_message = fc_link_message(link, FC_SMALL_MESSAGE_BYTES);
}

static fc_status check_replay_buffer(const fc_link *link, fc_error *error) {
    const fc_retry_spec *retry = &link->spec.retry;
    if (retry->buffer_bytes > 0 && retry->kind != FC_RETRY_LINK) {
        return FC_REFUSE(error, "replay_buffer applies only when retry is link, and it is %s",
                         fc_retry_names[retry->kind]);
    }
    if (retry->buffer_bytes > 0 && retry->buffer_bytes < link->replay_unit_bytes) {
        return FC_REFUSE(error, "replay_buffer is %g B; it must hold one flit or packet, %g B",
                         retry->buffer_bytes, link->replay_unit_bytes);
    }
    return FC_OK;
}

static fc_status check_it_carries_traffic(const fc_link *link, fc_error *error) {
    const fc_link_spec *spec = &link->spec;
    if (spec->load >= link->capacity) {
        return FC_NO_ANSWER(error, "saturated: load is %s and must stay below the capacity of %s",
                            fc_show(spec->load, FC_UNIT_FRACTION).text,
                            fc_show(link->capacity, FC_UNIT_FRACTION).text);
    }
    const double longest_bytes = fc_max(link->packet_bytes, link->replay_unit_bytes);
    if (fc_fec_frame_loss(&link->fec, longest_bytes) > 1 - least_cable_success) {
        return FC_NO_ANSWER(error,
                            "link down: at a ber of %g, fec %s loses nearly every packet; use a "
                            "stronger code or a cleaner cable",
                            spec->fec.errors.ber, fc_fec_names[spec->fec.kind]);
    }
    return FC_OK;
}

static fc_status prepare(const fc_link_spec *spec, bool keeps_fec, fc_link *link, fc_error *error) {
    FC_TRY(fc_cable_check(&spec->cable, spec->cable_length_m, error));
    FC_TRY(fc_framing_check(&spec->framing, error));
    if (!keeps_fec) {
        FC_TRY(fc_fec_prepare(&spec->fec, spec->rate_bits_per_s, &link->fec, error));
    }
    link->spec = *spec;
    link->phy_s = spec->serdes_s + fc_fec_latency_s(&link->fec);
    link->capacity = capacity_of(spec);
    prepare_packets(spec, link);
    link->queue = (fc_queue){.utilisation = spec->load / link->capacity,
                             .service_s = link->packet_s / link->capacity,
                             .service_cv = spec->packet_size_cv};
    FC_TRY(fc_credits_prepare(&spec->credits, spec->framing.payload_bytes, link->packet_s,
                              &link->credits, error));
    FC_TRY(check_replay_buffer(link, error));
    return check_it_carries_traffic(link, error);
}

fc_status fc_link_prepare(const fc_link_spec *spec, fc_link *link, fc_error *error) {
    return prepare(spec, false, link, error);
}

fc_status fc_link_update(const fc_link_spec *spec, fc_link *link, fc_error *error) {
    return prepare(spec,
                   spec->rate_bits_per_s == link->spec.rate_bits_per_s &&
                       fc_same_bytes(&spec->fec, &link->spec.fec, sizeof spec->fec),
                   link, error);
}

static double cable_s(const fc_link *link, double length_m) {
    const fc_cable_delay delay = fc_cable_delay_at(&link->spec.cable, length_m);
    return delay.optics_s + delay.flight_s;
}

/* 2 x (SerDes + FEC) + turnaround + one credit's sending time. */
double fc_link_cableless_round_trip_s(const fc_link *link) {
    return 2 * link->phy_s + link->spec.turnaround_s + link->credits.credit_s;
}

double fc_link_round_trip_s(const fc_link *link, fc_route route) {
    const double slowest_s = fc_max(cable_s(link, route.edge_cable_m),
                                    route.switches > 1 ? cable_s(link, route.trunk_cable_m) : 0);
    return fc_link_cableless_round_trip_s(link) + 2 * slowest_s;
}

/* A route of s switches has s + 1 cables, each with its own SerDes, FEC and optics. */
static fc_latency_budget first_bit_budget(const fc_link *link, fc_route route) {
    const double cables = route.switches + 1;
    const double edges = fc_min(cables, 2);
    const double trunks = cables - edges;
    const fc_cable_delay edge = fc_cable_delay_at(&link->spec.cable, route.edge_cable_m);
    const fc_cable_delay trunk =
        trunks > 0 ? fc_cable_delay_at(&link->spec.cable, route.trunk_cable_m) : edge;
    fc_latency_budget budget = {.endpoint_s = link->spec.endpoint_s,
                                .serdes_s = cables * link->spec.serdes_s,
                                .fec_s = cables * fc_fec_latency_s(&link->fec),
                                .optics_s = edges * edge.optics_s + trunks * trunk.optics_s,
                                .cable_s = edges * edge.flight_s + trunks * trunk.flight_s,
                                .switch_s = route.switches * link->spec.switch_s};
    budget.first_bit_s = budget.endpoint_s + budget.serdes_s + budget.fec_s + budget.optics_s +
                         budget.cable_s + budget.switch_s;
    return budget;
}

/* 1 - (1 - loss)^cables */
static double route_loss(double cable_loss, fc_route route) {
    return fc_min(-expm1((route.switches + 1) * log1p(-cable_loss)), 1 - least_route_success);
}

typedef struct {
    double loss, stages, repeat_s;
} retry_loop;

/* Link replay repeats one cable after its round trip. An endpoint repeats the whole route, and
 * with nothing behind a message to show the gap, only after its timeout. */
static retry_loop lone_message_loop(const fc_link *link, fc_route route, fc_message message,
                                    double first_bit_s) {
    if (message.loss < negligible_losses) {
        return (retry_loop){.stages = 1};
    }
    if (link->spec.retry.kind == FC_RETRY_LINK) {
        return (retry_loop){message.loss, route.switches + 1,
                            fc_link_round_trip_s(link, route) + message.first_packet_s};
    }
    return (retry_loop){route_loss(message.loss, route), 1,
                        2 * first_bit_s + link->spec.retry.timeout_s};
}

/* Cut-through and wormhole switches send a packet's head on at once, so its length is paid once
 * (Kermani and Kleinrock, 1979); a store-and-forward switch pays for one packet again. Later
 * packets flow as a stream does. */
fc_latency_budget fc_link_budget(const fc_link *link, fc_route route, fc_message message) {
    fc_latency_budget budget = first_bit_budget(link, route);
    const double stores =
        link->spec.switching == FC_SWITCHING_STORE_AND_FORWARD ? route.switches : 0;
    const retry_loop loop = lone_message_loop(link, route, message, budget.first_bit_s);
    budget.serialisation_s = (1 + stores) * message.first_packet_s;
    if (message.rest_s > 0) {
        const fc_goodput goodput = fc_link_goodput(link, route);
        budget.serialisation_s +=
            message.rest_s / (goodput.ceiling * goodput.retries * goodput.load);
    }
    budget.queueing_s = (route.switches + 1) * fc_queue_mean_wait_s(link->queue);
    budget.retry_s = fc_replay_mean_repeats(loop.loss, loop.stages) * loop.repeat_s;
    budget.total_s =
        budget.first_bit_s + budget.serialisation_s + budget.queueing_s + budget.retry_s;
    return budget;
}

double fc_link_latency_s(const fc_link *link, fc_route route) {
    return fc_link_budget(link, route, link->small_message).total_s;
}

/* The quantiles of queueing and of retries are added, which errs high when both matter. */
double fc_link_latency_quantile_s(const fc_link *link, fc_route route, fc_message message,
                                  const fc_latency_budget *budget, double probability) {
    const retry_loop loop = lone_message_loop(link, route, message, budget->first_bit_s);
    return budget->first_bit_s + budget->serialisation_s +
           fc_queue_wait_quantile_s(link->queue, route.switches + 1, probability) +
           fc_replay_repeats_quantile(loop.loss, loop.stages, probability) * loop.repeat_s;
}

/* In a stream the next unit shows the gap, so a loss costs a round trip of what is being sent:
 * that of one cable, or of the whole route. Units lost to one codeword share one retry. */
static void count_losses(const fc_link *link, fc_route route, double round_trip_s,
                         fc_goodput *goodput) {
    const bool per_cable = link->spec.retry.kind == FC_RETRY_LINK;
    const double unit_bytes = per_cable ? link->replay_unit_bytes : link->packet_bytes;
    const double cables = per_cable ? 1 : route.switches + 1;
    const double losses = cables * link->fec.losses_per_bit * unit_bytes * FC_BITS_PER_BYTE;
    if (losses < negligible_losses) {
        return;
    }
    goodput->loss = fc_min(-expm1(-losses), 1 - least_route_success);
    if (link->spec.retry.kind != FC_RETRY_SELECTIVE) {
        const double loop_s =
            per_cable ? round_trip_s : 2 * first_bit_budget(link, route).first_bit_s;
        goodput->resent = goodput->ceiling * link->port_bytes_per_s * loop_s / unit_bytes;
    }
}

static double replay_buffer_share(const fc_link *link, double round_trip_s) {
    if (link->spec.retry.buffer_bytes == 0) {
        return 1;
    }
    const double units = floor(link->spec.retry.buffer_bytes / link->replay_unit_bytes);
    return fc_min(1, units * link->replay_unit_bytes / (link->port_bytes_per_s * round_trip_s));
}

static double byte_ceiling(const fc_goodput *goodput) {
    return fc_min(fc_min(goodput->credits, goodput->replay_buffer), goodput->crossbar);
}

fc_goodput fc_link_goodput(const fc_link *link, fc_route route) {
    const double round_trip_s = fc_link_round_trip_s(link, route);
    fc_goodput goodput = {.framing = link->framing_share,
                          .packet_rate = link->packet_rate_share,
                          .credits = fc_credits_share(&link->credits, round_trip_s),
                          .replay_buffer = replay_buffer_share(link, round_trip_s),
                          .crossbar = fc_min(1, link->spec.crossbar_speed),
                          .load = 1 - link->queue.utilisation};
    goodput.ceiling = fc_min(byte_ceiling(&goodput), goodput.packet_rate);
    count_losses(link, route, round_trip_s, &goodput);
    goodput.retries = fc_replay_share(goodput.loss, goodput.resent);
    goodput.bytes_per_s =
        link->port_bytes_per_s * goodput.framing * goodput.ceiling * goodput.retries * goodput.load;
    return goodput;
}

double fc_link_goodput_bytes_per_s(const fc_link *link, fc_route route) {
    return fc_link_goodput(link, route).bytes_per_s;
}

double fc_link_stream_bytes_per_s(const fc_link *link, const fc_goodput *goodput,
                                  double message_bytes) {
    const double busy_s = fc_framing_busy_s(
        &link->spec.framing, link->port_bytes_per_s * byte_ceiling(goodput), message_bytes);
    return message_bytes / busy_s * goodput->retries * goodput->load;
}

double fc_link_message_time_s(const fc_link *link, double latency_s, double bytes_per_s,
                              double message_bytes) {
    return link->spec.software_s + latency_s + message_bytes / bytes_per_s;
}
