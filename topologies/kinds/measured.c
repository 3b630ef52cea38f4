/* The user's own fabric, from network.file. It becomes a tree of the file's usual subtrees, whose
 * uplinks carry what the fullest links of the job's worst subtree allow. The tree's formulas for
 * placement, neighbours and routing then hold as they do for a design. */
#include <math.h>

#include "topologies/files/node_set.h"
#include "topologies/kinds/measured_regular.h"
#include "topologies/kinds/tree.h"
#include "topologies/routing.h"

static int64_t host_ports(const fc_topology_spec *spec, const fc_site *site) {
    return site->endpoints_per_host * spec->ports;
}

static fc_route_spread spread_of(const fc_topology_spec *spec) {
    return spec->routing == FC_ROUTING_ADAPTIVE ? FC_SPREAD_BY_RATE : FC_SPREAD_BY_COUNT;
}

/* Slurm's files give no links, so the scenario's tapers hold. */
static double assumed_taper(const fc_topology_spec *spec, int64_t t) {
    return spec->survey->listing.is_locality
               ? spec->oversubscription * (t > 0 ? spec->spine_oversubscription : 1)
               : 1;
}

static fc_status check_size(const fc_topology_spec *spec, const fc_site *site, fc_error *error) {
    const fc_survey *survey = spec->survey;
    const fc_roles *roles = &survey->roles;
    const int64_t ports = host_ports(spec, site);
    const int64_t gpus = fc_survey_gpus(survey, site->gpus_per_host, ports, site->gpus_per_domain);
    if (site->gpus > gpus) {
        return FC_REFUSE(
            error,
            "the cluster has %lld GPUs, but %s has room for %lld, on %u usable node%s; "
            "leave cluster.gpus on auto, or lower it or job.gpus",
            (long long)site->gpus, survey->path, (long long)(roles->nodes > 0 ? gpus : 0),
            roles->nodes, roles->nodes == 1 ? "" : "s");
    }
    if (fc_survey_counts_nics(survey) && ports > roles->nics_per_node) {
        return FC_REFUSE(error,
                         "network.nics_per_node and network.ports give a node %lld ports, but the "
                         "nodes of %s have %u; leave them unset",
                         (long long)ports, survey->path, roles->nics_per_node);
    }
    if (roles->turns > fc_ceil_div(site->gpus_per_domain, site->gpus_per_host)) {
        return FC_REFUSE(error,
                         "the nodes of %s lie on %u networks that do not meet; only racks of that "
                         "many nodes can use them, so set scale_up.domain = %lld",
                         survey->path, roles->turns,
                         (long long)(roles->turns * site->gpus_per_host));
    }
    return FC_OK;
}

/* The ports that one node has in a subtree of this tier. Where the file does not tell, each rail
 * has leaves of its own unless network.topology is fat-tree. */
static int64_t ports_in_subtree(const fc_topology_spec *spec, const fc_site *site, int64_t t) {
    const fc_survey *survey = spec->survey;
    if (!survey->listing.is_locality && !survey->roles.nodes_are_nics) {
        return fc_max_count(survey->tiers.tier[t].usual.nics_of_node, 1);
    }
    return t == 0 && survey->tiers.count > 1 && spec->kind != FC_TOPOLOGY_FAT_TREE
               ? 1
               : fc_ceil_div(host_ports(spec, site), survey->roles.planes);
}

static void size_tier(const fc_topology_spec *spec, int64_t t, fc_fabric *fabric) {
    const fc_survey *survey = spec->survey;
    const fc_file_tier *found = &survey->tiers.tier[t];
    const fc_site *site = &fabric->site;
    fc_tree *tree = &fabric->shape.tree;
    fc_tree_tier *tier = &tree->tier[t];
    const int64_t node_ports = ports_in_subtree(spec, site, t);
    const int64_t assumed_ports = survey->listing.is_locality ? node_ports : 1;
    const int64_t copies = survey->listing.is_locality ? host_ports(spec, site) / node_ports : 1;
    const int64_t endpoints = fc_max_count(found->usual.nics, 1) * assumed_ports;
    const int64_t subtrees = fc_ceil_div(found->count * copies, tree->planes);
    *tier = (fc_tree_tier){
        .subtrees = t + 1 == tree->tiers ? 1 : fc_max_count(subtrees, 2),
        .children = endpoints,
        .uplinks = (int64_t)ceil((double)(found->usual.uplink_cables * assumed_ports) /
                                 assumed_taper(spec, t)),
        .endpoints = (double)endpoints,
        .span_gpus =
            (double)(endpoints * site->gpus_per_host * survey->roles.turns) / (double)node_ports};
    if (t > 0) {
        tier->children = fc_ceil_div(tier[-1].subtrees, tier->subtrees);
        tier->span_gpus = fc_max(tier->span_gpus, tier[-1].span_gpus);
    }
}

static void size_tree(const fc_topology_spec *spec, fc_fabric *fabric) {
    const fc_survey *survey = spec->survey;
    const fc_roles *roles = &survey->roles;
    const fc_site *site = &fabric->site;
    fc_tree *tree = &fabric->shape.tree;
    const int64_t ports =
        fc_survey_counts_nics(survey) ? roles->nics_per_node : host_ports(spec, site);
    const int64_t plane_ports = fc_ceil_div(ports * roles->turns, roles->planes);
    const int64_t leaf_ports = ports_in_subtree(spec, site, 0);
    const int64_t nodes = fc_max_count(roles->nodes / (roles->nodes_are_nics ? ports : 1), 1);
    tree->planes = roles->planes;
    tree->tiers = survey->tiers.count;
    tree->switches = fc_max_count(survey->graph.switch_count, 1);
    tree->rails = leaf_ports < plane_ports ? plane_ports : 1;
    tree->rails_per_leaf = fc_min_count(leaf_ports, tree->rails);
    tree->rail_endpoints = fc_ceil_div(nodes, roles->turns) * (plane_ports / tree->rails);
    tree->rails_meet = tree->planes <= fc_max_count(spec->ports, ports / site->gpus_per_host) ||
                       site->gpus_per_domain == 1;
    for (int64_t t = 0; t < tree->tiers; t++) {
        size_tier(spec, t, fabric);
    }
}

/* Links that network.failed_links takes down come on top of what the file shows. */
static void weaken(const fc_topology_spec *spec, const fc_weakest *weakest, fc_fabric *fabric) {
    fc_tree *tree = &fabric->shape.tree;
    fabric->working_ports *= weakest->nic_share;
    for (int64_t t = 0; t + 1 < tree->tiers; t++) {
        fc_tree_tier *tier = &tree->tier[t];
        /* The shares are held in single precision, and a whole number of uplinks must stay whole.
         */
        const double uplinks = tier->endpoints * weakest->uplinks_per_nic[t][spread_of(spec)];
        tier->working_uplinks =
            (fc_is_within(round(uplinks), uplinks, 1e-6) ? round(uplinks) : uplinks) /
            assumed_taper(spec, t) *
            fc_worst_working_share(spec, tier->uplinks, tree->planes * tier->subtrees);
    }
}

static double hosts_of(const fc_topology_spec *spec, const fc_site *site, double gpus) {
    const double nodes = ceil(gpus / (double)site->gpus_per_host);
    return spec->survey->roles.nodes_are_nics ? nodes * (double)host_ports(spec, site) : nodes;
}

static const fc_weakest *weakest_of_cluster(const fc_topology_spec *spec, const fc_site *site) {
    return fc_weakest_of_first(&spec->survey->ranking, hosts_of(spec, site, (double)site->gpus));
}

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    const fc_topology_spec *topology = &spec->topology;
    const fc_survey *survey = topology->survey;
    if (survey == NULL) {
        return FC_REFUSE(error,
                         "%s.topology = measured is for a network that network.file describes",
                         fabric->site.section);
    }
    const fc_topology_kind kind = survey->regular.kind;
    if ((kind == FC_TOPOLOGY_OPTICAL_ALTERNATING) !=
        (topology->kind == FC_TOPOLOGY_OPTICAL_ALTERNATING)) {
        return FC_REFUSE(
            error,
            "network.topology and %s disagree on optical alternation; leave the topology unset",
            survey->path);
    }
    FC_TRY(check_size(topology, &fabric->site, error));
    if (kind != FC_TOPOLOGY_AUTO && topology->job_nodes == NULL) {
        return fc_measured_build_regular(spec, fabric, error);
    }
    size_tree(topology, fabric);
    weaken(topology, weakest_of_cluster(topology, &fabric->site), fabric);
    fc_tree_finish(spec, fabric);
    const double trunks = survey->tiers.longest_trunks;
    if (trunks > 0) {
        fabric->route[fabric->shape.tree.tiers - 1] =
            survey->graph.is_direct
                ? fc_fabric_route(spec, fabric, trunks - 1, spec->link.cable_length_m)
                : fc_fabric_route(spec, fabric, trunks + 1, topology->trunk_length_m);
    }
    return FC_OK;
}

/* The counted load is that of the fullest subtree, which stands for the tree's worst. Destinations
 * are as many as the flows, unless the nodes follow each other and fill their subtrees. */
static fc_outflow listed_outflow(const fc_topology_spec *spec, const fc_fabric *fabric,
                                 const fc_members *group, int64_t t, fc_uplink_load load,
                                 double peers) {
    const fc_tree_tier *tier = &fabric->shape.tree.tier[t];
    const fc_node_set *nodes = spec->job_nodes;
    const double busy = group->tenancy->occupancy * group->neighbour_duty;
    const double share = (load.alone + busy * (load.among_busy - load.alone)) *
                         nodes->weakest.uplinks_per_nic[t][spread_of(spec)];
    const bool is_packed =
        nodes->better_order == NULL &&
        nodes->spread[t].subtrees <= nodes->spread[t].whole_subtrees + fabric->shape.tree.rails;
    const double others = fc_max((double)fabric->site.gpus / tier->span_gpus - 1, 1);
    return (fc_outflow){{.sure = share},
                        .addressed =
                            is_packed ? 1 : fc_min(share * peers / others, fc_busy_share(group))};
}

static void place_listed(const fc_topology_spec *spec, const fc_fabric *fabric,
                         const fc_members *group, fc_fabric_path *path) {
    const fc_node_set *nodes = spec->job_nodes;
    const double step_nodes = group->step_gpus / (double)fabric->site.gpus_per_host;
    const fc_group_traffic *traffic =
        fc_node_set_traffic(nodes, step_nodes, step_nodes * group->members);
    fc_level_outflow outflows[FC_MAX_FILE_TIERS];
    for (uint32_t t = 0; t < traffic->crossed; t++) {
        const fc_tier_traffic *tier = &traffic->tier[t];
        const fc_file_tier *found = &spec->survey->tiers.tier[t];
        const fc_route_spread spread = spread_of(spec);
        outflows[t] = (fc_level_outflow){
            .hop_share = tier->hop_share,
            .subtrees = (double)nodes->spread[t].subtrees / found->count *
                        (double)fabric->site.gpus / fabric->shape.tree.tier[t].span_gpus,
            .ring = listed_outflow(spec, fabric, group, t, tier->load[FC_PATTERN_RING][spread], 1),
            .exchange =
                listed_outflow(spec, fabric, group, t, tier->load[FC_PATTERN_EXCHANGE][spread],
                               group->members - 1)};
    }
    fc_tree_route(spec, fabric, group, outflows, traffic->crossed, path);
}

/* The fabric was built for a job on all of it. A smaller one may miss its weakest parts. */
static void place(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                  fc_fabric_path *path) {
    const fc_placement placement = group->tenancy->placement;
    const fc_ranking *ranking = &spec->survey->ranking;
    const double hosts = hosts_of(spec, &fabric->site, group->job_gpus);
    const bool has_all_nodes =
        hosts_of(spec, &fabric->site, (double)fabric->site.gpus) >= ranking->nodes;
    const fc_weakest *built = weakest_of_cluster(spec, &fabric->site);
    const fc_weakest *met = placement == FC_PLACEMENT_LISTED   ? &spec->job_nodes->weakest
                            : placement == FC_PLACEMENT_PACKED ? fc_weakest_of_first(ranking, hosts)
                            : has_all_nodes ? fc_weakest_at_random(ranking, hosts)
                                            : built;
    fc_fabric own;
    if (!fc_same_bytes(met, built, sizeof *met)) {
        own = *fabric;
        own.working_ports /= built->nic_share;
        weaken(spec, met, &own);
        fabric = &own;
    }
    (placement == FC_PLACEMENT_LISTED ? place_listed : fc_tree_place)(spec, fabric, group, path);
}

static void measure(const fc_topology_spec *spec, const fc_fabric *fabric,
                    fc_graph_measures *measures) {
    const fc_survey *survey = spec->survey;
    fc_tree_measure(spec, fabric, measures);
    measures->diameter_hops = survey->distances.diameter_hops;
    measures->mean_hops = survey->distances.mean_hops;
    measures->degree = survey->census.degree;
    if (!survey->listing.is_locality) {
        measures->bisection_links = llround(survey->census.bisection_capacity);
    }
}

/* Under Slurm's switches stand the links and the switches that its nodes' ports would need. */
static size_t layers(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layer) {
    const fc_survey *survey = spec->topology.survey;
    fc_fabric named = *fabric;
    fc_tree *tree = &named.shape.tree;
    const bool is_assumed = survey->listing.is_locality;
    tree->tiers = is_assumed ? tree->tiers : survey->census.level_count;
    const size_t count = fc_tree_layers(spec, &named, layer);
    for (size_t t = 0; t < count; t++) {
        const int64_t uplinks = is_assumed && t + 1 < count ? layer[t + 1].links : 0;
        layer[t].links = layer[t].cables =
            is_assumed ? layer[t].links : survey->census.level[t].cables;
        layer[t].switches = is_assumed ? fc_ceil_div(layer[t].links + uplinks, spec->topology.radix)
                                       : survey->census.level[t].switches;
    }
    return count;
}

static const fc_topology_formulas formulas = {
    .switches = "counted in the file",
    .diameter = "the longest of the shortest routes between two NICs, through switches only",
    .mean_hops = "the mean of those routes, over the pairs of NICs that have one",
    .bisection = "the least capacity found between two halves of the nodes' NICs, cutting along "
                 "the tiers, in links of the usual rate",
    .all_to_all = "the slowest node's share of its rate, or 1 / the load on the fullest link with "
                  "traffic spread over the shortest routes, less collisions"};

/* It has neither `sketch` nor `wire`: the file itself is drawn and listed. */
const fc_topology fc_measured_topology = {.title = "the fabric of network.file",
                                          .formulas = &formulas,
                                          .has_switches = true,
                                          .reads = FC_READS_DIMS | FC_READS_TAPER | FC_READS_TIERS |
                                                   FC_READS_PLANES,
                                          .build = build,
                                          .place = place,
                                          .measure = measure,
                                          .layers = layers};
