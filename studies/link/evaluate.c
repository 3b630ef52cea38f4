#include "studies/link/parts.h"

static bool sets_only_scale_up(const fc_scenario *scenario) {
    bool is_set[FC_NETWORK_FABRIC + 1] = {false};
    for (size_t group = 0; group < FC_MAX_GROUPS; group++) {
        if (scenario->user_set[group] != 0) {
            is_set[fc_key_fabric_of((fc_key){.group = (uint8_t)group})] = true;
        }
    }
    return is_set[FC_SCALE_UP_FABRIC] && !is_set[FC_NETWORK_FABRIC];
}

fc_link_subject fc_link_subject_of(const fc_scenario *scenario) {
    const fc_link_probe_spec *probe = &scenario->link_probe;
    const bool is_scale_up = probe->fabric == FC_PROBE_AUTO ? sets_only_scale_up(scenario)
                                                            : probe->fabric == FC_PROBE_SCALE_UP;
    const fc_probed_fabric which = is_scale_up ? FC_PROBE_SCALE_UP : FC_PROBE_NETWORK;
    const fc_fabric_spec *fabric =
        is_scale_up ? &scenario->hardware.scale_up : &scenario->hardware.network;
    const fc_route route = {(double)probe->switches, fabric->link.cable_length_m,
                            fabric->topology.trunk_length_m};
    return (fc_link_subject){which, fc_probed_fabric_names[which], &fabric->link, route};
}

/* The mechanism that takes the most from the nominal rate. */
static const char *limit_of(const fc_link *link, const fc_goodput *goodput) {
    const struct {
        const char *name;
        double share;
    } causes[] = {
        {"framing", goodput->framing},
        {"FEC parity", link->fec.data_bits_per_s / link->spec.rate_bits_per_s},
        {"packet rate", goodput->packet_rate},
        {"credit window", goodput->credits},
        {"replay buffer", goodput->replay_buffer},
        {"crossbar", goodput->crossbar},
        {"retries", goodput->retries},
        {"load", goodput->load},
    };
    size_t worst = 0;
    for (size_t i = 1; i < FC_COUNT_OF(causes); i++) {
        worst = causes[i].share < causes[worst].share ? i : worst;
    }
    return causes[worst].name;
}

static void fill_latency(fc_route route, double size_bytes, fc_link_result *result) {
    const fc_link *link = &result->link;
    const fc_message message = size_bytes == FC_SMALL_MESSAGE_BYTES
                                   ? link->small_message
                                   : fc_link_message(link, size_bytes);
    result->budget = fc_link_budget(link, route, message);
    result->latency_p50_s = fc_link_latency_quantile_s(link, route, message, &result->budget, 0.5);
    result->latency_p99_s =
        fc_link_latency_quantile_s(link, route, message, &result->budget, FC_TAIL_PROBABILITY);
    result->message_time_s = link->spec.software_s + result->budget.total_s;
    result->frame_loss = message.loss;
}

static void fill_buffers(fc_route route, fc_link_result *result) {
    const fc_link *link = &result->link;
    const bool replays = link->spec.retry.kind == FC_RETRY_LINK;
    result->round_trip_s = fc_link_round_trip_s(link, route);
    result->full_window_bytes = fc_credits_full_window_bytes(&link->credits, result->round_trip_s);
    result->pfc_headroom_bytes =
        link->spec.credits.kind == FC_FLOW_PFC
            ? fc_pfc_headroom_bytes(link->port_bytes_per_s, result->round_trip_s,
                                    link->packet_bytes)
            : FC_ABSENT;
    result->replay_units = replays ? fc_link_replay_units(link, route) : FC_ABSENT;
    result->replay_bytes = replays ? result->replay_units * link->replay_unit_bytes : FC_ABSENT;
}

fc_status fc_link_evaluate(const fc_case *input, void *output, fc_error *error) {
    fc_link_result *result = output;
    fc_link *link = &result->link;
    const fc_link_subject subject = fc_link_subject_of(&input->scenario);
    const fc_status status = fc_link_prepare(subject.spec, link, error);
    result->fabric = subject.which;
    if (status != FC_BAD_INPUT) {
        result->codeword_loss = link->fec.code.n > 0
                                    ? link->fec.codeword_loss
                                    : fc_fec_frame_loss(&link->fec, link->packet_bytes);
    }
    FC_TRY_AT(status, error, "%s", subject.section);
    fill_latency(subject.route, input->scenario.link_probe.size_bytes, result);
    fill_buffers(subject.route, result);
    result->goodput = fc_link_goodput(link, subject.route);
    result->efficiency =
        result->goodput.bytes_per_s * FC_BITS_PER_BYTE / link->spec.rate_bits_per_s;
    result->limit = limit_of(link, &result->goodput);
    if (input->with_details) {
        fc_link_fill_details(input, &subject, result);
    }
    return FC_OK;
}
