#include "calibration/logs/probe.h"

/* stream = size / goodput; one way = latency + stream; a round trip adds the request's latency. */
double fc_link_probe_time_s(const fc_system *system, fc_link_probe probe) {
    static const double crossings[] = {
        [FC_PROBE_ONE_WAY] = 1, [FC_PROBE_ROUND_TRIP] = 2, [FC_PROBE_STREAM] = 0};
    fc_group_path path;
    fc_system_place(system, (fc_group){.ranks = 2, .stride = system->scale_up_domain}, &path);
    const double nic_bytes_per_s = path.network.injection_bytes_per_s / path.nics_per_gpu;
    return crossings[probe.kind] * path.network.latency_s + probe.size_bytes / nic_bytes_per_s;
}
