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

static fc_status evaluate(const fc_case *input, void *output, fc_error *error) {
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

#define RESULT(member) FC_FIELD(fc_link_result, member)
#define DETAIL(member, unit) RESULT(details.member), unit, FC_COLUMN_DETAIL

static const fc_column columns[] = {
    {"latency_s", RESULT(budget.total_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE,
     .label = "Latency", .help = "Mean one-way time of a message of link.size, without software."},
    {"latency_p50_s", RESULT(latency_p50_s), FC_UNIT_SECONDS, .label = "Median latency",
     .help = "The one-way time that half the messages meet."},
    {"latency_p99_s", RESULT(latency_p99_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "p99 latency", .help = "The one-way time that 99% of the messages meet."},
    {"message_time_s", RESULT(message_time_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "Program to program", .help = "Latency with the software at both ends."},
    {"round_trip_s", RESULT(round_trip_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "Credit round trip",
     .help = "A credit's trip out and back on the route's slowest cable; a small window gives "
             "window / round trip. It has no endpoints or switches, so latency_s can be longer."},
    {"codeword_loss", RESULT(codeword_loss), FC_UNIT_PROBABILITY,
     FC_COLUMN_DEFAULT | FC_COLUMN_KEPT, .label = "Codeword loss",
     .help = "The share of codewords that FEC cannot correct; without FEC, of full packets hit."},
    {"frame_loss", RESULT(frame_loss), FC_UNIT_PROBABILITY, .label = "Frame loss",
     .help = "The chance that one cable loses a packet of a message of link.size."},
    {"goodput_bytes_per_s", RESULT(goodput.bytes_per_s), FC_UNIT_BYTES_PER_S, FC_COLUMN_DEFAULT,
     .label = "Goodput", .help = "Payload through one port, in a stream of full packets."},
    {"efficiency", RESULT(efficiency), FC_UNIT_FRACTION, FC_COLUMN_DEFAULT, .label = "Efficiency",
     .help = "Goodput over the port's nominal rate."},
    {"full_window_bytes", RESULT(full_window_bytes), FC_UNIT_BYTES, FC_COLUMN_DEFAULT,
     .label = "Window for full rate", .help = "The smallest credit window that does not throttle."},
    {"limit", RESULT(limit), .flags = FC_COLUMN_DEFAULT, .label = "Limit",
     .help = "What takes the most from the nominal rate."},
    {"fabric", RESULT(fabric), .flags = FC_COLUMN_KEPT, .choices = fc_probed_fabric_names,
     .label = "Fabric", .help = "The fabric whose link was studied."},

    {"endpoint_s", RESULT(budget.endpoint_s), FC_UNIT_SECONDS, .label = "Endpoints",
     .help = "Latency in both endpoints."},
    {"serdes_s", RESULT(budget.serdes_s), FC_UNIT_SECONDS, .label = "SerDes",
     .help = "Latency in the SerDes of every cable."},
    {"fec_s", RESULT(budget.fec_s), FC_UNIT_SECONDS, .label = "FEC",
     .help = "Latency in the FEC of every cable."},
    {"optics_s", RESULT(budget.optics_s), FC_UNIT_SECONDS, .label = "Optics",
     .help = "Latency in optical modules."},
    {"cable_s", RESULT(budget.cable_s), FC_UNIT_SECONDS, .label = "Cables",
     .help = "Time of flight."},
    {"switch_s", RESULT(budget.switch_s), FC_UNIT_SECONDS, .label = "Switches",
     .help = "Latency inside the switches."},
    {"first_bit_s", RESULT(budget.first_bit_s), FC_UNIT_SECONDS, .label = "First bit",
     .help = "Latency without serialisation, queueing and retries."},
    {"serialisation_s", RESULT(budget.serialisation_s), FC_UNIT_SECONDS, .label = "Serialisation",
     .help = "Time to put the message on the wire, and to store it in switches that do."},
    {"queueing_s", RESULT(budget.queueing_s), FC_UNIT_SECONDS, .label = "Queueing",
     .help = "Mean wait behind the load, at all ports of the route."},
    {"retry_s", RESULT(budget.retry_s), FC_UNIT_SECONDS, .label = "Retries",
     .help = "Mean time lost to sending the message again."},
    {"most_hops", DETAIL(most_hops, FC_UNIT_COUNT), .label = "Most hops",
     .help = "The most switches that meet link.latency_target; empty if no route does."},
    {"control_latency_s", DETAIL(control_latency_s, FC_UNIT_SECONDS), .label = "Priority latency",
     .help = "Mean latency of a message that goes ahead of the queues."},

    {"framing_efficiency", RESULT(goodput.framing), FC_UNIT_FRACTION, .label = "Framing efficiency",
     .help = "Payload over what a full packet takes on the wire."},
    {"retry_efficiency", RESULT(goodput.retries), FC_UNIT_FRACTION, .label = "Retry efficiency",
     .help = "The share of a stream that is not sent again."},
    {"stream_bytes_per_s", DETAIL(stream_bytes_per_s, FC_UNIT_BYTES_PER_S),
     .label = "Message goodput", .help = "Goodput of a stream of messages of link.size."},
    {"pfc_headroom_bytes", RESULT(pfc_headroom_bytes), FC_UNIT_BYTES, .label = "PFC headroom",
     .help = "Buffer that each lossless priority needs above its pause threshold."},
    {"replay_flits", RESULT(replay_units), FC_UNIT_COUNT, .label = "Replay buffer, flits",
     .help = "Flits, or else packets, that link replay must hold for the full rate."},
    {"replay_bytes", RESULT(replay_bytes), FC_UNIT_BYTES, .label = "Replay buffer",
     .help = "The same in bytes."},
    {"longest_cable_m", DETAIL(longest_cable_m, FC_UNIT_METRES), .label = "Longest cable",
     .help = "The longest cable that a given credit window keeps at the full rate."},

    {"output_ber", DETAIL(output_ber, FC_UNIT_PROBABILITY), .label = "BER after FEC",
     .help = "Bit error rate after correction."},
    {"tolerated_ber", DETAIL(tolerated_ber, FC_UNIT_PROBABILITY), .label = "Tolerated BER",
     .help = "The highest raw BER that the code corrects to link.target_ber."},
    {"coding_gain_db", DETAIL(coding_gain_db, FC_UNIT_DECIBELS), .label = "Coding gain",
     .help = "Signal-to-noise ratio that the code saves at link.target_ber."},
    {"time_between_losses_s", DETAIL(time_between_losses_s, FC_UNIT_SECONDS),
     .label = "Time between losses",
     .help = "Mean time between losses anywhere in the fabric; empty past a billion years."},
    {"break_even_ber", DETAIL(break_even.latency_ber, FC_UNIT_PROBABILITY),
     .label = "Break-even BER",
     .help = "Above it, the lighter of fec and link.rival_fec has the higher mean latency."},
    {"goodput_break_even_ber", DETAIL(break_even.goodput_ber, FC_UNIT_PROBABILITY),
     .label = "Break-even BER for goodput",
     .help = "Above it, that code costs over 1% of goodput."},

    {"load_s", DETAIL(access[FC_ACCESS_LOAD].latency_s, FC_UNIT_SECONDS), .label = "Remote load",
     .help = "Time until a load of link.size has its data."},
    {"store_s", DETAIL(access[FC_ACCESS_STORE].latency_s, FC_UNIT_SECONDS), .label = "Remote store",
     .help = "Time until a store of link.size is visible."},
    {"load_bytes_per_s", DETAIL(access_bytes_per_s[FC_ACCESS_LOAD], FC_UNIT_BYTES_PER_S),
     .label = "Load throughput", .help = "Of independent loads of link.size through one port."},
    {"store_bytes_per_s", DETAIL(access_bytes_per_s[FC_ACCESS_STORE], FC_UNIT_BYTES_PER_S),
     .label = "Store throughput", .help = "Of independent stores of link.size through one port."},
    {"atomics_per_s", DETAIL(access[FC_ACCESS_ATOMIC].per_s, FC_UNIT_PER_S), .label = "Atomics",
     .help = "Independent atomic operations through one port."},
    {"rdma_wins_bytes", DETAIL(message_wins_bytes[FC_ACCESS_LOAD], FC_UNIT_BYTES),
     .label = "RDMA wins above", .help = "The transfer at which one message beats these loads."},
    {"local_fence_s", DETAIL(fence_s[FC_FENCE_LOCAL], FC_UNIT_SECONDS), .label = "Local fence",
     .help = "A fence inside one GPU."},
    {"global_fence_s", DETAIL(fence_s[FC_FENCE_GLOBAL], FC_UNIT_SECONDS), .label = "Global fence",
     .help = "A fence over the GPUs of one node."},
    {"cluster_fence_s", DETAIL(fence_s[FC_FENCE_CLUSTER], FC_UNIT_SECONDS),
     .label = "Cluster fence", .help = "A fence and a barrier over link.fence_gpus."},

    {"incast_time_s", DETAIL(incast.time_s, FC_UNIT_SECONDS), .label = "Incast time",
     .help = "Time until the receiver has every sender's data."},
    {"incast_queue_bytes", DETAIL(incast.queue_bytes, FC_UNIT_BYTES), .label = "Incast queue",
     .help = "The peak of the queue at the receiver's switch port."},
    {"incast_blocked_s", DETAIL(incast.blocked_s, FC_UNIT_SECONDS), .label = "Incast blocking",
     .help = "How long the full buffer stalls traffic to other receivers."},
};

const fc_study fc_link_study = {
    .name = "link",
    .summary = "Latency budget, FEC, goodput, credit window and queueing of one link",
    .examples = "fabricast link --set network.link=roce-400g --set link.hops=3\n"
                "fabricast link --set scale_up.link=ualink-200g --set link.latency_target=1us\n"
                "fabricast link --set network.ber=1e-5 --sweep network.fec=rs272,rs528,rs544\n"
                "fabricast link --sweep network.credit_window=4KiB..64KiB:x2\n"
                "fabricast link --sweep network.load=0..1:+0.1 --format csv",
    .reads.sections = "link network scale_up",
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_link_result),
    .skips_system = true,
    .evaluate = evaluate,
    .describe = fc_link_describe,
    .explain = fc_link_explain};
