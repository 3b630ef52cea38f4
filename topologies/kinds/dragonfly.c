/* A dragonfly (Kim et al., ISCA 2008): groups of a fully joined switches, each with p endpoints and
 * h global ports that are spread evenly over the other groups. Balanced, a = 2p = 2h. A minimal
 * route is local, global, local. */
#include <math.h>

#include "topologies/files/wiring.h"
#include "topologies/routing.h"
#include "topologies/topology.h"

enum { SAME_SWITCH, SAME_GROUP, OTHER_GROUP };

static fc_status choose_group_shape(const fc_topology_spec *spec, const char *section,
                                    fc_dragonfly *shape, fc_error *error) {
    const uint16_t *given = spec->dims.extent;
    const bool is_given = given[0] != FC_AUTO;
    if (is_given && (given[2] == 0 || given[3] != 0)) {
        return FC_REFUSE(error,
                         "%s.dims of a dragonfly takes three numbers, as in 16x32x16: endpoints on "
                         "a switch, switches in a group, and global ports on a switch",
                         section);
    }
    shape->endpoints_per_switch = is_given ? given[0] : (spec->radix + 1) / 4;
    shape->switches_per_group = is_given ? given[1] : 2 * shape->endpoints_per_switch;
    const int64_t global_ports = is_given ? given[2] : shape->endpoints_per_switch;
    shape->global_ports = (int64_t)ceil((double)global_ports / spec->oversubscription);
    const int64_t ports =
        shape->endpoints_per_switch + shape->switches_per_group - 1 + shape->global_ports;
    if (ports > spec->radix) {
        return FC_REFUSE(error, "%s.dims needs %lld ports on each switch, but %s.radix = %lld",
                         section, (long long)ports, section, (long long)spec->radix);
    }
    return FC_OK;
}

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    const fc_topology_spec *topology = &spec->topology;
    const fc_site *site = &fabric->site;
    fc_dragonfly *shape = &fabric->shape.dragonfly;
    FC_TRY(fc_fabric_planes(topology, site, &shape->planes, &shape->rails_meet, error));
    FC_TRY(choose_group_shape(topology, site->section, shape, error));
    shape->endpoints = site->hosts * (site->endpoints_per_host * topology->ports / shape->planes);
    shape->gpus_per_endpoint = (double)shape->planes / fabric->ports_per_gpu;
    const int64_t switches = fc_ceil_div(shape->endpoints, shape->endpoints_per_switch);
    shape->groups = fc_ceil_div(switches, shape->switches_per_group);
    const int64_t most_groups = shape->switches_per_group * shape->global_ports + 1;
    if (shape->groups > most_groups) {
        return FC_REFUSE(error,
                         "%lld endpoints need %lld dragonfly groups, but %s.radix = %lld joins at "
                         "most %lld; raise the radix or lower the oversubscription",
                         (long long)shape->endpoints, (long long)shape->groups, site->section,
                         (long long)topology->radix, (long long)most_groups);
    }
    shape->local_ports = shape->switches_per_group - 1;
    if (shape->groups == 1) {
        shape->local_ports =
            switches > 1 ? shape->local_ports - shape->local_ports % (switches - 1) : 0;
        shape->switches_per_group = switches;
        shape->global_ports = 0;
    }
    const int64_t global_links = shape->switches_per_group * shape->global_ports;
    shape->working_local_links =
        (double)shape->local_ports *
        fc_worst_working_share(topology, shape->local_ports, shape->planes * switches);
    shape->working_global_links =
        (double)global_links *
        fc_worst_working_share(topology, global_links, shape->planes * shape->groups);
    fabric->levels = 2;
    fabric->level_gpus[SAME_SWITCH] =
        (double)shape->endpoints_per_switch * shape->gpus_per_endpoint;
    fabric->level_gpus[SAME_GROUP] =
        fabric->level_gpus[SAME_SWITCH] * (double)shape->switches_per_group;
    const double edge_m = spec->link.cable_length_m;
    fabric->route[SAME_SWITCH] = fc_fabric_route(spec, fabric, 1, edge_m);
    fabric->route[SAME_GROUP] = fc_fabric_route(spec, fabric, 2, edge_m);
    /* Of the three cables between switches one is global; its length bounds the credit loop. */
    const double global_m = topology->trunk_length_m;
    fabric->route[OTHER_GROUP] =
        (fc_route_quality){fc_fabric_route(spec, fabric, 4, (2 * edge_m + global_m) / 3).latency_s,
                           fc_fabric_route(spec, fabric, 4, global_m).bytes_per_s};
    return FC_OK;
}

/* `senders` ports' worth of traffic leaves a switch or a group for `targets` of its `others`, over
 * `working` links shared evenly among the others. Minimal routes use only the links to the targets.
 * Adaptive routing also detours through a third party (Valiant), which costs two links for one. */
static double spread_stretch(const fc_topology_spec *spec, double senders, double peers,
                             double working, double targets, double others, double places) {
    const double direct = working * fc_clamp(targets, 1, others) / others;
    const bool detours = spec->routing == FC_ROUTING_ADAPTIVE;
    return fc_routing_stretch(spec,
                              &(fc_crossing){.senders = {.sure = senders, .draws = places},
                                             .peers = peers,
                                             .uplinks = detours ? (direct + working) / 2 : direct,
                                             .subtrees = places});
}

/* A switch has t links to a given other group, on average. A route between groups has one
 * local hop, none if one global link joins its two switches, and two if neither has a link to the
 * other's group: 1 - t/a + (1 - t)^2, where t < 1. */
static double local_hops_between_groups(const fc_dragonfly *shape) {
    const double links = (double)shape->global_ports / (double)(shape->groups - 1);
    const double unlinked = fc_max(1 - links, 0);
    return fc_max(1 - links / (double)shape->switches_per_group, 0) + unlinked * unlinked;
}

/* Traffic of which these shares leave a switch and a group, for this many switches and groups. */
typedef struct {
    double peers;
    double switch_share;
    double group_share;
    double switches;
    double groups;
    double used_switches; /* that the job sends from */
} pattern;

/* Local links carry the traffic inside a group, and that on its way to and from global ports. */
static double stretch_of(const fc_topology_spec *spec, const fc_fabric *fabric, pattern traffic) {
    const fc_dragonfly *shape = &fabric->shape.dragonfly;
    const double per_switch = (double)shape->endpoints_per_switch * fabric->working_ports;
    const double per_group = (double)shape->switches_per_group;
    const double local_links = shape->working_local_links;
    const double other_groups = (double)(shape->groups - 1);
    double stretch = 1;
    if (local_links > 0 && traffic.switch_share > traffic.group_share) {
        stretch = spread_stretch(spec, per_switch * (traffic.switch_share - traffic.group_share),
                                 traffic.peers, local_links, traffic.switches, per_group - 1,
                                 traffic.used_switches);
    }
    if (traffic.group_share > 0) {
        stretch = fc_max(stretch, spread_stretch(spec, per_switch * per_group * traffic.group_share,
                                                 traffic.peers, shape->working_global_links,
                                                 traffic.groups, other_groups,
                                                 fc_max(traffic.used_switches / per_group, 1)));
        if (local_links > 0) {
            const double local_hops =
                traffic.switch_share + traffic.group_share * (local_hops_between_groups(shape) - 1);
            stretch = fc_max(stretch, spread_stretch(spec, per_switch * local_hops, traffic.peers,
                                                     local_links, 1, 1, traffic.used_switches));
        }
    }
    return stretch;
}

/* The fullest switch or group has as many more targets as it has senders. */
static double targets_of(const fc_outflow *outflow, double fullest_share) {
    return fullest_share > 0 ? outflow->targets * fullest_share / fc_senders_mean(&outflow->senders)
                             : 0;
}

static pattern pattern_of(const fc_outflow *from_switch, const fc_outflow *from_group, double peers,
                          double used_switches) {
    const double switch_share = fc_senders_fullest(&from_switch->senders, 0);
    const double group_share = fc_senders_fullest(&from_group->senders, 0);
    const double groups = targets_of(from_group, group_share);
    return (pattern){.peers = peers,
                     .switch_share = fc_max(switch_share, group_share),
                     .group_share = group_share,
                     .switches = targets_of(from_switch, switch_share) / (1 + groups),
                     .groups = groups,
                     .used_switches = used_switches};
}

static void place(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                  fc_fabric_path *path) {
    const fc_dragonfly *shape = &fabric->shape.dragonfly;
    const fc_route_quality *route = fabric->route;
    fc_level_outflow outflows[OTHER_GROUP] = {0};
    int level = SAME_SWITCH;
    for (; level < OTHER_GROUP; level++) {
        outflows[level].hop_share = fc_level_hop_share(fabric, level, group);
        if (outflows[level].hop_share <= 0) {
            break;
        }
        fc_level_outflow_of(fabric, level, group, &outflows[level]);
    }
    const fc_level_outflow *from_switch = &outflows[SAME_SWITCH];
    const fc_level_outflow *from_group = &outflows[SAME_GROUP];
    const pattern ring =
        pattern_of(&from_switch->ring, &from_group->ring, 1, from_switch->subtrees);
    const pattern exchange = pattern_of(&from_switch->exchange, &from_group->exchange,
                                        group->members - 1, from_switch->subtrees);
    const double switch_hops = fc_max(from_switch->hop_share, from_group->hop_share);
    const double ports = fabric->ports_per_gpu * fabric->working_ports;
    const double bytes_per_s = ports * route[level].bytes_per_s;
    path->switch_levels = level + 1;
    path->latency_s = route[level].latency_s;
    path->neighbour_latency_s =
        (1 - switch_hops) * route[SAME_SWITCH].latency_s +
        (switch_hops - from_group->hop_share) * route[SAME_GROUP].latency_s +
        from_group->hop_share * route[OTHER_GROUP].latency_s;
    path->injection_bytes_per_s = ports * route[SAME_SWITCH].bytes_per_s;
    path->neighbour_stretch = stretch_of(spec, fabric, ring);
    path->neighbour_bytes_per_s = bytes_per_s / path->neighbour_stretch;
    path->exchange_bytes_per_s = bytes_per_s / stretch_of(spec, fabric, exchange);
    path->cross_rail_bytes_per_s = shape->rails_meet ? path->exchange_bytes_per_s : 0;
}

/* Of `endpoints` dealt in order to blocks of `size`, the share of pairs in different blocks. */
static double share_apart(int64_t endpoints, int64_t size) {
    const int64_t rest = endpoints % size;
    const double together = (double)(endpoints - rest) * (double)size + (double)(rest * rest);
    const double all = (double)endpoints;
    return endpoints > 1 ? (all * all - together) / (all * (all - 1)) : 0;
}

/* Halves of whole groups; with an odd count, the middle group is halved too. */
static int64_t bisection_links(const fc_dragonfly *shape) {
    const int64_t groups = shape->groups;
    const int64_t switches = shape->switches_per_group;
    const int64_t half_groups = groups / 2;
    const int64_t half_switches = switches / 2;
    const int64_t pair_links = switches > 1 ? shape->local_ports / (switches - 1) : 0;
    int64_t links = groups % 2 * pair_links * half_switches * (switches - half_switches);
    if (groups > 1) {
        links += (int64_t)((double)(switches * shape->global_ports) *
                           (double)(half_groups * (groups - half_groups)) / (double)(groups - 1));
    }
    return links == 0 ? shape->endpoints / 2 : fc_min_count(links, shape->endpoints / 2);
}

/* Minimal routes take two virtual channels, and detours one more (Kim et al.). */
static void measure(const fc_topology_spec *spec, const fc_fabric *fabric,
                    fc_graph_measures *measures) {
    const fc_dragonfly *shape = &fabric->shape.dragonfly;
    const double per_group = (double)shape->switches_per_group;
    const double other_groups = (double)(shape->groups - 1);
    const int64_t group_endpoints = shape->endpoints_per_switch * shape->switches_per_group;
    const double endpoints = (double)fc_max_count(shape->endpoints, 2);
    pattern traffic = {.peers = endpoints - 1,
                       .switch_share =
                           fc_share_leaving(endpoints, (double)shape->endpoints_per_switch),
                       .group_share = fc_share_leaving(endpoints, (double)group_endpoints),
                       .switches = per_group,
                       .groups = other_groups,
                       .used_switches = per_group * (double)shape->groups};
    const int level = shape->groups > 1 ? OTHER_GROUP : per_group > 1;
    const double local_hops = level == OTHER_GROUP ? local_hops_between_groups(shape) : 0;
    measures->endpoints = fabric->site.hosts * fabric->site.endpoints_per_host;
    measures->diameter_hops = level == OTHER_GROUP
                                  ? 3 + (local_hops > 0) + (shape->global_ports < shape->groups - 1)
                                  : 2 + level;
    measures->mean_hops = 2 + share_apart(shape->endpoints, shape->endpoints_per_switch) +
                          share_apart(shape->endpoints, group_endpoints) * local_hops;
    measures->degree = shape->endpoints_per_switch + shape->local_ports + shape->global_ports;
    measures->oversubscription = level == SAME_SWITCH
                                     ? 0
                                     : (double)shape->endpoints_per_switch /
                                           (double)(shape->local_ports + shape->global_ports);
    measures->bisection_links = shape->planes * bisection_links(shape);
    measures->link_ports = 1;
    measures->virtual_channels =
        1 + (shape->groups > 1) + (spec->routing == FC_ROUTING_ADAPTIVE && level != SAME_SWITCH);
    measures->all_to_all_share = fabric->working_ports / stretch_of(spec, fabric, traffic);
    traffic.peers = 1;
    measures->permutation_share = fabric->working_ports / stretch_of(spec, fabric, traffic);
    measures->collisions = fc_routing_collisions(
        spec, &(fc_crossing){.senders = {.sure = (double)group_endpoints * traffic.group_share},
                             .peers = 1,
                             .uplinks = shape->working_global_links});
    measures->working_share = level != SAME_SWITCH || spec->ports > 1 ? 1 - spec->failed_links : 1;
    measures->separate_planes = shape->rails_meet ? 0 : shape->planes;
    measures->farthest = fabric->route[level];
}

static size_t layers(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layer) {
    const fc_dragonfly *shape = &fabric->shape.dragonfly;
    const int64_t switches = shape->groups * shape->switches_per_group;
    const int64_t edge = shape->planes * shape->endpoints;
    const int64_t local = shape->planes * switches * shape->local_ports / 2;
    const int64_t global = shape->planes * (switches * shape->global_ports / 2);
    const double edge_m = spec->link.cable_length_m;
    layer[0] = (fc_layer){"group", "node-switch", shape->planes * switches, edge, edge, edge_m};
    layer[1] = (fc_layer){"local", "local", 0, local, local, edge_m};
    layer[2] = (fc_layer){"global", "global", 0, global, global, spec->topology.trunk_length_m};
    return global > 0 ? 3 : local > 0 ? 2 : 1;
}

static void sketch_groups(const fc_topology_spec *spec, const fc_fabric *fabric,
                          fc_sketch *sketch) {
    const fc_dragonfly *shape = &fabric->shape.dragonfly;
    const fc_layer *layer = sketch->layers;
    (void)spec;
    fc_sketch_gpus(sketch, FC_DRAWN_DOMAINS);
    const size_t groups = fc_drawn_count(shape->groups, sketch->gpus.blocks);
    const size_t peers = fc_drawn_count(shape->switches_per_group, FC_DRAWN_GPUS);
    const int64_t local_links = sketch->layer_count > 1 ? layer[1].links : 0;
    const int64_t global_links = sketch->layer_count > 2 ? layer[2].links : 0;
    sketch->rows[sketch->row_count++] = (fc_sketch_row){
        .name = "Switches",
        .detail = fc_sketch_text(
            sketch, "%s in %s", fc_show((double)layer[0].switches, FC_UNIT_COUNT).text,
            fc_sketch_count(sketch, sketch->sites * shape->groups * shape->planes, "group")),
        .links = sketch->links[0],
        .boxes = groups * peers,
        .blocks = groups,
        .wiring = FC_WIRING_RAILS,
        .peering = FC_PEERING_GROUPS,
        .peers = peers,
        .peer_links = fc_sketch_text(sketch, "%s within groups\n%s between groups",
                                     fc_sketch_count(sketch, local_links, "link"),
                                     fc_show((double)global_links, FC_UNIT_COUNT).text)};
}

static const fc_topology_formulas formulas = {
    .switches = "g groups x a switches, each with p endpoints and h global ports",
    .diameter = "2 endpoint links + local + global + local, less the hops that no pair needs",
    .mean_hops = "the same, weighted by the pairs on one switch, in one group and in two groups",
    .bisection = "a h / (g - 1) links for each pair of groups on opposite sides, at most N/2",
    .all_to_all = "the lesser of local and global links / the traffic on them, less collisions"};

const fc_topology fc_dragonfly_topology = {.title = "a dragonfly",
                                           .formulas = &formulas,
                                           .has_switches = true,
                                           .reads =
                                               FC_READS_DIMS | FC_READS_TAPER | FC_READS_PLANES,
                                           .build = build,
                                           .wire = fc_dragonfly_wire,
                                           .place = place,
                                           .measure = measure,
                                           .layers = layers,
                                           .sketch = sketch_groups};
