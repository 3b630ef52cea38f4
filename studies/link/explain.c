/* The link study's terms, each with its formula. */
#include "studies/link/parts.h"

static void explain_fec(const fc_link_result *result, fc_document *document) {
    const fc_link *link = &result->link;
    const fc_fec *fec = &link->fec;
    const fc_bit_errors errors = link->spec.fec.errors;
    fc_doc_term(document, "line rate", CELL(fec->line_bits_per_s, BITS_PER_S),
                "rate %s x line coding / code rate of standard_fec %s",
                SHOW(link->spec.rate_bits_per_s, BITS_PER_S),
                fc_fec_names[link->spec.fec.standard]);
    fc_doc_term(document, "data rate", CELL(fec->data_bits_per_s, BITS_PER_S),
                "rate x min(1, code rate %.4f / that of standard_fec)",
                fc_fec_code_rate(fec->code));
    if (fec->code.n == 0) {
        fc_doc_term(document, "packet loss", CELL(result->codeword_loss, PROBABILITY),
                    "1 - (1 - ber %g / burst length %g)^(8 x %g B)", errors.ber, errors.burst_bits,
                    link->packet_bytes);
        return;
    }
    fc_doc_term(document, "FEC delay", CELL(fc_fec_latency_s(fec), SECONDS),
                "%lld ways x %lld x %lld bits / line rate + decoding %s", (long long)fec->code.ways,
                (long long)fec->code.n, (long long)fec->code.m, SHOW(fec->decode_s, SECONDS));
    fc_doc_term(document, "codeword loss", CELL(fec->codeword_loss, PROBABILITY),
                "P(over %lld of %lld symbols wrong) at ber %g in bursts of %g",
                (long long)fc_fec_corrected(fec->code), (long long)fec->code.n, errors.ber,
                errors.burst_bits);
    fc_doc_term(document, "frame loss", CELL(result->frame_loss, PROBABILITY),
                "1 - (1 - codeword loss)^(ways + frame bits / data bits of a codeword)");
}

static void explain_latency(const fc_link_result *result, fc_route route, fc_document *document) {
    const fc_link *link = &result->link;
    const fc_latency_budget *budget = &result->budget;
    const double cables = route.switches + 1;
    fc_doc_term(document, "first bit", CELL(budget->first_bit_s, SECONDS),
                "endpoints %s + %g cables x (SerDes %s + FEC delay) + optics %s + flight %s + %g "
                "switches x %s",
                SHOW(budget->endpoint_s, SECONDS), cables, SHOW(link->spec.serdes_s, SECONDS),
                SHOW(budget->optics_s, SECONDS), SHOW(budget->cable_s, SECONDS), route.switches,
                SHOW(link->spec.switch_s, SECONDS));
    fc_doc_term(document, "serialisation", CELL(budget->serialisation_s, SECONDS),
                "first packet / data rate%s + the rest / (data rate x ceiling x retry efficiency x "
                "(1 - rho))",
                link->spec.switching == FC_SWITCHING_STORE_AND_FORWARD ? " x cables" : "");
    fc_doc_term(document, "queueing", CELL(budget->queueing_s, SECONDS),
                "%g ports x rho S (1 + cv^2) / (2 (1 - rho)); rho = %.3g, S = %s, cv = %g", cables,
                link->queue.utilisation, SHOW(link->queue.service_s, SECONDS),
                link->queue.service_cv);
    fc_doc_term(document, "retries", CELL(budget->retry_s, SECONDS), "%s",
                link->spec.retry.kind == FC_RETRY_LINK
                    ? "cables x q / (1 - q) x (round trip + packet); q = frame loss"
                    : "q / (1 - q) x (2 x first bit + retry_timeout); q = loss along the route");
    fc_doc_term(document, "latency", CELL(budget->total_s, SECONDS),
                "first bit + serialisation + queueing + retries");
    fc_doc_term(document, "program to program", CELL(result->message_time_s, SECONDS),
                "latency + software %s", SHOW(link->spec.software_s, SECONDS));
}

static void explain_goodput(const fc_link_result *result, fc_document *document) {
    const fc_link *link = &result->link;
    const fc_goodput *goodput = &result->goodput;
    fc_doc_term(document, "round trip", CELL(result->round_trip_s, SECONDS),
                "2 x (SerDes + FEC delay + optics + flight of the slowest cable) + turnaround %s + "
                "one credit %s",
                SHOW(link->spec.turnaround_s, SECONDS), SHOW(link->credits.credit_s, SECONDS));
    fc_doc_term(document, "window for full rate", CELL(result->full_window_bytes, BYTES),
                "(ceil(round trip / one credit) + batch %g - 1) x %g B x %lld channels",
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
                "(1 - q) / (1 + N q); q = loss of a flit or packet, N = those resent with it");
    fc_doc_term(document, "goodput", CELL(goodput->bytes_per_s, BYTES_PER_S),
                "data rate x framing x ceiling x retry efficiency x (1 - rho)");
}

void fc_link_explain(const fc_case *input, const void *result, fc_document *document) {
    explain_fec(result, document);
    explain_latency(result, fc_link_subject_of(&input->scenario).route, document);
    explain_goodput(result, document);
}
