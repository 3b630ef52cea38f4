#include "tests/support/ideal_path.h"

static const double unlimited = 1e30;

static fc_fabric_path fabric_of(const ideal_path *ideal, int64_t members, double latency_s,
                                double bytes_per_s) {
    return (fc_fabric_path){.members = members,
                            .latency_s = latency_s,
                            .neighbour_latency_s = latency_s,
                            .injection_bytes_per_s = bytes_per_s,
                            .neighbour_bytes_per_s = bytes_per_s,
                            .neighbour_stretch = 1,
                            .exchange_bytes_per_s = bytes_per_s,
                            .cross_rail_bytes_per_s = bytes_per_s,
                            .switch_levels = members > 1,
                            .reduction = &ideal->reduction,
                            .transport = &ideal->transport};
}

void ideal_path_open(ideal_path *ideal, int64_t ranks_per_domain, int64_t domains) {
    ideal->library = (fc_library_spec){.pxn = true,
                                       .ll128.hop_factor = 1,
                                       .simple.hop_factor = 1,
                                       .ring_pace_bytes = 1,
                                       .max_rails = unlimited,
                                       .tree_chain_efficiency = 1,
                                       .tree_network_efficiency = 1,
                                       .doubling_efficiency = 1,
                                       .buffer_bytes = 4 << 20,
                                       .channels = 32,
                                       .channel_bytes = 16 << 20,
                                       .peer_nic_bits_per_s = 400e9,
                                       .peer_rate_domains = 3,

                                       .channel_bytes_per_s = unlimited,
                                       .peer_bytes_per_s = unlimited,
                                       .rendezvous_bytes = 1,
                                       .nvls_efficiency = 1,
                                       .nvls_tree_efficiency = 1,
                                       .sharp_efficiency = 1,
                                       .sharp_gather_efficiency = 1,
                                       .moe = {.network_hops = 1,
                                               .forward_bytes_per_s = unlimited,
                                               .network_efficiency = 1,
                                               .direct_efficiency = 1,
                                               .per_rank_efficiency = 1,
                                               .fan_out_efficiency = 1,
                                               .combine_efficiency = 1}};
    ideal->transport = (fc_transport_spec){.efficiency = 1,
                                           .exchange_efficiency = 1,
                                           .ll_efficiency = 1,
                                           .ll128_efficiency = 1,
                                           .has_ll = true,
                                           .has_ll128 = true,
                                           .has_all_pairs = true,
                                           .is_peer_to_peer = true,
                                           .slice_bytes = 1};
    ideal->reduction = (fc_reduction_spec){.engine = FC_ENGINE_GENERIC,
                                           .tenants = 1,
                                           .trees_per_tenant = 1,
                                           .llt_outstanding = 8,
                                           .chunk_bytes = 1};
    ideal->path = (fc_group_path){
        .ranks = ranks_per_domain * domains,
        .ranks_per_node = ranks_per_domain,
        .fewest_ranks = ranks_per_domain,
        .sites = {.members = 1, .ranks = ranks_per_domain * domains, .domains = domains},
        .gpus_per_node = ranks_per_domain,
        .nics_per_gpu = 1,
        .scale_up = fabric_of(ideal, ranks_per_domain, 1e-6, 400e9),
        .network = fabric_of(ideal, domains, 5e-6, 50e9),
        .library = &ideal->library};
}
