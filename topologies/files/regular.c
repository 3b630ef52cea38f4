#include "topologies/files/regular.h"

#include <math.h>
#include <stdlib.h>

/* The share of a pattern's links that a graph must have. */
static const double whole_enough = 0.9;

/* Whether a link of this stride leaves the last place of an axis of this extent. */
static bool overruns(const fc_graph *graph, uint32_t stride, uint32_t extent) {
    for (uint32_t end = stride * extent; end < graph->switch_count; end += stride * extent) {
        for (uint32_t at = end - stride; at < end; at++) {
            if (fc_trunk_between(graph, at, at + stride) != NULL) {
                return true;
            }
        }
    }
    return false;
}

static void find_axes(const fc_graph *graph, fc_found_axes *found) {
    for (uint32_t stride = 1; stride < graph->switch_count && found->axes < FC_MAX_AXES;) {
        const uint32_t rest = graph->switch_count / stride;
        uint32_t extent = 2;
        while (rest % extent != 0 || overruns(graph, stride, extent)) {
            extent++;
        }
        found->extent[found->axes++] = extent;
        stride *= extent;
    }
}

/* The links that the grid has between two routers, the lower first: 1, 2 or none. */
static int grid_links(const fc_found_axes *shape, uint32_t low, uint32_t high) {
    for (uint32_t axis = 0, stride = 1; axis < shape->axes; stride *= shape->extent[axis++]) {
        const uint32_t extent = shape->extent[axis];
        const uint32_t place = low / stride % extent;
        const int links = (high - low == stride && place + 1 < extent) +
                          (shape->wraps && high - low == stride * (extent - 1) && place == 0);
        if (links > 0) {
            return links;
        }
    }
    return 0;
}

/* Lists the capacity of each link, or is false if a trunk has no place in the grid. */
static bool fits(const fc_graph *graph, const fc_found_axes *shape, double *capacities,
                 size_t *links) {
    *links = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const fc_switch *own = &graph->switches[i];
        for (const fc_trunk *trunk = own->trunks; trunk < own->trunks + own->trunk_count; trunk++) {
            const int count = trunk->to > i ? grid_links(shape, i, trunk->to) : 0;
            if (trunk->to > i && count == 0) {
                return false;
            }
            for (int link = 0; link < count; link++) {
                capacities[(*links)++] = trunk->capacity / count;
            }
        }
    }
    return true;
}

static double degree_in(const fc_found_axes *shape, uint32_t router) {
    double degree = 0;
    for (uint32_t axis = 0; axis < shape->axes; router /= shape->extent[axis++]) {
        const uint32_t place = router % shape->extent[axis];
        degree += shape->wraps ? 2 : (place > 0) + (place + 1 < shape->extent[axis]);
    }
    return degree;
}

static void name_grid(const fc_found_axes *shape, uint32_t routers, fc_regular *regular) {
    const bool is_cube = !shape->wraps && routers == UINT32_C(1) << shape->axes;
    const bool is_line = is_cube || shape->axes == 1;
    regular->kind = is_cube         ? FC_TOPOLOGY_HYPERCUBE
                    : !shape->wraps ? FC_TOPOLOGY_MESH
                    : is_line       ? FC_TOPOLOGY_RING
                                    : FC_TOPOLOGY_TORUS;
    for (uint32_t axis = 0; axis < (is_line ? 1 : shape->axes); axis++) {
        const uint32_t extent = is_line ? routers : shape->extent[axis];
        if (axis == FC_MAX_DIMENSIONS || extent > UINT16_MAX) {
            regular->kind = FC_TOPOLOGY_AUTO;
            return;
        }
        regular->dims.extent[axis] = (uint16_t)extent;
    }
}

static void recognise_grid(const fc_graph *graph, double *capacities, fc_regular *regular) {
    const double routers = graph->switch_count;
    const bool is_full = graph->trunk_count >= whole_enough * routers * (routers - 1);
    fc_found_axes shape = {0};
    size_t links = 0;
    if (is_full) {
        for (; links < graph->trunk_count; links++) {
            capacities[links] = graph->trunks[links].capacity;
        }
    } else {
        find_axes(graph, &shape);
        shape.wraps = !fits(graph, &shape, capacities, &links);
        if (shape.wraps && !fits(graph, &shape, capacities, &links)) {
            return;
        }
    }
    regular->link_capacity = fc_upper_median(capacities, links);
    regular->working_share = 1;
    regular->axes = shape;
    double ends = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const double degree = is_full ? routers - 1 : degree_in(&shape, i);
        ends += degree;
        regular->working_share =
            fc_min(regular->working_share,
                   graph->switches[i].trunk_capacity / (degree * regular->link_capacity));
    }
    if (is_full) {
        regular->kind = FC_TOPOLOGY_FULL_MESH;
        regular->dims.extent[0] = (uint16_t)graph->switch_count;
    } else if (2 * (double)links >= whole_enough * ends) {
        name_grid(&shape, graph->switch_count, regular);
    }
}

/* Whether each run of `size` switches is nearly a full mesh. */
static bool has_groups_of(const fc_graph *graph, uint32_t size) {
    double ends = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        for (uint32_t t = 0; t < graph->switches[i].trunk_count; t++) {
            ends += graph->switches[i].trunks[t].to / size == i / size;
        }
    }
    return ends >= whole_enough * graph->switch_count * (size - 1);
}

/* Returns the most global cables on a switch, or 0 unless each group reaches nearly every other. */
static uint32_t weigh_groups(const fc_graph *graph, uint32_t size, uint32_t groups, double *marks,
                             fc_regular *regular) {
    uint32_t most_global = 0;
    double pairs = 0;
    regular->local_capacity = regular->global_capacity = INFINITY;
    for (uint32_t first = 0; first < graph->switch_count; first += size) {
        double global_capacity = 0;
        for (const fc_switch *own = graph->switches + first; own < graph->switches + first + size;
             own++) {
            fc_trunk local = {0};
            for (const fc_trunk *trunk = own->trunks; trunk < own->trunks + own->trunk_count;
                 trunk++) {
                const bool is_local = trunk->to / size == first / size;
                local.cables += is_local ? trunk->cables : 0;
                local.capacity += is_local ? trunk->capacity : 0;
                pairs += !is_local && marks[trunk->to / size] != first + 1;
                marks[trunk->to / size] = first + 1;
            }
            global_capacity += own->trunk_capacity - local.capacity;
            regular->local_capacity = fc_min(regular->local_capacity, local.capacity);
            regular->local_cables = (uint32_t)fc_max_count(regular->local_cables, local.cables);
            most_global = (uint32_t)fc_max_count(most_global, own->trunk_cables - local.cables);
        }
        regular->global_capacity = fc_min(regular->global_capacity, global_capacity);
    }
    const bool reaches_all = pairs * size >= whole_enough * graph->switch_count * (groups - 1);
    return groups == 1 ? 1 : reaches_all ? most_global : 0;
}

static void recognise_dragonfly(const fc_graph *graph, const fc_roles *roles, double *marks,
                                fc_regular *regular) {
    uint32_t endpoints = 0;
    uint32_t most_trunks = 0;
    double nics = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        endpoints = (uint32_t)fc_max_count(endpoints, graph->switches[i].node_nics);
        most_trunks = (uint32_t)fc_max_count(most_trunks, graph->switches[i].trunk_count);
        nics += graph->switches[i].node_nics;
    }
    if (graph->part_count != roles->planes || roles->turns > 1 || roles->nodes_are_nics ||
        graph->switch_count % roles->planes != 0 || graph->switch_count < 3 * roles->planes ||
        endpoints == 0 || endpoints > UINT16_MAX) {
        return;
    }
    const uint32_t switches = graph->switch_count / roles->planes;
    uint32_t size = (uint32_t)fc_min_count(most_trunks + 1, switches);
    while (size > 1 && (switches % size != 0 || !has_groups_of(graph, size))) {
        size--;
    }
    /* Nodes must fill its switches in order, up to the last group. */
    const double filled = ceil(nics / roles->planes / endpoints);
    if (size < 2 || size > UINT16_MAX || filled <= switches - size ||
        (size == switches && filled < switches)) {
        return;
    }
    const uint32_t global_ports = weigh_groups(graph, size, switches / size, marks, regular);
    if (global_ports > 0 && global_ports <= UINT16_MAX && regular->local_capacity > 0) {
        regular->kind = FC_TOPOLOGY_DRAGONFLY;
        regular->dims = (fc_dims){{(uint16_t)endpoints, (uint16_t)size, (uint16_t)global_ports}};
    }
}

/* The first GPU's mesh reaches the last GPU of its domain. */
static void recognise_alternation(const fc_graph *graph, fc_regular *regular) {
    const fc_listing *listing = graph->listing;
    regular->kind = FC_TOPOLOGY_OPTICAL_ALTERNATING;
    regular->domain_gpus = 1;
    for (const fc_cable *cable = listing->cables; cable < listing->cables + listing->cable_count;
         cable++) {
        const uint32_t one = graph->switch_of[cable->end[0].device];
        const uint32_t other = graph->switch_of[cable->end[1].device];
        if (cable->layer == fc_mesh_phase_layer && (one == 0 || other == 0)) {
            regular->domain_gpus = (uint32_t)fc_max_count(regular->domain_gpus, one + other + 1);
        }
    }
}

fc_status fc_regular_recognise(const fc_graph *graph, const fc_roles *roles, fc_regular *regular,
                               fc_error *error) {
    const fc_listing *listing = graph->listing;
    *regular = (fc_regular){.router = FC_DEVICE_NODE};
    double *room = calloc((size_t)graph->trunk_count + graph->switch_count + 1, sizeof *room);
    if (room == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (graph->is_direct && graph->host_count > 0) {
        regular->router = listing->devices[graph->hosts[0].device].kind;
        const char *layer = listing->cable_count > 0 ? listing->cables[0].layer : NULL;
        if (layer == fc_mesh_phase_layer || layer == fc_rail_phase_layer) {
            recognise_alternation(graph, regular);
        } else if (graph->part_count == 1 && graph->trunk_count > 0) {
            recognise_grid(graph, room, regular);
        }
    } else if (!listing->is_locality && !graph->is_direct) {
        recognise_dragonfly(graph, roles, room, regular);
    }
    free(room);
    return FC_OK;
}
