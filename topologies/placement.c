#include "topologies/placement.h"

#include "core/counts.h"
#include "topologies/topology.h"

/* The offsets of groups in domains soon repeat; 72 and a power of two take nine boundaries. */
enum { BOUNDARIES_TRIED = 16 };

/* How the group that lies worst is divided among blocks of consecutive GPUs. */
typedef struct {
    int64_t blocks;
    int64_t most_ranks;
    int64_t fewest_ranks;
} division;

/* Of ranks `stride` apart, how many lie in the first block of GPUs, which is the fullest. */
static int64_t ranks_within(int64_t block, fc_group group) {
    if (group.stride >= block) {
        return 1;
    }
    return fc_min_count(group.ranks, fc_quotient(block - 1, group.stride) + 1);
}

/* The fewest GPUs that a block's boundary cuts off a reach of GPUs, where reaches fill the job; 0
 * if no boundary falls inside one but at whole blocks from its ends. */
static int64_t least_piece(int64_t block, int64_t reach, int64_t job_gpus) {
    const int64_t larger = fc_max_count(block, reach);
    const int64_t smaller = fc_min_count(block, reach);
    const int64_t shift = larger - fc_quotient(larger, smaller) * smaller;
    int64_t least = smaller;
    int64_t offset = 0;
    for (int64_t i = 1; shift > 0 && i <= BOUNDARIES_TRIED && i * larger <= job_gpus; i++) {
        offset += offset + shift < smaller ? shift : shift - smaller;
        const bool is_end = i * larger == job_gpus;
        if (offset > 0 && !(is_end && reach < block)) {
            least = fc_min_count(least, is_end ? offset : fc_min_count(offset, smaller - offset));
        }
    }
    return least < smaller ? least : 0;
}

static division divide(fc_group group, int64_t block, int64_t job_gpus) {
    if (group.stride >= block || group.ranks == 1) {
        return (division){group.ranks, 1, 1};
    }
    const int64_t reach = fc_min_count(group.ranks * group.stride, job_gpus);
    const int64_t piece = job_gpus > block ? least_piece(block, reach, job_gpus) : 0;
    if (piece == 0 && reach <= block) {
        return (division){1, group.ranks, group.ranks};
    }
    const int64_t fewest = fc_max_count(fc_quotient(piece > 0 ? piece : block, group.stride), 1);
    const int64_t blocks = fc_quotient(reach - piece + block - 1, block) + (piece > 0);
    const int64_t most_blocks = fc_quotient((group.ranks - 1) * group.stride - 1, block) + 2;
    return (division){fc_min_count(blocks, most_blocks),
                      fc_min_count(ranks_within(block, group), group.ranks - fewest), fewest};
}

/* Runs that are shorter than a domain fall into domains at random, so a group shares one only as
 * far as there are too few to go round. */
static division divide_among_domains(const fc_system *system, const fc_allocation *allocation,
                                     fc_group group) {
    const int64_t run_gpus = (int64_t)allocation->tenancy.run_gpus;
    if (allocation->tenancy.placement != FC_PLACEMENT_SCATTERED ||
        run_gpus >= allocation->domain_gpus) {
        return divide(group, allocation->domain_gpus, allocation->site_gpus);
    }
    const division runs = divide(group, run_gpus, allocation->site_gpus);
    const int64_t domains = fc_min_count(runs.blocks, system->sites.domains);
    const int64_t even_ranks = group.ranks / domains;
    return (division){domains, fc_max_count(runs.most_ranks, fc_ceil_div(group.ranks, domains)),
                      runs.blocks > domains ? even_ranks
                                            : fc_min_count(runs.fewest_ranks, even_ranks)};
}

static void place_on(const fc_fabric_spec *spec, const fc_fabric *fabric, int64_t members,
                     const fc_members *group, fc_fabric_path *path) {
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
    path->axis_hops = 0;
    path->switch_levels = 0;
    path->neighbour_jobs = 0;
    path->is_full_mesh = false;
    path->is_host_bound = false;
    path->reduction = &spec->reduction;
    path->transport = &spec->transport;
    if (members > 1) {
        fc_topologies[fabric->kind]->place(&spec->topology, fabric, group, path);
    }
}

/* What the GPU cannot feed leaves the uplinks that much freer. */
static void cap_at_host_link(double most_bytes_per_s, fc_fabric_path *path) {
    if (path->injection_bytes_per_s <= most_bytes_per_s) {
        return;
    }
    path->is_host_bound = path->neighbour_bytes_per_s > most_bytes_per_s;
    path->injection_bytes_per_s = most_bytes_per_s;
    path->neighbour_stretch =
        fc_clamp(most_bytes_per_s / path->neighbour_bytes_per_s, 1, path->neighbour_stretch);
    path->neighbour_bytes_per_s = fc_min(path->neighbour_bytes_per_s, most_bytes_per_s);
    path->exchange_bytes_per_s = fc_min(path->exchange_bytes_per_s, most_bytes_per_s);
    path->cross_rail_bytes_per_s = fc_min(path->cross_rail_bytes_per_s, most_bytes_per_s);
}

/* Members that are no whole number of nodes apart sit on different rails. */
static void change_rails(fc_fabric_path *path) {
    if (path->cross_rail_bytes_per_s > 0) {
        path->neighbour_bytes_per_s =
            fc_min(path->neighbour_bytes_per_s, path->cross_rail_bytes_per_s);
        path->exchange_bytes_per_s = path->cross_rail_bytes_per_s;
    }
}

/* On the network a member is one of the group's domains, and GPUs are counted idle ones included.
 */
static void place_on_network(const fc_system *system, const fc_allocation *allocation,
                             fc_group group, int64_t members, fc_group_path *path) {
    const fc_tenancy *tenancy = &allocation->tenancy;
    const int64_t domain_gpus = allocation->domain_gpus;
    const double spacing = (double)system->scale_up_domain / (double)domain_gpus;
    const double member_gpus = tenancy->placement == FC_PLACEMENT_SCATTERED
                                   ? fc_min(tenancy->run_gpus, (double)system->scale_up_domain)
                                   : (double)system->scale_up_domain;
    const fc_members on_network = {
        .members = (double)members,
        .step_gpus = fc_max((double)group.stride * spacing, member_gpus),
        .rails = (double)path->scale_up.members,
        .job_gpus = fc_min((double)allocation->site_gpus * spacing, (double)system->sites.gpus),
        .tenancy = tenancy,
        .neighbour_duty = allocation->neighbour_duty};
    place_on(&system->spec.network, &system->network, members, &on_network, &path->network);
    if (members > 1) {
        path->network.neighbour_jobs = allocation->has_neighbours ? tenancy->neighbour_jobs : 0;
        if (group.stride > domain_gpus &&
            !fc_divides(fc_min_count(domain_gpus, system->gpus_per_node), group.stride) &&
            !fc_divides(domain_gpus, group.stride)) {
            change_rails(&path->network);
        }
    }
    cap_at_host_link(system->host_bytes_per_s, &path->network);
}

/* `group` is the part in one of `sites`. Traffic between sites needs the network even where that
 * part lies in one domain. */
static void place_in_site(const fc_system *system, const fc_allocation *allocation, fc_group group,
                          int64_t sites, fc_group_path *path) {
    const fc_hardware_spec *spec = &system->spec;
    const division domains = divide_among_domains(system, allocation, group);
    const int64_t in_domain = domains.most_ranks;
    path->ranks = group.ranks;
    path->fewest_ranks = domains.fewest_ranks;
    path->ranks_per_node = system->scale_up_domain == system->gpus_per_node
                               ? in_domain
                               : ranks_within(system->gpus_per_node, group);
    path->gpus_per_node = fc_min_count(system->gpus_per_node, allocation->gpus);
    path->nics_per_gpu = system->nics_per_gpu;
    path->alternates = system->alternates;
    path->outage_s = system->alternates ? fc_optical_outage_s(&spec->optical) : 0;
    path->library = &spec->library;
    const double reach_gpus = (double)(in_domain * group.stride);
    const fc_members in_scale_up = {
        (double)in_domain, (double)group.stride, 1, .tenancy = &fc_sole_tenancy,
        .job_gpus = fc_max((double)fc_min_count(allocation->domain_gpus, allocation->gpus),
                           fc_min(reach_gpus, (double)system->scale_up_domain))};
    place_on(fc_system_scale_up_spec(system), &system->scale_up, in_domain, &in_scale_up,
             &path->scale_up);
    place_on_network(system, allocation, group, fc_max_count(domains.blocks, 1 + (sites > 1)),
                     path);
    path->sites.members = sites;
    path->sites.ranks = group.ranks;
    path->sites.domains = domains.blocks;
}

static void join_sites(const fc_system *system, int64_t ranks, double groups, fc_group_path *path) {
    fc_site_path *sites = &path->sites;
    path->ranks = ranks;
    path->network.members = fc_min_count(
        fc_max_count(fc_ceil_div(ranks * sites->domains, sites->ranks), sites->members), ranks);
    fc_sites_place(&system->sites, groups, path->network.injection_bytes_per_s, sites);
}

void fc_system_place(const fc_system *system, const fc_allocation *allocation, fc_group group,
                     fc_group_path *path) {
    const division sites = allocation->sites > 1
                               ? divide(group, allocation->site_gpus, allocation->gpus)
                               : (division){1, group.ranks, group.ranks};
    place_in_site(system, allocation, (fc_group){sites.most_ranks, group.stride}, sites.blocks,
                  path);
    if (sites.blocks > 1) {
        join_sites(system, group.ranks, (double)fc_min_count(group.stride, allocation->site_gpus),
                   path);
    }
}

void fc_system_place_across_sites(const fc_system *system, const fc_allocation *allocation,
                                  fc_group group, fc_group_path *path) {
    const int64_t sites = fc_min_count(allocation->sites, group.ranks);
    const int64_t in_site = fc_ceil_div(group.ranks, sites);
    place_in_site(system, allocation, (fc_group){in_site, group.stride}, sites, path);
    if (sites > 1) {
        join_sites(system, group.ranks, fc_max((double)allocation->site_gpus / (double)in_site, 1),
                   path);
    }
}
