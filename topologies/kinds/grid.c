/* Meshes and tori of any shape (Dally and Towles, Principles and Practices of Interconnection
 * Networks, chapter 5). GPUs are numbered along the first axis first. A wrapped axis of two routers
 * has two links between them. */
#include "topologies/kinds/grid.h"

#include <math.h>

#include "topologies/routing.h"

/* How far from square the search for an exact factor goes before it leaves places vacant. */
enum { FACTOR_TRIES = 16 };

const fc_topology_formulas fc_grid_formulas = {
    .switches = "none: the routers are in the GPUs or their NICs",
    .diameter = "sum over the axes of k - 1, or floor(k/2) where an axis of k wraps",
    .mean_hops = "sum over the axes of (k^2 - 1)/3k, or floor(k^2/4)/k where it wraps, x N/(N - 1)",
    .bisection = "N/k across the longest axis, more if k is odd, and twice that where it wraps",
    .all_to_all =
        "one link's share of the ports / the load on the middle link of the longest axis"};

static void add_axis(fc_grid *grid, int64_t extent) {
    if (extent > 1) {
        grid->extent[grid->axes++] = (int32_t)extent;
        grid->routers *= extent;
    }
}

static int64_t short_side(int64_t routers) {
    const int64_t root = (int64_t)sqrt((double)routers);
    const int64_t last = fc_max_count(root - FACTOR_TRIES, (root + 1) / 2);
    for (int64_t side = root; side >= last; side--) {
        if ((uint32_t)routers % (uint32_t)side == 0) {
            return side;
        }
    }
    const int64_t power_of_two = (int64_t)1 << fc_ceil_log2(root / 2 + 1);
    return routers % power_of_two == 0 ? power_of_two : root;
}

fc_status fc_grid_choose_axes(const fc_topology_spec *spec, const fc_site *site, int default_axes,
                              fc_grid *grid, fc_error *error) {
    *grid = (fc_grid){.routers = 1, .gpus_per_router = 1};
    if (spec->dims.extent[0] == FC_AUTO) {
        const int64_t rows = default_axes == 1 ? 1 : short_side(site->gpus);
        add_axis(grid, fc_ceil_div(site->gpus, rows));
        add_axis(grid, rows);
        return FC_OK;
    }
    const double routers = fc_dims_product(spec->dims);
    const int64_t holdings[] = {1, site->gpus_per_host, site->gpus_per_domain};
    for (size_t i = 0; i < FC_COUNT_OF(holdings); i++) {
        if (routers == (double)fc_ceil_div(site->gpus, holdings[i])) {
            grid->gpus_per_router = holdings[i];
            for (int axis = 0; axis < FC_MAX_DIMENSIONS; axis++) {
                add_axis(grid, spec->dims.extent[axis]);
            }
            return FC_OK;
        }
    }
    return FC_REFUSE(error,
                     "%s.dims makes %.15g places, but the fabric joins %lld GPUs; the product must "
                     "be the number of its GPUs, nodes or scale-up domains",
                     site->section, routers, (long long)site->gpus);
}

fc_status fc_grid_choose_line(const fc_topology_spec *spec, fc_fabric *fabric, fc_error *error) {
    if (spec->dims.extent[1] != 0) {
        return FC_REFUSE(error, "%s.dims has several axes, but %s takes one number or auto",
                         fabric->site.section, fabric->title);
    }
    return fc_grid_choose_axes(spec, &fabric->site, 1, &fabric->shape.grid, error);
}

/* Whole ports go to each link while there are enough; otherwise a port's lanes are split, as they
 * are under alternation so that each phase has them all. */
void fc_grid_share_ports(const fc_topology_spec *spec, int64_t degree, fc_fabric *fabric) {
    fc_grid *grid = &fabric->shape.grid;
    grid->degree = degree;
    grid->router_ports = fabric->ports_per_gpu * (double)grid->gpus_per_router;
    const double even = grid->router_ports / (double)fc_max_count(degree, 1);
    const bool splits_lanes = even < 1 || fabric->alternates;
    grid->link_ports = splits_lanes ? even : (double)(int64_t)even;
    if (spec->ports_per_link != FC_AUTO) {
        grid->link_ports = fc_min(grid->link_ports, (double)spec->ports_per_link);
    }
    fabric->cable_lanes = fc_min(grid->link_ports, 1);
    fabric->working_ports = fc_worst_working_share(
        spec, degree * fc_max_count((int64_t)grid->link_ports, 1), grid->routers);
}

void fc_grid_wire(const fc_topology_spec *spec, bool wraps, fc_fabric *fabric) {
    fc_grid *grid = &fabric->shape.grid;
    int64_t degree = 0;
    grid->wraps = wraps;
    grid->diameter = 0;
    for (int64_t axis = 0; axis < grid->axes; axis++) {
        const int64_t extent = grid->extent[axis];
        degree += wraps || extent > 2 ? 2 : 1;
        grid->diameter += wraps ? extent / 2 : extent - 1;
    }
    fc_grid_share_ports(spec, degree, fabric);
}

void fc_grid_build(const fc_fabric_spec *spec, bool wraps, fc_fabric *fabric) {
    const fc_grid *grid = &fabric->shape.grid;
    fc_grid_wire(&spec->topology, wraps, fabric);
    const double cable_m = spec->link.cable_length_m;
    fabric->route[0] = fc_fabric_route(spec, fabric, 0, cable_m);
    fabric->route[1] =
        fc_fabric_route(spec, fabric, (double)fc_max_count(grid->diameter - 1, 0), cable_m);
}

/* Every router on the way adds the same delay, so a route lies between the two prepared ones. */
static fc_route_quality route_of(const fc_fabric *fabric, double hops) {
    const double longest = (double)fabric->shape.grid.diameter;
    const double along = longest > 1 ? fc_clamp((hops - 1) / (longest - 1), 0, 1) : 0;
    const fc_route_quality near = fabric->route[0];
    const fc_route_quality far = fabric->route[1];
    return (fc_route_quality){near.latency_s + along * (far.latency_s - near.latency_s),
                              1 / ((1 - along) / near.bytes_per_s + along / far.bytes_per_s)};
}

/* floor(k/2) ceil(k/2): the pairs that the middle of a line of k separates. */
static double pairs_across(int64_t count) {
    const int64_t half = count / 2;
    return (double)(half * (count - half));
}

/* The load on an axis's busiest link when each of k routers spreads one unit over all k. */
static double uniform_load(int64_t count, bool wraps) {
    return pairs_across(count) / (double)(wraps ? 2 * count : count);
}

/* A group takes k places along each axis that it spans, r routers apart, and the r interleaved
 * groups share each link. Rings run along all of those axes at once, both ways where one closes. */
static void place_in_order(const fc_fabric *fabric, const fc_members *group, fc_fabric_path *path) {
    const fc_grid *grid = &fabric->shape.grid;
    const double router_gpus = (double)grid->gpus_per_router;
    double step = fc_max(group->step_gpus / router_gpus, 1);
    double left = fc_max(group->members * fc_min(group->step_gpus / router_gpus, 1), 2);
    const double routers = left;
    double ring_links = 0;
    double ring_hops = 0;
    double farthest = 0;
    double load = 0;
    path->axis_hops = 0;
    for (int64_t axis = 0; axis < grid->axes && left > 1; axis++) {
        const double extent = grid->extent[axis];
        if (step >= extent && axis + 1 < grid->axes) {
            step /= extent;
            continue;
        }
        const double places = fc_max(fc_min(ceil(left), ceil(extent / step)), 2);
        const bool closes = grid->wraps && places * step >= extent;
        ring_links += (closes ? 2 : 1) / step;
        ring_hops = fc_max(ring_hops, step);
        farthest += step * (closes ? floor(places / 2) : places - 1);
        load = fc_max(load, step * uniform_load((int64_t)places, closes));
        path->axis_hops += places - 1;
        left /= places;
        step = 1;
    }
    const double link_ports = grid->link_ports * fabric->working_ports / router_gpus;
    const double ports = link_ports * (double)grid->degree;
    const fc_route_quality near = route_of(fabric, ring_hops);
    const fc_route_quality far = route_of(fabric, farthest);
    path->latency_s = far.latency_s;
    path->neighbour_latency_s = near.latency_s;
    path->injection_bytes_per_s = ports * fabric->route[0].bytes_per_s;
    path->neighbour_bytes_per_s = fc_min(ports, link_ports * ring_links) * near.bytes_per_s;
    path->exchange_bytes_per_s =
        fc_min(ports, link_ports * (routers - 1) / (routers * load)) * far.bytes_per_s;
    path->cross_rail_bytes_per_s = path->exchange_bytes_per_s;
}

/* A scheduler gives out whole slices of a grid, which are as good as packed. Hops between scattered
 * runs go anywhere, so together they are uniform traffic on the whole grid. */
void fc_grid_place(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                   fc_fabric_path *path) {
    const fc_grid *grid = &fabric->shape.grid;
    (void)spec;
    place_in_order(fabric, group, path);
    const fc_leaving leaving = fc_leaving_runs(group);
    if (leaving.ring <= 0) {
        return;
    }
    const fc_members all = {.members = (double)grid->routers,
                            .step_gpus = (double)grid->gpus_per_router};
    fc_fabric_path uniform;
    place_in_order(fabric, &all, &uniform);
    const double bytes_per_s = uniform.exchange_bytes_per_s / fc_busy_share(group);
    const double mean_latency_s = (uniform.neighbour_latency_s + uniform.latency_s) / 2;
    path->latency_s = fc_max(path->latency_s, uniform.latency_s);
    path->neighbour_latency_s +=
        leaving.ring * fc_max(mean_latency_s - path->neighbour_latency_s, 0);
    path->neighbour_bytes_per_s = fc_min(path->neighbour_bytes_per_s, bytes_per_s / leaving.ring);
    path->exchange_bytes_per_s = fc_min(path->exchange_bytes_per_s, bytes_per_s / leaving.exchange);
    path->cross_rail_bytes_per_s = path->exchange_bytes_per_s;
}

/* Cut across the longest axis. If it is odd, its middle slice must be halved in the same way (Efe
 * and Feng 2002); wrapping doubles every term (Arjona Aroca and Fernandez Anta 2014). */
static int64_t bisection_links(const fc_grid *grid) {
    uint32_t cut_axes = 0;
    int64_t slice = grid->routers;
    int64_t links = 0;
    while (slice > 1) {
        int64_t longest = 0;
        int32_t extent = 0;
        for (int64_t axis = 0; axis < grid->axes; axis++) {
            if (!(cut_axes >> axis & 1) && grid->extent[axis] > extent) {
                longest = axis;
                extent = grid->extent[axis];
            }
        }
        cut_axes |= 1U << longest;
        slice /= fc_max_count(extent, 1);
        links += slice;
        if (extent % 2 == 0) {
            break;
        }
    }
    return grid->wraps ? 2 * links : links;
}

/* Along one axis the mean distance is (k^2 - 1) / 3k, or floor(k^2 / 4) / k if it wraps. Dimension
 * order needs one virtual channel on a mesh and two on a torus (Dally and Seitz 1987); routing in
 * any order adds one to those, which become its escape (Duato 1993). */
void fc_grid_measure(const fc_topology_spec *spec, const fc_fabric *fabric,
                     fc_graph_measures *measures) {
    const fc_grid *grid = &fabric->shape.grid;
    double distance = 0;
    double load = 0;
    bool has_cycle = false;
    for (int64_t axis = 0; axis < grid->axes; axis++) {
        const int32_t count = grid->extent[axis];
        const double extent = count;
        distance += (grid->wraps ? pairs_across(count) : (extent * extent - 1) / 3) / extent;
        load = fc_max(load, uniform_load(count, grid->wraps));
        has_cycle |= grid->wraps && count > 3;
    }
    const double routers = (double)grid->routers;
    const double others = fc_max(routers - 1, 1) / routers;
    const double links = load > 0 ? fc_min(others / load, (double)grid->degree) : 0;
    const bool any_order = spec->routing != FC_ROUTING_DETERMINISTIC && grid->axes > 1;
    measures->endpoints = grid->routers;
    measures->diameter_hops = grid->diameter;
    measures->mean_hops = distance / others;
    measures->degree = grid->degree;
    measures->bisection_links = bisection_links(grid);
    measures->link_ports = grid->link_ports;
    measures->virtual_channels = 1 + has_cycle + any_order;
    measures->all_to_all_share =
        links * grid->link_ports * fabric->working_ports / grid->router_ports;
    measures->permutation_share = FC_ABSENT;
    measures->collisions = FC_ABSENT;
    measures->working_share = 1 - spec->failed_links;
    measures->farthest = fabric->route[1];
}

fc_layer fc_direct_layer(const fc_fabric_spec *spec, const fc_grid *grid, int64_t links) {
    return (fc_layer){.name = "direct",
                      .cable_name = "direct",
                      .links = links,
                      .cables = links * fc_max_count((int64_t)grid->link_ports, 1),
                      .cable_length_m = spec->link.cable_length_m};
}

size_t fc_grid_layers(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layers) {
    const fc_grid *grid = &fabric->shape.grid;
    int64_t links = grid->axes * grid->routers;
    for (int64_t axis = 0; axis < grid->axes && !grid->wraps; axis++) {
        links -= (uint32_t)grid->routers / (uint32_t)grid->extent[axis];
    }
    layers[0] = fc_direct_layer(spec, grid, links);
    return 1;
}

void fc_grid_sketch(const fc_topology_spec *spec, const fc_fabric *fabric, fc_sketch *sketch) {
    const fc_grid *grid = &fabric->shape.grid;
    const bool one_each = grid->gpus_per_router == 1;
    (void)spec;
    fc_sketch_gpus(sketch, one_each ? FC_DRAWN_PEERS / FC_DRAWN_GPUS : FC_DRAWN_PEERS);
    const size_t boxes = one_each ? sketch->gpus.boxes : sketch->gpus.blocks;
    sketch->rows[sketch->row_count++] = (fc_sketch_row){
        .name = "Routers",
        .detail = fc_sketch_text(sketch, "%s in all\n%s each",
                                 fc_show((double)grid->routers, FC_UNIT_COUNT).text,
                                 fc_sketch_count(sketch, grid->degree, "neighbour")),
        .boxes = boxes,
        .blocks = sketch->gpus.blocks,
        .wiring = one_each ? FC_WIRING_RAILS : FC_WIRING_BLOCKS,
        .peering = sketch->peering,
        .peers = boxes,
        .peer_links = fc_sketch_text(sketch, "%s\nin %s", sketch->links[0],
                                     fc_sketch_count(sketch, grid->axes, "dimension"))};
}
