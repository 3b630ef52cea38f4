/* The `collective` study's terms. Each formula can be worked out from the numbers in it; what
 * follows a semicolon is a remark. */
#include "analysis/shorthand.h"
#include "model/terms.h"
#include "studies/collective/study.h"

static const char *term_name(fc_document *document, const char *section, const char *term) {
    return fc_doc_format(document, "%s %s", section, term).text;
}

/* The time of one fabric's hops and peers. */
static double hops_s(const fc_fabric_path *fabric, const fc_fabric_terms *own, double hop_factor) {
    return own->hops * (own->hop_s + own->handshake_s * (hop_factor - 1) + own->slice_s) +
           own->peers * fabric->transport->peer_overhead_s;
}

static void explain_hops(const char *section, const fc_fabric_path *fabric,
                         const fc_fabric_terms *own, const fc_terms *terms, fc_document *document) {
    const fc_transport_spec *transport = fabric->transport;
    const double factor = terms->protocol.hop_factor;
    fc_doc_term(document, term_name(document, section, "hop"), CELL(own->hop_s, SECONDS),
                "the route %s + hop_overhead %s",
                SHOW(own->hop_s - transport->hop_overhead_s, SECONDS),
                SHOW(transport->hop_overhead_s, SECONDS));
    fc_doc_term(document, term_name(document, section, "slice"), CELL(own->slice_s, SECONDS),
                "slice_time %s x sqrt(min(1, a step %s / slice_size %s))",
                SHOW(transport->slice_s, SECONDS), SHOW(terms->step_bytes, BYTES),
                SHOW(transport->slice_bytes, BYTES));
    fc_doc_term(document, term_name(document, section, "hops"),
                CELL(hops_s(fabric, own, factor), SECONDS),
                "%.4g x (hop %s + its handshake %s x (protocol's factor %.4g - 1) + slice %s) + "
                "%.4g peers x %s",
                own->hops, SHOW(own->hop_s, SECONDS), SHOW(own->handshake_s, SECONDS), factor,
                SHOW(own->slice_s, SECONDS), own->peers, SHOW(transport->peer_overhead_s, SECONDS));
}

static void explain_transfer(const char *section, const fc_fabric_path *fabric,
                             const fc_fabric_terms *own, fc_document *document) {
    const double efficiency = fabric->transport->efficiency;
    const double wire_bytes_per_s = fabric->neighbour_bytes_per_s * efficiency;
    const char *name = term_name(document, section, "rate");
    if (own->most_bytes_per_s > 0) {
        fc_doc_term(document, name,
                    CELL(fc_min(wire_bytes_per_s, own->most_bytes_per_s), BYTES_PER_S),
                    "min(goodput of each GPU %s x transport_efficiency %s, what hosts and long "
                    "links pass %s)",
                    SHOW(fabric->neighbour_bytes_per_s, BYTES_PER_S), SHOW(efficiency, FRACTION),
                    SHOW(own->most_bytes_per_s, BYTES_PER_S));
    } else {
        fc_doc_term(
            document, name, CELL(wire_bytes_per_s, BYTES_PER_S),
            "goodput of each GPU %s x transport_efficiency %s; an all-to-all's goodput is %s",
            SHOW(fabric->neighbour_bytes_per_s, BYTES_PER_S), SHOW(efficiency, FRACTION),
            SHOW(fabric->exchange_bytes_per_s, BYTES_PER_S));
    }
    fc_doc_term(document, term_name(document, section, "transfer"), CELL(own->protocol_s, SECONDS),
                "%s from the busiest GPU / (rate %s x the algorithm's share %s x the protocol's "
                "%s); set by: %s",
                SHOW(own->bytes, BYTES), SHOW(own->bytes_per_s, BYTES_PER_S),
                SHOW(own->bytes / own->bytes_per_s / own->simple_s, FRACTION),
                SHOW(own->simple_s / own->protocol_s, FRACTION), fc_limit_names[own->limit]);
}

static void explain_fabric(const char *section, const fc_fabric_path *fabric,
                           const fc_fabric_terms *own, const fc_terms *terms,
                           fc_document *document) {
    if (own->hops > 0) {
        explain_hops(section, fabric, own, terms, document);
    }
    if (own->bytes > 0) {
        explain_transfer(section, fabric, own, document);
    }
}

/* `time` is that of the stage that the terms describe. */
static void explain_stage(const char *name, const fc_group_path *path, const fc_terms *terms,
                          const fc_collective_time *time, fc_document *document) {
    const fc_fabric_terms *inner = &terms->scale_up;
    const fc_fabric_terms *outer = &terms->network;
    const double factor = terms->protocol.hop_factor;
    const double start_s = path->library->launch_s + terms->start_s + terms->protocol.start_s;
    const double all_hops_s =
        hops_s(&path->scale_up, inner, factor) + hops_s(&path->network, outer, factor);
    const double transfer_s = time->time_s - time->latency_s - time->fill_s;
    explain_fabric("Scale-up", &path->scale_up, inner, terms, document);
    explain_fabric("Network", &path->network, outer, terms, document);
    fc_doc_term(document, "Start", CELL(start_s, SECONDS),
                "launch_time %s + the algorithm's %s + that of protocol %s %s%s",
                SHOW(path->library->launch_s, SECONDS), SHOW(terms->start_s, SECONDS),
                fc_protocol_names[time->protocol], SHOW(terms->protocol.start_s, SECONDS),
                fc_path_takes_turns(path) ? "; the algorithm's has two optical outages" : "");
    fc_doc_term(document, "Transfer", CELL(transfer_s, SECONDS),
                terms->is_in_turn ? "%s + %s; the fabrics work in turn"
                                  : "max(%s, %s); the fabrics work at once",
                SHOW(inner->protocol_s, SECONDS), SHOW(outer->protocol_s, SECONDS));
    fc_doc_term(document, "Pipeline fill", CELL(time->fill_s, SECONDS),
                "sqrt(F %s x %s + F %s x %s); each fabric's transfer under Simple",
                SHOW(inner->fill_s, SECONDS), SHOW(inner->simple_s, SECONDS),
                SHOW(outer->fill_s, SECONDS), SHOW(outer->simple_s, SECONDS));
    if (terms->overlap == 0) {
        fc_doc_term(document, name, CELL(time->time_s, SECONDS),
                    "start %s + hops %s + transfer %s + pipeline fill %s", SHOW(start_s, SECONDS),
                    SHOW(all_hops_s, SECONDS), SHOW(transfer_s, SECONDS),
                    SHOW(time->fill_s, SECONDS));
        return;
    }
    const double busy_s = outer->hops > 0 ? inner->protocol_s : 0;
    const double both_s = terms->is_in_turn ? inner->protocol_s + outer->protocol_s
                                            : fc_max(inner->protocol_s, outer->protocol_s);
    const double hidden_s = fc_hidden_s(terms->overlap, all_hops_s, both_s, busy_s);
    const double pace_s = terms->paced_hops * outer->handshake_s * factor;
    fc_doc_term(document, "Hidden", CELL(hidden_s, SECONDS),
                "min(ring_overlap %s x min(hops %s, transfer %s), slack %s)",
                SHOW(terms->overlap, FRACTION), SHOW(all_hops_s, SECONDS),
                SHOW(transfer_s, SECONDS), SHOW(both_s - busy_s, SECONDS));
    fc_doc_term(document, "Pace", CELL(pace_s, SECONDS),
                "%.4g paced steps x the network's handshake %s x protocol's factor %.4g",
                terms->paced_hops, SHOW(outer->handshake_s, SECONDS), factor);
    fc_doc_term(document, name, CELL(time->time_s, SECONDS),
                "start %s + max(hops %s + transfer %s - hidden %s, pace %s) + pipeline fill %s",
                SHOW(start_s, SECONDS), SHOW(all_hops_s, SECONDS), SHOW(transfer_s, SECONDS),
                SHOW(hidden_s, SECONDS), SHOW(pace_s, SECONDS), SHOW(time->fill_s, SECONDS));
}

static void explain_sites(const fc_group_path *path, const fc_terms *terms,
                          const fc_collective_time *time, fc_document *document) {
    const fc_site_terms *stage = &terms->sites;
    const double shorter_s = fc_min(stage->inside_s, stage->between_s);
    const double restart_s = fc_min(stage->restart_s, shorter_s);
    if (path->sites.ranks > 1) {
        explain_stage("Time in a site", path, terms, &stage->inside, document);
    }
    fc_doc_term(document, "Inside", CELL(stage->inside_s, SECONDS),
                "time in a site %s + its NICs' time for other sites %s",
                SHOW(stage->inside.time_s, SECONDS),
                SHOW(stage->inside_s - stage->inside.time_s, SECONDS));
    fc_doc_term(document, "Between sites", CELL(stage->between_s, SECONDS),
                "max(%s out of a site / %s, their time on the NICs %s)",
                SHOW(time->site_bytes, BYTES), SHOW(stage->bytes_per_s, BYTES_PER_S),
                SHOW(stage->nic_s, SECONDS));
    fc_doc_term(document, "Not overlapped", CELL(stage->exposed_s, SECONDS),
                "2 x sqrt(the shorter stage %s x a chunk's start %s) - %s",
                SHOW(shorter_s, SECONDS), SHOW(restart_s, SECONDS), SHOW(restart_s, SECONDS));
    fc_doc_term(document, "Time", CELL(time->time_s, SECONDS),
                "%g hops x %s + max(inside %s, between sites %s) + not overlapped %s", stage->hops,
                SHOW(stage->hop_s, SECONDS), SHOW(stage->inside_s, SECONDS),
                SHOW(stage->between_s, SECONDS), SHOW(stage->exposed_s, SECONDS));
}

static void explain_amount(const fc_collective_job *job, fc_algorithm algorithm,
                           fc_document *document) {
    const fc_cell name = fc_text(fc_algorithm_names[algorithm]);
    const fc_cell size = fc_number(job->size_bytes, FC_UNIT_BYTES);
    if (!fc_op_is_moe(job->op)) {
        fc_doc_term(document, "Size S", size,
                    "as nccl-tests counts it; AllReduce and barrier make two passes, the rest one");
        fc_doc_term(document, "Algorithm", name, "%s", fc_algorithm_formula(job->op, algorithm));
        return;
    }
    const fc_moe_exchange *exchange = &job->exchange;
    const fc_moe_copies copies = fc_moe_copies_of(&job->path, exchange, algorithm);
    fc_doc_term(document, "Size S", size, "%s tokens x top_k %lld x %s",
                fc_show(exchange->tokens, FC_UNIT_COUNT).text, (long long)exchange->top_k,
                fc_show(exchange->token_bytes, FC_UNIT_BYTES).text);
    fc_doc_term(document, "Algorithm", name,
                "%.3g copies of a token in a domain and %.3g across the network, x imbalance %g; u "
                "places get u (1 - C(E - E / u, k) / C(E, k)) copies",
                copies.scale_up, copies.network, exchange->imbalance);
}

void fc_collective_explain(const fc_case *input, const void *result, fc_document *document) {
    const fc_collective_result *answer = result;
    fc_collective_job job;
    fc_collective_time time;
    fc_terms terms = {0};
    if (fc_collective_job_of(input, &job, NULL) != FC_OK || job.path.ranks == 1) {
        return;
    }
    const fc_group_path *path = &job.path;
    const fc_status status =
        fc_op_is_moe(job.op)
            ? fc_moe_work_out(path, &job.exchange, &time, &terms, NULL)
            : fc_collective_work_out(path, job.op, input->scenario.collective.algorithm,
                                     job.size_bytes, &time, &terms, NULL);
    if (status != FC_OK) {
        return;
    }
    fc_doc_term(document, "Ranks n", fc_count(path->ranks),
                "m = %lld in each of N = %lld scale-up domains", (long long)path->scale_up.members,
                (long long)path->network.members);
    explain_amount(&job, time.algorithm, document);
    if (terms.sites.hops > 0) {
        explain_sites(path, &terms, &time, document);
    } else {
        explain_stage("Time", path, &terms, &time, document);
    }
    if (job.size_bytes > 0) {
        fc_doc_term(document, "Bus bandwidth", CELL(answer->busbw_bytes_per_s, BYTES_PER_S),
                    "S %s / time %s x %.4g", SHOW(job.size_bytes, BYTES),
                    SHOW(time.time_s, SECONDS), fc_busbw_factor(job.op, path->ranks));
    }
}
