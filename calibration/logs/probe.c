#include "calibration/logs/probe.h"

/* A stream takes size / goodput for each message. A single message also pays the latency and its
 * software, and a round trip the request's latency too. */
double fc_link_probe_time_s(const fc_system *system, fc_link_probe probe) {
    fc_group_path path;
    const fc_allocation whole = fc_whole_cluster(system);
    fc_system_place(system, &whole, (fc_group){.ranks = 2, .stride = system->scale_up_domain},
                    &path);
    const double nic_bytes_per_s = path.network.injection_bytes_per_s;
    if (probe.kind == FC_PROBE_STREAM) {
        return probe.size_bytes / nic_bytes_per_s;
    }
    const double crossings = probe.kind == FC_PROBE_ROUND_TRIP ? 2 : 1;
    return fc_link_message_time_s(&system->network.link, crossings * path.network.latency_s,
                                  nic_bytes_per_s, probe.size_bytes);
}
