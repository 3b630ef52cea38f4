/* The link study's answers that need a search or a parts list. */
#include "studies/link/parts.h"

static const double longest_stated_s = 1e9 * FC_SECONDS_PER_YEAR;

/* A fabric that cannot be built, or that the job does not need, has only the route's cables. */
static double fabric_cables(const fc_scenario *scenario, const fc_link_subject *subject) {
    if (scenario->link_probe.cables != FC_AUTO) {
        return (double)scenario->link_probe.cables;
    }
    fc_system system = {0};
    int64_t cables = 0;
    if (fc_system_prepare(&scenario->hardware, &system, NULL) == FC_OK) {
        cables = subject->which == FC_PROBE_NETWORK ? system.network_parts.cables
                                                    : system.scale_up_parts.cables;
    }
    return cables > 0 ? (double)cables : subject->route.switches + 1;
}

/* Every cable sends codewords in both directions, busy or idle. */
static double time_between_losses_s(const fc_fec *fec, double cables) {
    const double losses_per_s = 2 * cables * fec->data_bits_per_s * fec->losses_per_bit;
    return losses_per_s * longest_stated_s > 1 ? 1 / losses_per_s : FC_ABSENT;
}

static void fill_errors(const fc_scenario *scenario, const fc_link_subject *subject,
                        const fc_link *link, fc_link_details *details) {
    const fc_bit_errors errors = link->spec.fec.errors;
    const double target_ber = scenario->link_probe.target_ber;
    details->output_ber = fc_fec_output_ber(link->fec.code, errors);
    details->tolerated_ber = fc_fec_input_ber(link->fec.code, errors.burst_bits, target_ber);
    details->coding_gain_db = fc_coding_gain_db(details->tolerated_ber, target_ber);
    details->fabric_cables = fabric_cables(scenario, subject);
    details->time_between_losses_s = time_between_losses_s(&link->fec, details->fabric_cables);
}

/* The lighter code is the one that adds less latency. */
static void fill_break_even(const fc_link_probe_spec *probe, const fc_link *link, fc_route route,
                            fc_link_details *details) {
    const fc_fec_kind usual_rival =
        link->spec.fec.kind == FC_FEC_RS544 ? FC_FEC_RS272 : FC_FEC_RS544;
    const fc_link_spec rival = fc_link_with_fec(
        &link->spec, probe->rival_fec == FC_RIVAL_AUTO ? usual_rival : probe->rival_fec);
    fc_fec rival_fec;
    const bool rival_is_lighter =
        fc_fec_prepare(&rival.fec, rival.rate_bits_per_s, &rival_fec, NULL) == FC_OK &&
        fc_fec_latency_s(&rival_fec) < fc_fec_latency_s(&link->fec);
    const fc_link_spec *light = rival_is_lighter ? &rival : &link->spec;
    const fc_link_spec *strong = rival_is_lighter ? &link->spec : &rival;
    details->light_fec = light->fec.kind;
    details->strong_fec = strong->fec.kind;
    details->break_even = fc_link_fec_break_even(light, strong, route, probe->size_bytes);
}

fc_access_path fc_link_access_path(const fc_link_result *result, fc_route route) {
    return (fc_access_path){.link = &result->link,
                            .latency_s = fc_link_latency_s(&result->link, route),
                            .bytes_per_s = result->goodput.bytes_per_s,
                            .ports = 1};
}

int64_t fc_link_fence_members(const fc_scenario *scenario, fc_fence_scope scope) {
    const int64_t members[FC_FENCE_SCOPES] = {1, scenario->hardware.gpus_per_node,
                                              scenario->link_probe.fence_members};
    return members[scope];
}

fc_incast fc_link_incast(const fc_link_probe_spec *probe, const fc_access_path *path,
                         bool congestion_control) {
    return fc_incast_evaluate(&(fc_incast_spec){.senders = (double)probe->incast_senders,
                                                .bytes = probe->incast_bytes,
                                                .bytes_per_s = path->bytes_per_s,
                                                .latency_s = path->latency_s,
                                                .buffer_bytes = probe->switch_buffer_bytes,
                                                .congestion_control = congestion_control});
}

static void fill_traffic(const fc_scenario *scenario, const fc_access_path *path,
                         fc_link_details *details) {
    const fc_link_probe_spec *probe = &scenario->link_probe;
    for (fc_access_kind kind = FC_ACCESS_LOAD; kind <= FC_ACCESS_ATOMIC; kind++) {
        const fc_access access = fc_access_of(path, kind, probe->size_bytes, FC_AUTO);
        details->access[kind] = access;
        details->access_bytes_per_s[kind] = access.per_s * probe->size_bytes;
        details->message_wins_bytes[kind] =
            kind == FC_ACCESS_ATOMIC || !path->link->spec.memory.is_native
                ? FC_ABSENT
                : fc_message_wins_above_bytes(path, access, probe->size_bytes);
    }
    for (fc_fence_scope scope = FC_FENCE_LOCAL; scope <= FC_FENCE_CLUSTER; scope++) {
        details->fence_s[scope] =
            fc_fence_time_s(path, scope, fc_link_fence_members(scenario, scope),
                            path->link->spec.memory.switch_fences);
    }
    details->incast = fc_link_incast(probe, path, probe->congestion_control);
}

void fc_link_fill_details(const fc_case *input, const fc_link_subject *subject,
                          fc_link_result *result) {
    const fc_link_probe_spec *probe = &input->scenario.link_probe;
    const fc_link *link = &result->link;
    const fc_route route = subject->route;
    const double window_bytes = link->spec.credits.window_bytes;
    fc_link_details *details = &result->details;
    details->most_hops =
        probe->latency_target_s > 0
            ? fc_link_most_hops(link, route, fc_link_message(link, probe->size_bytes),
                                probe->latency_target_s)
            : FC_ABSENT;
    details->control_latency_s =
        result->budget.total_s - result->budget.queueing_s +
        (route.switches + 1) * fc_queue_priority_wait_s(link->queue, probe->control_share);
    details->longest_cable_m =
        window_bytes > 0 ? fc_link_longest_cable_m(link, window_bytes) : FC_ABSENT;
    details->stream_bytes_per_s =
        fc_link_stream_bytes_per_s(link, &result->goodput, probe->size_bytes);
    fill_errors(&input->scenario, subject, link, details);
    fill_break_even(probe, link, route, details);
    const fc_access_path path = fc_link_access_path(result, route);
    fill_traffic(&input->scenario, &path, details);
}
