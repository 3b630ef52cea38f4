/* A fat tree: each leaf takes all the ports of consecutive nodes. */
#include "topologies/files/wiring.h"
#include "topologies/kinds/tree.h"

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    fc_tree_plan plan;
    FC_TRY(fc_tree_plan_in_order(&spec->topology, &fabric->site, &plan, error));
    return fc_tree_build(spec, &plan, fabric, error);
}

const fc_topology fc_fat_tree_topology = {.title = "a fat tree",
                                          .reads =
                                              FC_READS_TAPER | FC_READS_TIERS | FC_READS_PLANES,
                                          .build = build,
                                          .wire = fc_tree_wire,
                                          FC_TREE_METHODS};
