/* Optical alternation: 1x2 switches turn all of a GPU's transceivers either to a full mesh of its
 * scale-up domain or to its rail, a ring of the same GPU in every domain. The rail phase is the
 * network, and the mesh phase takes the place of the scale-up fabric. */
#include "topologies/files/wiring.h"
#include "topologies/kinds/grid.h"

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    const fc_site *site = &fabric->site;
    const int64_t domains = fc_ceil_div(site->gpus, site->gpus_per_domain);
    fc_grid *rail = &fabric->shape.grid;
    (void)error;
    *rail = (fc_grid){.routers = domains,
                      .gpus_per_router = 1,
                      .axes = domains > 1,
                      .extent = {(int32_t)domains}};
    fc_grid_wire(&spec->topology, true, fabric);
    fabric->cable_lanes = 1;
    /* The latencies follow from the optics, and `alternate` sets them. */
    fc_route route = {0, spec->link.cable_length_m, spec->link.cable_length_m};
    fabric->route[0].bytes_per_s = fc_link_goodput_bytes_per_s(&fabric->link, route);
    route.switches = (double)fc_max_count(rail->diameter - 1, 0);
    fabric->route[1].bytes_per_s = fc_link_goodput_bytes_per_s(&fabric->link, route);
    return FC_OK;
}

/* The mesh phase is a full mesh of the domain, on the rail's own ports and links. In both phases a
 * hop takes the measured overhead of one transfer. */
static fc_status alternate(const fc_fabric_spec *spec, const fc_optical_spec *optical,
                           fc_fabric *rail, fc_fabric *mesh, fc_error *error) {
    *mesh = *rail;
    mesh->kind = FC_TOPOLOGY_FULL_MESH;
    mesh->title = fc_full_mesh_topology.title;
    mesh->site.gpus = rail->site.gpus_per_domain;
    mesh->is_built = false;
    FC_TRY(fc_full_mesh_topology.build(spec, mesh, error));
    const double transfer_s = optical->transfer_overhead_s;
    mesh->route[0].latency_s = transfer_s;
    rail->route[0].latency_s = transfer_s;
    rail->route[1].latency_s = transfer_s * (double)fc_max_count(rail->shape.grid.diameter, 1);
    return FC_OK;
}

static void place(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                  fc_fabric_path *path) {
    const double mesh_gpus = (double)fabric->site.gpus_per_domain;
    fc_tenancy tenancy = *group->tenancy;
    fc_members on_rail = *group;
    tenancy.run_gpus = fc_max(tenancy.run_gpus / mesh_gpus, 1);
    on_rail.tenancy = &tenancy;
    on_rail.step_gpus /= mesh_gpus;
    on_rail.job_gpus /= mesh_gpus;
    fc_grid_place(spec, fabric, &on_rail, path);
    path->cross_rail_bytes_per_s = 0;
}

static int64_t rails_of(const fc_fabric *fabric) {
    return fc_min_count(fabric->site.gpus_per_domain, fabric->site.gpus);
}

static void measure(const fc_topology_spec *spec, const fc_fabric *fabric,
                    fc_graph_measures *measures) {
    fc_grid_measure(spec, fabric, measures);
    measures->endpoints = fabric->site.gpus;
    measures->separate_planes = rails_of(fabric);
    measures->bisection_links *= rails_of(fabric);
}

/* Every transceiver has a fibre into each network, and a link has at least one. */
static size_t layers(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layer) {
    const fc_site *site = &fabric->site;
    const int64_t domains = fabric->shape.grid.routers;
    const int64_t rails = rails_of(fabric);
    const int64_t fibres =
        fc_ceil_div(site->hosts * site->endpoints_per_host * spec->topology.ports, 2);
    const double length_m = spec->link.cable_length_m;
    const int64_t pairs = domains * rails * (rails - 1) / 2;
    const int64_t hops = domains * rails;
    layer[0] =
        (fc_layer){"mesh", "mesh", 0, pairs, pairs > 0 ? fc_max_count(pairs, fibres) : 0, length_m};
    layer[1] = (fc_layer){"rail", "rail", 0, hops, fc_max_count(hops, fibres), length_m};
    return domains > 1 ? 2 : 1;
}

/* The same transceivers serve the mesh, among the GPUs, and the rails in turn. */
static void sketch_phases(const fc_topology_spec *spec, const fc_fabric *fabric,
                          fc_sketch *sketch) {
    (void)spec;
    (void)fabric;
    fc_sketch_gpus(sketch, FC_DRAWN_DOMAINS);
    fc_sketch_row *gpus = &sketch->gpus;
    gpus->peering = FC_PEERING_ALL;
    gpus->peers = gpus->boxes / gpus->blocks;
    gpus->peer_links = fc_sketch_text(sketch, "Mesh phase:\n%s", sketch->links[0]);
    if (sketch->layer_count > 1) {
        sketch->rows[sketch->row_count++] =
            (fc_sketch_row){.name = "Rails",
                            .detail = "fibre rings, with no packet switches",
                            .links = fc_sketch_text(sketch, "Rail phase:\n%s", sketch->links[1]),
                            .boxes = gpus->peers,
                            .blocks = 1,
                            .wiring = FC_WIRING_RAILS,
                            .kind = FC_ROW_FIBRE};
    }
}

const fc_topology fc_optical_alternating_topology = {.title = "an alternating optical network",
                                                     .formulas = &fc_grid_formulas,
                                                     .build = build,
                                                     .wire = fc_optical_alternating_wire,
                                                     .alternate = alternate,
                                                     .place = place,
                                                     .measure = measure,
                                                     .layers = layers,
                                                     .sketch = sketch_phases};
