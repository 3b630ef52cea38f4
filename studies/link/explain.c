/* The link study's terms. Each formula can be worked out from the numbers in it; what follows a
 * semicolon is a remark. */
#include "studies/link/parts.h"

static void explain_codewords(const fc_link_result *result, fc_message message,
                              fc_document *document) {
    const fc_link *link = &result->link;
    const fc_fec *fec = &link->fec;
    const fc_bit_errors errors = link->spec.fec.errors;
    const long long symbols = fec->code.n;
    const long long bits = fec->code.m;
    const long long ways = fec->code.ways;
    const long long corrected = fc_fec_corrected(fec->code);
    fc_doc_term(document, "FEC delay", CELL(fc_fec_latency_s(fec), SECONDS),
                "%lld ways x %lld symbols x %lld bits / line rate %s + decoding %s", ways, symbols,
                bits, SHOW(fec->line_bits_per_s, BITS_PER_S), SHOW(fec->decode_s, SECONDS));
    if (errors.burst_bits > 1) {
        fc_doc_term(
            document, "codeword loss", CELL(fec->codeword_loss, PROBABILITY),
            "P(over %lld of %lld symbols wrong) in a Markov chain of ber %g and bursts of %g",
            corrected, symbols, errors.ber, errors.burst_bits);
    } else {
        fc_doc_term(
            document, "codeword loss", CELL(fec->codeword_loss, PROBABILITY),
            "binomial_tail(over %lld, of %lld symbols, each wrong at 1 - (1 - ber %g)^%lld)",
            corrected, symbols, errors.ber, bits);
    }
    fc_doc_term(document, "frame loss", CELL(result->frame_loss, PROBABILITY),
                "1 - (1 - codeword loss %.3g)^(%lld ways + 8 x %g B / %g data bits in a codeword)",
                fec->codeword_loss, ways, message.first_packet_s * link->port_bytes_per_s,
                fec->block_bits / (double)ways);
}

static void explain_fec(const fc_link_result *result, fc_message message, fc_document *document) {
    const fc_link *link = &result->link;
    const fc_fec *fec = &link->fec;
    const double rate = link->spec.rate_bits_per_s;
    fc_doc_term(document, "line rate", CELL(fec->line_bits_per_s, BITS_PER_S),
                "rate %s x line coding %.4f / code rate %.4f of standard_fec %s",
                SHOW(rate, BITS_PER_S), fec->line_bits_per_s * fec->standard_code_rate / rate,
                fec->standard_code_rate, fc_fec_names[link->spec.fec.standard]);
    fc_doc_term(document, "data rate", CELL(fec->data_bits_per_s, BITS_PER_S),
                "rate %s x min(1, code rate %.4f / the standard one %.4f)", SHOW(rate, BITS_PER_S),
                fc_fec_code_rate(fec->code), fec->standard_code_rate);
    if (fec->code.n > 0) {
        explain_codewords(result, message, document);
        return;
    }
    fc_doc_term(document, "packet loss", CELL(result->codeword_loss, PROBABILITY),
                "1 - (1 - ber %g / burst length %g)^(8 x %g B)", link->spec.fec.errors.ber,
                link->spec.fec.errors.burst_bits, link->packet_bytes);
}

static void explain_retries(const fc_link_result *result, fc_message message, double cables,
                            fc_document *document) {
    const fc_cell value = CELL(result->budget.retry_s, SECONDS);
    const double loss = result->frame_loss;
    if (result->link.spec.retry.kind == FC_RETRY_LINK) {
        fc_doc_term(document, "retries", value,
                    "%g cables x frame loss %.3g / (1 - %.3g) x (round trip %s + packet %s)",
                    cables, loss, loss, SHOW(result->round_trip_s, SECONDS),
                    SHOW(message.first_packet_s, SECONDS));
    } else {
        fc_doc_term(
            document, "retries", value,
            "(1 / (1 - frame loss %.3g)^%g cables - 1) x (2 x first bit %s + retry_timeout %s)",
            loss, cables, SHOW(result->budget.first_bit_s, SECONDS),
            SHOW(result->link.spec.retry.timeout_s, SECONDS));
    }
}

static void explain_latency(const fc_link_result *result, fc_route route, fc_message message,
                            fc_document *document) {
    const fc_link *link = &result->link;
    const fc_latency_budget *budget = &result->budget;
    const fc_goodput *goodput = &result->goodput;
    const fc_queue queue = link->queue;
    const double cables = route.switches + 1;
    fc_doc_term(document, "first bit", CELL(budget->first_bit_s, SECONDS),
                "endpoints %s + %g cables x (SerDes %s + FEC delay %s) + optics %s + flight %s + "
                "%g switches x %s",
                SHOW(budget->endpoint_s, SECONDS), cables, SHOW(link->spec.serdes_s, SECONDS),
                SHOW(fc_fec_latency_s(&link->fec), SECONDS), SHOW(budget->optics_s, SECONDS),
                SHOW(budget->cable_s, SECONDS), route.switches, SHOW(link->spec.switch_s, SECONDS));
    fc_doc_term(document, "serialisation", CELL(budget->serialisation_s, SECONDS),
                "8 x (%g x first packet %s + the rest %s / (ceiling %s x retry efficiency %s x (1 "
                "- rho %.3g))) / data rate %s",
                link->spec.switching == FC_SWITCHING_STORE_AND_FORWARD ? cables : 1,
                SHOW(message.first_packet_s * link->port_bytes_per_s, BYTES),
                SHOW(message.rest_s * link->port_bytes_per_s, BYTES),
                SHOW(goodput->ceiling, FRACTION), SHOW(goodput->retries, FRACTION),
                queue.utilisation, SHOW(link->fec.data_bits_per_s, BITS_PER_S));
    fc_doc_term(document, "queueing", CELL(budget->queueing_s, SECONDS),
                "%g ports x rho %.3g x a packet %s x (1 + cv %g^2) / (2 x (1 - rho %.3g))", cables,
                queue.utilisation, SHOW(queue.service_s, SECONDS), queue.service_cv,
                queue.utilisation);
    explain_retries(result, message, cables, document);
    fc_doc_term(document, "latency", CELL(budget->total_s, SECONDS),
                "first bit %s + serialisation %s + queueing %s + retries %s",
                SHOW(budget->first_bit_s, SECONDS), SHOW(budget->serialisation_s, SECONDS),
                SHOW(budget->queueing_s, SECONDS), SHOW(budget->retry_s, SECONDS));
    fc_doc_term(document, "program to program", CELL(result->message_time_s, SECONDS),
                "latency %s + software %s", SHOW(budget->total_s, SECONDS),
                SHOW(link->spec.software_s, SECONDS));
}

static void explain_goodput(const fc_link_result *result, fc_document *document) {
    const fc_link *link = &result->link;
    const fc_goodput *goodput = &result->goodput;
    fc_doc_term(document, "round trip", CELL(result->round_trip_s, SECONDS),
                "2 x (SerDes %s + FEC delay %s + optics and flight of the slowest cable %s) + "
                "turnaround %s + one credit %s",
                SHOW(link->spec.serdes_s, SECONDS), SHOW(fc_fec_latency_s(&link->fec), SECONDS),
                SHOW((result->round_trip_s - fc_link_cableless_round_trip_s(link)) / 2, SECONDS),
                SHOW(link->spec.turnaround_s, SECONDS), SHOW(link->credits.credit_s, SECONDS));
    fc_doc_term(document, "window for full rate", CELL(result->full_window_bytes, BYTES),
                "(ceil(round trip %s / one credit %s) + batch %g - 1) x %g B x %lld channels",
                SHOW(result->round_trip_s, SECONDS), SHOW(link->credits.credit_s, SECONDS),
                link->credits.batch, link->spec.credits.credit_bytes,
                (long long)link->spec.credits.channels);
    fc_doc_term(document, "framing", CELL(goodput->framing, FRACTION),
                "payload %g B / %g B on the wire", link->spec.framing.payload_bytes,
                link->packet_bytes);
    fc_doc_term(document, "ceiling", CELL(goodput->ceiling, FRACTION),
                "min(credit window %s, replay buffer %s, packet rate %s, crossbar %s)",
                SHOW(goodput->credits, FRACTION), SHOW(goodput->replay_buffer, FRACTION),
                SHOW(goodput->packet_rate, FRACTION), SHOW(goodput->crossbar, FRACTION));
    fc_doc_term(document, "retry efficiency", CELL(goodput->retries, FRACTION),
                "(1 - q %.3g) / (1 + %.3g resent x q %.3g); q is the loss of a flit or packet",
                goodput->loss, goodput->resent, goodput->loss);
    fc_doc_term(document, "goodput", CELL(goodput->bytes_per_s, BYTES_PER_S),
                "data rate %s / 8 x framing %s x ceiling %s x retry efficiency %s x (1 - rho %.3g)",
                SHOW(link->fec.data_bits_per_s, BITS_PER_S), SHOW(goodput->framing, FRACTION),
                SHOW(goodput->ceiling, FRACTION), SHOW(goodput->retries, FRACTION),
                link->queue.utilisation);
}

void fc_link_explain(const fc_case *input, const void *result, fc_document *document) {
    const fc_link_result *answer = result;
    const fc_message message =
        fc_link_message(&answer->link, input->scenario.link_probe.size_bytes);
    explain_fec(answer, message, document);
    explain_latency(answer, fc_link_subject_of(&input->scenario).route, message, document);
    explain_goodput(answer, document);
}
