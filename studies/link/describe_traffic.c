/* The link study for people: remote accesses, fences and incast. */
#include "studies/link/parts.h"

static void describe_accesses(const fc_link_probe_spec *probe, const fc_link_result *result,
                              fc_document *document) {
    static const char *const limits[] = {[FC_LIMIT_WIRE] = "wire",
                                         [FC_LIMIT_OUTSTANDING] = "requests in flight",
                                         [FC_LIMIT_ATOMIC_RATE] = "atomic rate"};
    const fc_link_details *details = &result->details;
    FC_DOC_HEADING(document, "Remote accesses of %s through one port%s",
                   SHOW(probe->size_bytes, BYTES),
                   result->link.spec.memory.is_native ? "" : ", as RDMA operations");
    if (!result->link.spec.memory.is_native) {
        fc_doc_mark_details(document);
    }
    FC_DOC_TABLE(document, "Access", "Latency", "Rate", "Throughput", "Limit", "RDMA wins above");
    for (size_t kind = 0; kind < FC_ACCESS_KINDS; kind++) {
        const fc_access *access = &details->access[kind];
        FC_DOC_ROW(document, fc_text(fc_access_names[kind]), CELL(access->latency_s, SECONDS),
                   CELL(access->per_s, PER_S), CELL(details->access_bytes_per_s[kind], BYTES_PER_S),
                   fc_text(limits[access->limit]), CELL(details->message_wins_bytes[kind], BYTES));
    }
}

static void describe_fences(const fc_scenario *scenario, const fc_access_path *path,
                            fc_document *document) {
    FC_DOC_HEADING(document, "Fences (these switches %s)",
                   path->link->spec.memory.switch_fences ? "help" : "do not help");
    if (!fc_scenario_member_is_set(scenario, &scenario->link_probe.fence_members)) {
        fc_doc_mark_details(document);
    }
    FC_DOC_TABLE(document, "Scope", "GPUs", "Without switch help", "With it");
    for (fc_fence_scope scope = FC_FENCE_LOCAL; scope <= FC_FENCE_CLUSTER; scope++) {
        const int64_t members = fc_link_fence_members(scenario, scope);
        FC_DOC_ROW(document, fc_text(fc_fence_names[scope]), fc_count(members),
                   CELL(fc_fence_time_s(path, scope, members, false), SECONDS),
                   CELL(fc_fence_time_s(path, scope, members, true), SECONDS));
    }
}

static void describe_incast(const fc_scenario *scenario, const fc_access_path *path,
                            fc_document *document) {
    const fc_link_probe_spec *probe = &scenario->link_probe;
    FC_DOC_HEADING(document, "Incast of %s x %s", SHOW((double)probe->incast_senders, COUNT),
                   SHOW(probe->incast_bytes, BYTES));
    if (!fc_scenario_member_is_set(scenario, &probe->incast_senders) &&
        !fc_scenario_member_is_set(scenario, &probe->incast_bytes)) {
        fc_doc_mark_details(document);
    }
    FC_DOC_TABLE(document, "Congestion control", "Time", "Peak queue", "Wait", "Others stalled");
    for (int controlled = 1; controlled >= 0; controlled--) {
        const fc_incast incast = fc_link_incast(probe, path, controlled);
        FC_DOC_ROW(document, fc_text(controlled ? "on" : "off"), CELL(incast.time_s, SECONDS),
                   CELL(incast.queue_bytes, BYTES), CELL(incast.queue_s, SECONDS),
                   CELL(incast.blocked_s, SECONDS));
    }
}

void fc_link_describe_traffic(const fc_case *input, const fc_link_result *result,
                              fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    const fc_access_path path = fc_link_access_path(result, fc_link_subject_of(scenario).route);
    describe_accesses(&scenario->link_probe, result, document);
    describe_fences(scenario, &path, document);
    describe_incast(scenario, &path, document);
}
