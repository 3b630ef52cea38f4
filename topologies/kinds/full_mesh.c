/* A full mesh: one link for each pair and no forwarding, so a group of g uses g - 1 of each
 * router's links. */
#include "topologies/files/wiring.h"
#include "topologies/kinds/grid.h"

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    FC_TRY(fc_grid_choose_line(&spec->topology, fabric, error));
    fc_grid_share_ports(&spec->topology, fabric->shape.grid.routers - 1, fabric);
    fabric->route[0] = fc_fabric_route(spec, fabric, 0, spec->link.cable_length_m);
    return FC_OK;
}

static void place(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                  fc_fabric_path *path) {
    const fc_grid *grid = &fabric->shape.grid;
    const double router_gpus = (double)grid->gpus_per_router;
    const double most_links = (double)fc_max_count(grid->degree, 1);
    const double rail_links = fc_min(group->members - 1, most_links);
    const double all_links = fc_min(rail_links * fc_max(group->rails / router_gpus, 1), most_links);
    const double link_bytes_per_s =
        grid->link_ports * fabric->working_ports * fabric->route[0].bytes_per_s / router_gpus;
    (void)spec;
    path->is_full_mesh = true;
    path->latency_s = fabric->route[0].latency_s;
    path->neighbour_latency_s = path->latency_s;
    path->injection_bytes_per_s = all_links * link_bytes_per_s;
    path->neighbour_bytes_per_s = rail_links * link_bytes_per_s;
    path->exchange_bytes_per_s = path->neighbour_bytes_per_s;
    path->cross_rail_bytes_per_s = path->injection_bytes_per_s;
}

static void measure(const fc_topology_spec *spec, const fc_fabric *fabric,
                    fc_graph_measures *measures) {
    const fc_grid *grid = &fabric->shape.grid;
    const int64_t half = grid->routers / 2;
    const double link_share = grid->link_ports * fabric->working_ports / grid->router_ports;
    *measures = (fc_graph_measures){.endpoints = grid->routers,
                                    .diameter_hops = 1,
                                    .mean_hops = 1,
                                    .degree = grid->degree,
                                    .bisection_links = half * (grid->routers - half),
                                    .link_ports = grid->link_ports,
                                    .virtual_channels = 1,
                                    .all_to_all_share = link_share * (double)grid->degree,
                                    .permutation_share = link_share,
                                    .working_share = 1 - spec->failed_links,
                                    .farthest = fabric->route[0]};
}

static size_t layers(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layer) {
    const fc_grid *grid = &fabric->shape.grid;
    *layer = fc_direct_layer(spec, grid, grid->routers * grid->degree / 2);
    return 1;
}

static const fc_topology_formulas formulas = {
    .switches = "none: N (N - 1) / 2 links join the routers",
    .diameter = "one link for each pair",
    .mean_hops = "one link for each pair",
    .bisection = "floor(N/2) x ceil(N/2)",
    .all_to_all = "the share of a router's ports that are in working links"};

const fc_topology fc_full_mesh_topology = {.title = "a full mesh",
                                           .formulas = &formulas,
                                           .reads = FC_READS_DIMS,
                                           .peering = FC_PEERING_ALL,
                                           .build = build,
                                           .wire = fc_full_mesh_wire,
                                           .place = place,
                                           .measure = measure,
                                           .layers = layers,
                                           .sketch = fc_grid_sketch};
