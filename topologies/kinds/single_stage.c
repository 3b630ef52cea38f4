/* One stage of parallel switches, each with a port on every endpoint: NVSwitch boards, NVL72, a
 * UALink pod (UALink 200G 1.0 specification, 1.1) or OISA's 128 GPUs on 8 chips. */
#include "topologies/files/wiring.h"
#include "topologies/kinds/tree.h"

static fc_status build(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error) {
    fc_tree_plan plan;
    FC_TRY(fc_tree_plan_in_order(&spec->topology, &fabric->site, &plan, error));
    plan.tiers = 1;
    return fc_tree_build(spec, &plan, fabric, error);
}

const fc_topology fc_single_stage_topology = {.title = "a single switch stage",
                                              .reads = FC_READS_PLANES,
                                              .build = build,
                                              .wire = fc_tree_wire,
                                              FC_TREE_METHODS};
