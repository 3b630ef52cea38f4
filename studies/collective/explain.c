/* The `collective` study's terms, each with its formula. */
#include "studies/collective/study.h"

static void explain_fabric(const char *section, const fc_fabric_path *fabric, double sent_bytes,
                           double busy_s, fc_document *document) {
    if (fabric->members == 1) {
        return;
    }
    const fc_transport_spec *transport = fabric->transport;
    fc_doc_term(document, fc_doc_format(document, "%s hop", section).text,
                fc_number(fabric->neighbour_latency_s + transport->hop_overhead_s, FC_UNIT_SECONDS),
                "link latency %s (%s to the farthest rank) + hop_overhead %s, under LL",
                fc_show(fabric->neighbour_latency_s, FC_UNIT_SECONDS).text,
                fc_show(fabric->latency_s, FC_UNIT_SECONDS).text,
                fc_show(transport->hop_overhead_s, FC_UNIT_SECONDS).text);
    fc_doc_term(
        document, fc_doc_format(document, "%s rate", section).text,
        fc_number(fabric->neighbour_bytes_per_s * transport->efficiency, FC_UNIT_BYTES_PER_S),
        "goodput of each GPU %s (%s in an all-to-all) x transport_efficiency %s",
        fc_show(fabric->neighbour_bytes_per_s, FC_UNIT_BYTES_PER_S).text,
        fc_show(fabric->exchange_bytes_per_s, FC_UNIT_BYTES_PER_S).text,
        fc_show(transport->efficiency, FC_UNIT_FRACTION).text);
    fc_doc_term(document, fc_doc_format(document, "%s busy", section).text,
                fc_number(busy_s, FC_UNIT_SECONDS), "%s from the busiest GPU / rate",
                fc_show(sent_bytes, FC_UNIT_BYTES).text);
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
    const fc_collective_time *time = &answer->time;
    fc_collective_job job;
    if (fc_collective_job_of(input, &job, NULL) != FC_OK || job.path.ranks == 1) {
        return;
    }
    const fc_group_path *path = &job.path;
    fc_doc_term(document, "Ranks n", fc_count(path->ranks),
                "m = %lld in each of N = %lld scale-up domains", (long long)path->scale_up.members,
                (long long)path->network.members);
    explain_amount(&job, time->algorithm, document);
    explain_fabric("Scale-up", &path->scale_up, time->scale_up_bytes, time->scale_up_busy_s,
                   document);
    explain_fabric("Network", &path->network, time->network_bytes, time->network_busy_s, document);
    if (fc_path_takes_turns(path)) {
        fc_doc_term(document, "Switching", fc_number(2 * path->outage_s, FC_UNIT_SECONDS),
                    "2 optical outages, in the start; the fabrics' transfers add up");
    }
    fc_doc_term(document, "Latency", fc_number(time->latency_s, FC_UNIT_SECONDS),
                "launch_time %s + start + hops x (hop x the factor of protocol %s + slice), less "
                "what a ring hides",
                fc_show(path->library->launch_s, FC_UNIT_SECONDS).text,
                fc_protocol_names[time->protocol]);
    fc_doc_term(document, "Transfer",
                fc_number(time->time_s - time->latency_s - time->fill_s, FC_UNIT_SECONDS),
                "the slower fabric's busy time / the algorithm's and the protocol's efficiency");
    fc_doc_term(document, "Pipeline fill", fc_number(time->fill_s, FC_UNIT_SECONDS),
                "sqrt(sum over the fabrics of F x transfer), with F from fill_time");
    fc_doc_term(document, "Time", fc_number(time->time_s, FC_UNIT_SECONDS),
                "latency + transfer + pipeline fill");
    if (job.size_bytes > 0) {
        fc_doc_term(document, "Bus bandwidth",
                    fc_number(answer->busbw_bytes_per_s, FC_UNIT_BYTES_PER_S), "S / time x %.4g",
                    fc_busbw_factor(job.op, path->ranks));
    }
}
