/* Rail-only: each NIC of a scale-up domain has a tree of its own across the domains, and traffic
 * changes rail inside a domain (Wang et al., arXiv:2307.12169). */
#include "topologies/files/wiring.h"
#include "topologies/kinds/tree.h"

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    const fc_site *site = &fabric->site;
    const int64_t domain_hosts = fc_ceil_div(site->gpus_per_domain, site->gpus_per_host);
    const int64_t host_rails = fc_tree_rails(site, site->endpoints_per_host);
    const int64_t rails = fc_min_count(domain_hosts, site->hosts) * host_rails;
    const fc_tree_plan plan = {.planes = rails * spec->topology.ports,
                               .rails = 1,
                               .rail_endpoints = fc_ceil_div(site->hosts, domain_hosts) *
                                                 (site->endpoints_per_host / host_rails),
                               .tiers = spec->topology.tiers,
                               .planes_share_switch = true,
                               .rails_meet = rails == 1 || site->gpus_per_domain == 1};
    return fc_tree_build(spec, &plan, fabric, error);
}

const fc_topology fc_rail_only_topology = {.title = "a rail-only network",
                                           .reads = FC_READS_TAPER | FC_READS_TIERS,
                                           .build = build,
                                           .wire = fc_rail_only_wire,
                                           FC_TREE_METHODS};
