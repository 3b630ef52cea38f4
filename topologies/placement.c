#include "topologies/placement.h"

#include "topologies/topology.h"

/* Of ranks `stride` apart, how many lie in the first block of GPUs, which is the fullest. Counts
 * are under 2^32, where division is quicker. */
static int64_t ranks_within(int64_t block, fc_group group) {
    if (group.stride >= block) {
        return 1;
    }
    return fc_min_count(group.ranks, (uint32_t)(block - 1) / (uint32_t)group.stride + 1);
}

static void place_on(const fc_fabric_spec *spec, const fc_fabric *fabric, int64_t members,
                     int64_t step_gpus, int64_t rails, fc_fabric_path *path) {
    const double bytes_per_s = fabric->ports_per_gpu * fabric->route[0].bytes_per_s;
    /* Set one by one: zeroing the whole struct first would cost as much as the placing. */
    path->members = members;
    path->latency_s = 0;
    path->neighbour_latency_s = 0;
    path->injection_bytes_per_s = bytes_per_s;
    path->neighbour_bytes_per_s = bytes_per_s;
    path->neighbour_stretch = 1;
    path->exchange_bytes_per_s = bytes_per_s;
    path->cross_rail_bytes_per_s = bytes_per_s;
    path->switch_levels = 0;
    path->is_full_mesh = false;
    path->reduction = &spec->reduction;
    path->transport = &spec->transport;
    if (members > 1) {
        const fc_members group = {(double)members, (double)step_gpus, (double)rails};
        fc_topologies[fabric->kind]->place(&spec->topology, fabric, group, path);
    }
}

void fc_system_place(const fc_system *system, const fc_allocation *allocation, fc_group group,
                     fc_group_path *path) {
    const fc_hardware_spec *spec = &system->spec;
    const int64_t domain = system->scale_up_domain;
    const int64_t in_domain = ranks_within(domain, group);
    int64_t domains = group.ranks;
    if (in_domain == group.ranks) {
        domains = 1;
    } else if (group.stride < domain) {
        domains = (uint32_t)((group.ranks - 1) * group.stride) / (uint32_t)domain + 1;
    }
    path->ranks = group.ranks;
    path->ranks_per_node =
        domain == system->gpus_per_node ? in_domain : ranks_within(system->gpus_per_node, group);
    path->gpus_per_node = fc_min_count(system->gpus_per_node, allocation->gpus);
    path->nics_per_gpu = system->nics_per_gpu;
    path->alternates = system->alternates;
    path->outage_s = system->alternates ? fc_optical_outage_s(&spec->optical) : 0;
    path->library = &spec->library;
    place_on(fc_system_scale_up_spec(system), &system->scale_up, in_domain, group.stride, 1,
             &path->scale_up);
    place_on(&spec->network, &system->network, domains, fc_max_count(group.stride, domain),
             in_domain, &path->network);
}
