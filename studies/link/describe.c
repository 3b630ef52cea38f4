/* The link study for people: the answer, latency, goodput, buffers and errors. */
#include "studies/link/parts.h"

static void describe_answer(const fc_link_subject *subject, const fc_link_probe_spec *probe,
                            const fc_link_result *result, fc_document *document) {
    FC_DOC_SAY(document,
               "%s (%s) carries %s across %s switch%s in %s, and one port delivers %s: %s of its "
               "%s. The largest loss is to %s.",
               fc_preset_of(subject->spec->preset)->title, subject->section,
               SHOW(probe->size_bytes, BYTES), SHOW(subject->route.switches, COUNT),
               probe->switches == 1 ? "" : "es", SHOW(result->budget.total_s, SECONDS),
               SHOW(result->goodput.bytes_per_s, BYTES_PER_S), SHOW(result->efficiency, FRACTION),
               SHOW(subject->spec->rate_bits_per_s, BITS_PER_S), result->limit);
    if (probe->latency_target_s == 0) {
        return;
    }
    const double hops = result->details.most_hops;
    if (fc_is_absent(hops)) {
        FC_DOC_SAY(document, "Even a direct cable misses the target of %s.",
                   SHOW(probe->latency_target_s, SECONDS));
    } else {
        FC_DOC_SAY(document, "The target of %s allows %s%s switch%s.",
                   SHOW(probe->latency_target_s, SECONDS), hops < FC_MOST_HOPS ? "" : "at least ",
                   SHOW(hops, COUNT), hops == 1 ? "" : "es");
    }
}

static fc_cell cables_of(const fc_link_subject *subject, fc_document *document) {
    const fc_route route = subject->route;
    const fc_cable_spec *cable = &subject->spec->cable;
    const fc_cell edges = fc_doc_format(
        document, "%.0f x %s %s", fc_min(route.switches + 1, 2), SHOW(route.edge_cable_m, METRES),
        fc_medium_names[fc_cable_medium(cable, route.edge_cable_m)]);
    if (route.switches < 2) {
        return edges;
    }
    return fc_doc_format(document, "%s, %.0f x %s %s", edges.text, route.switches - 1,
                         SHOW(route.trunk_cable_m, METRES),
                         fc_medium_names[fc_cable_medium(cable, route.trunk_cable_m)]);
}

static fc_cell code_of(const fc_fec *fec, fc_document *document) {
    const fc_fec_code code = fec->code;
    if (code.n == 0) {
        return fc_text("none");
    }
    return fc_doc_format(document, "RS(%lld,%lld), %lld-way", (long long)code.n, (long long)code.k,
                         (long long)code.ways);
}

static void describe_latency(const fc_link_subject *subject, const fc_link_result *result,
                             fc_document *document) {
    const fc_link *link = &result->link;
    const fc_latency_budget *budget = &result->budget;
    const struct {
        const char *label;
        double time_s;
        fc_cell basis;
    } items[] = {
        {"Endpoints", budget->endpoint_s, fc_text(NULL)},
        {"SerDes", budget->serdes_s, fc_text(NULL)},
        {"FEC", budget->fec_s, code_of(&link->fec, document)},
        {"Optics", budget->optics_s, fc_text(NULL)},
        {"Cables", budget->cable_s, cables_of(subject, document)},
        {"Switches", budget->switch_s,
         fc_doc_format(document, "%s each, port to port",
                       SHOW(link->spec.switch_s + link->phy_s, SECONDS))},
        {"Serialisation", budget->serialisation_s,
         fc_text(fc_switching_names[link->spec.switching])},
        {"Queueing", budget->queueing_s,
         fc_doc_format(document, "%s load", SHOW(link->spec.load, FRACTION))},
        {"Retries", budget->retry_s, fc_text(fc_retry_names[link->spec.retry.kind])},
    };
    const double smallest_shown_s = 1e-12;
    FC_DOC_HEADING(document, "Latency, one way");
    FC_DOC_TABLE(document, "Item", "Time", "Share", "Basis");
    for (size_t i = 0; i < FC_COUNT_OF(items); i++) {
        if (items[i].time_s >= smallest_shown_s) {
            FC_DOC_ROW(document, fc_text(items[i].label), CELL(items[i].time_s, SECONDS),
                       CELL(items[i].time_s / budget->total_s, FRACTION), items[i].basis);
        }
    }
    FC_DOC_ROW(document, fc_text("Mean"), CELL(budget->total_s, SECONDS), CELL(1, FRACTION));
    fc_doc_fact(document, "First bit", CELL(budget->first_bit_s, SECONDS));
    fc_doc_fact(document, "Median", CELL(result->latency_p50_s, SECONDS));
    fc_doc_fact(document, "99th percentile", CELL(result->latency_p99_s, SECONDS));
    if (link->spec.load > 0) {
        fc_doc_fact(document, "Mean with priority",
                    CELL(result->details.control_latency_s, SECONDS));
    }
    fc_doc_fact(document, "Program to program", CELL(result->message_time_s, SECONDS));
}

/* Each row is what remains after it; mechanisms that take nothing visible are left out. */
static void describe_goodput(const fc_link_probe_spec *probe, const fc_link_result *result,
                             fc_document *document) {
    const fc_link *link = &result->link;
    const fc_goodput *goodput = &result->goodput;
    const double nominal = link->spec.rate_bits_per_s / FC_BITS_PER_BYTE;
    const double framed = link->port_bytes_per_s * goodput->framing;
    const struct {
        const char *label;
        double at_most;
    } steps[] = {
        {"After extra FEC parity", link->port_bytes_per_s},
        {"After framing", framed},
        {"Within the packet rate", framed * goodput->packet_rate},
        {"Within the crossbar", framed * goodput->crossbar},
        {"Within the credit window", framed * goodput->credits},
        {"Within the replay buffer", framed * goodput->replay_buffer},
        {"After retries", goodput->bytes_per_s / goodput->load},
        {"Beside the load", goodput->bytes_per_s},
    };
    const double visible = 0.9999;
    double remaining = nominal;
    FC_DOC_HEADING(document, "Goodput of one port");
    FC_DOC_TABLE(document, "Stage", "Rate", "Of nominal");
    FC_DOC_ROW(document, fc_text("Nominal"), CELL(nominal, BYTES_PER_S), CELL(1, FRACTION));
    for (size_t i = 0; i < FC_COUNT_OF(steps); i++) {
        if (steps[i].at_most < remaining * visible) {
            remaining = steps[i].at_most;
            FC_DOC_ROW(document, fc_text(steps[i].label), CELL(remaining, BYTES_PER_S),
                       CELL(remaining / nominal, FRACTION));
        }
    }
    const double stream = result->details.stream_bytes_per_s;
    FC_DOC_ROW(document,
               fc_doc_format(document, "In messages of %s", SHOW(probe->size_bytes, BYTES)),
               CELL(stream, BYTES_PER_S), CELL(stream / nominal, FRACTION));
}

static void describe_buffers(const fc_link_result *result, fc_document *document) {
    const fc_link_spec *spec = &result->link.spec;
    FC_DOC_HEADING(document, "Buffers");
    fc_doc_fact(document, "Round trip of one cable", CELL(result->round_trip_s, SECONDS));
    fc_doc_fact(document, "Window for the full rate", CELL(result->full_window_bytes, BYTES));
    if (spec->credits.window_bytes > 0) {
        fc_doc_fact(document, "Window given", CELL(spec->credits.window_bytes, BYTES));
        fc_doc_fact(document, "Longest cable at the full rate",
                    result->details.longest_cable_m > 0
                        ? CELL(result->details.longest_cable_m, METRES)
                        : fc_text("none"));
    }
    if (spec->credits.kind == FC_FLOW_PFC && spec->credits.window_bytes > 0) {
        FC_DOC_NOTE(document,
                    "This link pauses (PFC) and has no credits: credit_window is taken as "
                    "its buffer below the pause threshold.");
    }
    if (spec->credits.kind == FC_FLOW_PFC) {
        fc_doc_fact(document, "PFC headroom per priority", CELL(result->pfc_headroom_bytes, BYTES));
    }
    if (spec->retry.kind == FC_RETRY_LINK) {
        fc_doc_fact(
            document,
            fc_doc_format(document, "Replay buffer for a round trip of %s",
                          SHOW(fc_max(result->round_trip_s, spec->design_round_trip_s), SECONDS))
                .text,
            fc_doc_format(document, "%s %s, %s", SHOW(result->replay_units, COUNT),
                          spec->framing.flit_bytes > 0 ? "flits" : "packets",
                          SHOW(result->replay_bytes, BYTES)));
    }
}

static void describe_break_even(const fc_link_details *details, fc_document *document) {
    const char *light = fc_fec_names[details->light_fec];
    const char *strong = fc_fec_names[details->strong_fec];
    if (!fc_is_absent(details->break_even.latency_ber)) {
        FC_DOC_SAY(document, "FEC %s has a lower mean latency than %s up to a raw BER of %s.",
                   light, strong, SHOW(details->break_even.latency_ber, PROBABILITY));
    }
    if (!fc_is_absent(details->break_even.goodput_ber)) {
        FC_DOC_SAY(document, "FEC %s keeps within %s of the goodput of %s up to a raw BER of %s.",
                   light, SHOW(FC_GOODPUT_MARGIN, FRACTION), strong,
                   SHOW(details->break_even.goodput_ber, PROBABILITY));
    }
}

static void describe_errors(const fc_link_probe_spec *probe, const fc_link_result *result,
                            fc_document *document) {
    const fc_link *link = &result->link;
    const fc_link_details *details = &result->details;
    FC_DOC_HEADING(document, "Errors");
    fc_doc_fact(document, "Raw BER", CELL(link->spec.fec.errors.ber, PROBABILITY));
    if (link->fec.code.n > 0) {
        fc_doc_fact(document, "Parity's share of the line",
                    CELL(1 - fc_fec_code_rate(link->fec.code), FRACTION));
        fc_doc_fact(document, "Codeword loss", CELL(result->codeword_loss, PROBABILITY));
        fc_doc_fact(document, "Coding gain",
                    fc_doc_format(document, "%s (BER %s to %s)",
                                  SHOW(details->coding_gain_db, DECIBELS),
                                  SHOW(details->tolerated_ber, PROBABILITY),
                                  SHOW(probe->target_ber, PROBABILITY)));
    }
    fc_doc_fact(document, "Frame loss on one cable", CELL(result->frame_loss, PROBABILITY));
    fc_doc_fact(document,
                fc_doc_format(document, "Time between losses on %s cable%s",
                              SHOW(details->fabric_cables, COUNT),
                              details->fabric_cables == 1 ? "" : "s")
                    .text,
                fc_is_absent(details->time_between_losses_s)
                    ? fc_text("over a billion years")
                    : CELL(details->time_between_losses_s, SECONDS));
    describe_break_even(details, document);
}

static void describe_basis(const fc_scenario *scenario, const fc_link_subject *subject,
                           fc_document *document) {
    const fc_probed_fabric other =
        subject->which == FC_PROBE_NETWORK ? FC_PROBE_SCALE_UP : FC_PROBE_NETWORK;
    if (!subject->spec->measured) {
        FC_DOC_NOTE(
            document,
            "The model of %s has not been checked against measurements. These figures rest on its "
            "specification and on assumptions; --explain marks which is which.",
            fc_preset_of(subject->spec->preset)->title);
    }
    if (scenario->link_probe.fabric == FC_PROBE_AUTO) {
        FC_DOC_NOTE(document, "This is the %s link; --set link.fabric=%s shows the other.",
                    subject->section, fc_probed_fabric_names[other]);
    }
}

void fc_link_describe(const fc_case *input, const void *result, fc_document *document) {
    const fc_link_subject subject = fc_link_subject_of(&input->scenario);
    const fc_link_probe_spec *probe = &input->scenario.link_probe;
    describe_answer(&subject, probe, result, document);
    describe_latency(&subject, result, document);
    describe_goodput(probe, result, document);
    describe_buffers(result, document);
    describe_errors(probe, result, document);
    fc_link_describe_traffic(input, result, document);
    describe_basis(&input->scenario, &subject, document);
}
