#include "topologies/fabric.h"

fc_route_quality fc_fabric_route(const fc_fabric_spec *spec, const fc_fabric *fabric,
                                 double switches, double trunk_m) {
    const fc_route route = {switches, spec->link.cable_length_m, trunk_m};
    return (fc_route_quality){fc_link_latency_s(&fabric->link, route),
                              fc_link_goodput_bytes_per_s(&fabric->link, route)};
}

fc_status fc_fabric_planes(const fc_topology_spec *spec, const fc_site *site, int64_t *planes,
                           bool *rails_meet, fc_error *error) {
    const int64_t host_ports = site->endpoints_per_host * spec->ports;
    *planes = spec->planes == FC_AUTO ? spec->ports : spec->planes;
    if (host_ports % *planes != 0) {
        return FC_REFUSE(error, "%s.planes = %lld must divide the %lld ports of each %s",
                         site->section, (long long)*planes, (long long)host_ports,
                         site->gpus_per_host > 1 ? "node" : "GPU");
    }
    *rails_meet = *planes <= fc_max_count(spec->ports, host_ports / site->gpus_per_host);
    return FC_OK;
}
