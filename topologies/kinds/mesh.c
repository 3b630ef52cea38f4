/* A mesh: a grid whose axes end at its edges. */
#include "topologies/files/wiring.h"
#include "topologies/kinds/grid.h"

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    FC_TRY(fc_grid_choose_axes(&spec->topology, &fabric->site, 2, &fabric->shape.grid, error));
    fc_grid_build(spec, false, fabric);
    return FC_OK;
}

const fc_topology fc_mesh_topology = {.title = "a mesh",
                                      .reads = FC_READS_DIMS,
                                      .peering = FC_PEERING_LINE,
                                      .build = build,
                                      .wire = fc_grid_wire_ports,
                                      FC_GRID_METHODS};
