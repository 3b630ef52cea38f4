/* What traffic gets from a folded Clos. Every GPU sends at once, and a tier's uplinks slow only the
 * traffic that leaves the subtree under them: throughput is capacity over the load on the fullest
 * link (Dally and Towles, Principles and Practices of Interconnection Networks, 3.3). */
#include <math.h>

#include "topologies/kinds/tree.h"
#include "topologies/routing.h"

const fc_topology_formulas fc_tree_formulas = {
    .switches = "leaves = endpoints / downlinks; each tier above takes the uplinks of the one "
                "below, and the top one, with all its ports down, is rounded up to divide them",
    .diameter = "2 x tiers",
    .mean_hops = "2 + 2 x the share of pairs in different subtrees, summed over the tiers",
    .bisection =
        "half the endpoints x the least ratio of uplinks to endpoints in any tier, over all planes",
    .all_to_all = "the least, over the tiers, of working uplinks / traffic that leaves a subtree, "
                  "less collisions"};

/* The job sends from `subtrees` along each rail, each sender's part going to `peers`. */
static fc_crossing crossing_at(const fc_fabric *fabric, int64_t t, const fc_outflow *outflow,
                               double subtrees, double peers) {
    const fc_tree *tree = &fabric->shape.tree;
    const fc_tree_tier *tier = &tree->tier[t];
    const double ports = tier->endpoints * fabric->working_ports;
    const double along_rail = (double)fabric->site.gpus / tier->span_gpus;
    const double all = (double)(tree->planes * tier->subtrees);
    fc_crossing crossing = {.senders = outflow->senders,
                            .peers = peers,
                            .uplinks = tier->working_uplinks,
                            .subtrees = all * fc_min(subtrees / along_rail, 1),
                            .addressed = outflow->addressed,
                            .other_jobs = outflow->other_jobs,
                            .outside = tier->endpoints * (along_rail - 1)};
    crossing.senders.sure *= ports;
    crossing.senders.each *= ports;
    return crossing;
}

static double stretch_at(const fc_topology_spec *spec, const fc_fabric *fabric, int64_t t,
                         const fc_outflow *outflow, double subtrees, double peers) {
    const fc_crossing crossing = crossing_at(fabric, t, outflow, subtrees, peers);
    return fc_routing_stretch(spec, &crossing);
}

/* Traffic that changes rail leaves its leaf, from the job's nodes there and from its neighbours'.
 */
static double rail_change_stretch(const fc_topology_spec *spec, const fc_fabric *fabric,
                                  const fc_members *group) {
    const fc_tree *tree = &fabric->shape.tree;
    const fc_outflow outflow = fc_busy_outflow(fabric, group, tree->cross_rail_share);
    return stretch_at(spec, fabric, 0, &outflow, group->job_gpus / tree->tier[0].span_gpus,
                      (group->members - 1) * group->rails);
}

/* A ring's latency takes no credit for the wider leaves of a tapered tree, a gain too slight to
 * count on. */
void fc_tree_route(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                   const fc_level_outflow *outflows, int64_t crossed, fc_fabric_path *path) {
    const fc_tree *tree = &fabric->shape.tree;
    const fc_route_quality *route = fabric->route;
    double ring_latency_s = route[0].latency_s;
    double ring_stretch = 1;
    double exchange_stretch = 1;
    for (int64_t t = 0; t < crossed; t++) {
        const fc_level_outflow *out = &outflows[t];
        ring_latency_s += fc_min(out->hop_share * tree->tier[t].widening, 1) *
                          (route[t + 1].latency_s - route[t].latency_s);
        if (!tree->tier[t].can_fill) {
            continue;
        }
        ring_stretch =
            fc_max(ring_stretch, stretch_at(spec, fabric, t, &out->ring, out->subtrees, 1));
        exchange_stretch = fc_max(exchange_stretch, stretch_at(spec, fabric, t, &out->exchange,
                                                               out->subtrees, group->members - 1));
    }
    const double ports = fabric->ports_per_gpu * fabric->working_ports;
    const double bytes_per_s = ports * route[crossed].bytes_per_s;
    path->switch_levels = crossed + 1;
    path->latency_s = route[crossed].latency_s;
    path->neighbour_latency_s = ring_latency_s;
    path->injection_bytes_per_s = ports * route[0].bytes_per_s;
    path->neighbour_stretch = ring_stretch;
    path->neighbour_bytes_per_s = bytes_per_s / ring_stretch;
    path->exchange_bytes_per_s = bytes_per_s / exchange_stretch;
    path->cross_rail_bytes_per_s = tree->rails_meet ? path->exchange_bytes_per_s : 0;
    if (tree->rails_meet && tree->cross_rail_share > 0) {
        const double stretch =
            tree->tier[0].can_fill ? rail_change_stretch(spec, fabric, group) : 1;
        path->cross_rail_bytes_per_s =
            fc_min(path->exchange_bytes_per_s, ports * route[1].bytes_per_s / stretch);
    }
}

void fc_tree_place(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                   fc_fabric_path *path) {
    fc_level_outflow outflows[FC_MAX_TIERS - 1];
    int64_t crossed = 0;
    for (; crossed < fabric->levels; crossed++) {
        outflows[crossed].hop_share = fc_level_hop_share(fabric, crossed, group);
        if (outflows[crossed].hop_share <= 0) {
            break;
        }
        if (fabric->shape.tree.tier[crossed].can_fill) {
            fc_level_outflow_of(fabric, crossed, group, &outflows[crossed]);
        }
    }
    fc_tree_route(spec, fabric, group, outflows, crossed, path);
}

/* The sum over a tier's subtrees of their endpoints squared. Leaves are full up to the last row of
 * each rail, and a subtree takes `leaves` of them in order. */
static double sum_of_squares(const fc_tree *tree, int64_t leaves) {
    const fc_tree_tier *leaf = &tree->tier[0];
    const int64_t last_row = tree->rails_per_leaf > 1 ? 1 : tree->rails;
    const int64_t full = leaf->subtrees - last_row;
    const double full_size = leaf->endpoints;
    const double last_size =
        ((double)(tree->rails * tree->rail_endpoints) - (double)full * full_size) /
        (double)last_row;
    const int64_t all_full = full / leaves;
    const int64_t mixed_full = full - all_full * leaves;
    const int64_t mixed_last = fc_min_count(leaves - mixed_full, last_row);
    const int64_t all_last = (last_row - mixed_last) / leaves;
    const double sizes[] = {(double)leaves * full_size,
                            (double)mixed_full * full_size + (double)mixed_last * last_size,
                            (double)leaves * last_size,
                            (double)(last_row - mixed_last - all_last * leaves) * last_size};
    return (double)all_full * sizes[0] * sizes[0] + sizes[1] * sizes[1] +
           (double)all_last * sizes[2] * sizes[2] + sizes[3] * sizes[3];
}

/* The links that part half the endpoints from the rest at this tier. A subtree that holds more than
 * half must also give up endpoints of its own, at the price that they had in the tiers below. */
static double cut_at(const fc_tree_tier *tier, double endpoints, double half, double cut_below) {
    const double outside = endpoints - tier->endpoints;
    if (outside < half) {
        return (double)tier->uplinks + cut_below * (half - outside) / half;
    }
    return half * (double)tier->uplinks / tier->endpoints;
}

static int64_t degree_of(const fc_tree *tree) {
    if (tree->tiers == 1) {
        return tree->tier[0].children * fc_ceil_div(tree->planes, tree->switches);
    }
    int64_t degree = 0;
    for (int64_t t = 0; t < tree->tiers; t++) {
        degree = fc_max_count(degree, tree->tier[t].switch_links);
    }
    return degree;
}

/* Endpoints in different subtrees of a tier are two more links apart. Routes go up and then down,
 * so one virtual channel is free of deadlock. */
void fc_tree_measure(const fc_topology_spec *spec, const fc_fabric *fabric,
                     fc_graph_measures *measures) {
    const fc_tree *tree = &fabric->shape.tree;
    const double endpoints = (double)(tree->rails * tree->rail_endpoints);
    double mean_hops = 2;
    double exchange_stretch = 1;
    double permutation_stretch = 1;
    const double half = floor(endpoints / 2);
    double bisection_links = half;
    int64_t leaves = 1;
    int64_t t = 0;
    for (; tree->tier[t].subtrees > 1; t++) {
        const fc_tree_tier *tier = &tree->tier[t];
        const double share = fc_share_leaving(endpoints, tier->endpoints);
        bisection_links = fc_min(bisection_links, cut_at(tier, endpoints, half, bisection_links));
        leaves *= t == 0 ? 1 : tier->children;
        mean_hops += 2 * (endpoints * endpoints - sum_of_squares(tree, leaves)) /
                     (endpoints * (endpoints - 1));
        const double subtrees = (double)tier->subtrees;
        const fc_outflow to_all = {{.sure = share}, .addressed = 1};
        const fc_outflow to_one = {.senders = {.sure = share, .draws = subtrees}};
        fc_crossing exchange = crossing_at(fabric, t, &to_all, subtrees, endpoints - 1);
        fc_crossing permutation = crossing_at(fabric, t, &to_one, subtrees, 1);
        exchange.outside = permutation.outside = endpoints - tier->endpoints;
        permutation.addressed = fc_min(permutation.senders.sure / permutation.outside, 1);
        exchange_stretch = fc_max(exchange_stretch, fc_routing_stretch(spec, &exchange));
        permutation_stretch = fc_max(permutation_stretch, fc_routing_stretch(spec, &permutation));
        if (t == 0) {
            measures->collisions = fc_routing_collisions(spec, &permutation);
        }
    }
    measures->endpoints = fabric->site.hosts * fabric->site.endpoints_per_host;
    measures->diameter_hops = 2 * (t + 1);
    measures->mean_hops = mean_hops;
    measures->degree = degree_of(tree);
    measures->bisection_links = tree->planes * (int64_t)ceil(bisection_links);
    measures->link_ports = 1;
    measures->virtual_channels = 1;
    measures->oversubscription =
        tree->tiers > 1 ? tree->tier[0].endpoints / (double)tree->tier[0].uplinks : 0;
    measures->all_to_all_share = fabric->working_ports / exchange_stretch;
    measures->permutation_share = fabric->working_ports / permutation_stretch;
    measures->working_share = t > 0 || spec->ports > 1 ? 1 - spec->failed_links : 1;
    measures->separate_planes = tree->rails_meet ? 0 : tree->planes;
    measures->farthest = fabric->route[t];
}

size_t fc_tree_layers(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layers) {
    static const struct {
        const char *switches;
        const char *cables;
    } names[FC_MAX_TIERS] = {{"leaf", "node-leaf"},  {"spine", "leaf-spine"},
                             {"core", "spine-core"}, {"tier 4", "core-tier 4"},
                             {"tier 5", "tier 4-5"}, {"tier 6", "tier 5-6"},
                             {"tier 7", "tier 6-7"}, {"tier 8", "tier 7-8"}};
    const fc_tree *tree = &fabric->shape.tree;
    int64_t links = fabric->site.hosts * fabric->site.endpoints_per_host * spec->topology.ports;
    for (int64_t t = 0; t < tree->tiers; t++) {
        const fc_tree_tier *tier = &tree->tier[t];
        layers[t] = (fc_layer){
            .name = names[t].switches,
            .cable_name = names[t].cables,
            .switches = tree->tiers == 1 ? tree->switches : tree->planes * tier->switches,
            .links = links,
            .cables = links,
            .cable_length_m = t == 0 ? spec->link.cable_length_m : spec->topology.trunk_length_m};
        links = tree->planes * tier->subtrees * tier->uplinks;
    }
    return (size_t)tree->tiers;
}
