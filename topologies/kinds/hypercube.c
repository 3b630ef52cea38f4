/* A hypercube: a mesh with two routers along every axis. A count that is no power of two leaves
 * routers without a GPU. */
#include "topologies/files/wiring.h"
#include "topologies/kinds/grid.h"

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    fc_grid *grid = &fabric->shape.grid;
    FC_TRY(fc_grid_choose_axes(&spec->topology, &fabric->site, 1, grid, error));
    for (int64_t axis = 0; grid->axes > 1 && axis < grid->axes; axis++) {
        if (grid->extent[axis] != 2) {
            return FC_REFUSE(error,
                             "%s.dims has an axis of %d, but a hypercube's are all 2; give 2x2x2, "
                             "one number of routers, or auto",
                             fabric->site.section, grid->extent[axis]);
        }
    }
    grid->axes = fc_ceil_log2(grid->routers);
    grid->routers = (int64_t)1 << grid->axes;
    for (int64_t axis = 0; axis < grid->axes; axis++) {
        grid->extent[axis] = 2;
    }
    fc_grid_build(spec, false, fabric);
    return FC_OK;
}

const fc_topology fc_hypercube_topology = {.title = "a hypercube",
                                           .reads = FC_READS_DIMS,
                                           .peering = FC_PEERING_CUBE,
                                           .build = build,
                                           .wire = fc_grid_wire_ports,
                                           FC_GRID_METHODS};
