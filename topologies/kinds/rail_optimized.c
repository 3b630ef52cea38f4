/* A rail-optimised fat tree: a leaf takes the same NIC of each node, so that GPUs of the same local
 * rank are one switch apart. Spines join the rails (NVIDIA DGX SuperPOD reference architecture). */
#include "topologies/files/wiring.h"
#include "topologies/kinds/tree.h"

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    fc_tree_plan plan;
    FC_TRY(fc_tree_plan_in_order(&spec->topology, &fabric->site, &plan, error));
    plan.rails = fc_tree_rails(&fabric->site, plan.rail_endpoints / fabric->site.hosts);
    plan.rail_endpoints /= plan.rails;
    return fc_tree_build(spec, &plan, fabric, error);
}

const fc_topology fc_rail_optimized_topology = {.title = "a rail-optimised fat tree",
                                                .reads = FC_READS_TAPER | FC_READS_TIERS |
                                                         FC_READS_PLANES,
                                                .build = build,
                                                .wire = fc_tree_wire,
                                                FC_TREE_METHODS};
