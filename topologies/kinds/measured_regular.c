#include "topologies/kinds/measured_regular.h"

#include "topologies/files/survey.h"

static const fc_topology *descriptor_of(fc_topology_kind kind) {
    static const fc_topology *const descriptors[] = {
        [FC_TOPOLOGY_DRAGONFLY] = &fc_dragonfly_topology,
        [FC_TOPOLOGY_TORUS] = &fc_torus_topology,
        [FC_TOPOLOGY_MESH] = &fc_mesh_topology,
        [FC_TOPOLOGY_HYPERCUBE] = &fc_hypercube_topology,
        [FC_TOPOLOGY_RING] = &fc_ring_topology,
        [FC_TOPOLOGY_FULL_MESH] = &fc_full_mesh_topology,
        [FC_TOPOLOGY_OPTICAL_ALTERNATING] = &fc_optical_alternating_topology};
    return descriptors[kind];
}

/* The file's cables replace the share of a router's ports that a design would give each link. */
static void fit_grid(const fc_fabric_spec *spec, const fc_survey *survey, fc_fabric *fabric) {
    const double usual_bits_per_s = survey->graph.usual_bits_per_s;
    fc_grid *grid = &fabric->shape.grid;
    grid->link_ports = survey->regular.link_capacity *
                       (usual_bits_per_s > 0 ? usual_bits_per_s / spec->link.rate_bits_per_s : 1);
    grid->router_ports = fc_max(grid->router_ports, grid->link_ports * (double)grid->degree);
    fabric->ports_per_gpu = grid->router_ports / (double)grid->gpus_per_router;
    fabric->working_ports *= survey->regular.working_share;
}

static void fit_dragonfly(const fc_survey *survey, fc_fabric *fabric) {
    const fc_regular *regular = &survey->regular;
    fc_dragonfly *shape = &fabric->shape.dragonfly;
    const double global_links = (double)(shape->switches_per_group * shape->global_ports);
    shape->working_local_links *= regular->local_capacity / fc_max((double)shape->local_ports, 1);
    shape->working_global_links *= regular->global_capacity / fc_max(global_links, 1);
    shape->local_ports = regular->local_cables;
    fabric->working_ports *= fc_weakest_of_first(&survey->ranking, survey->roles.nodes)->nic_share;
}

/* The whole of the file's fabric is built, even for a cluster that uses only its first GPUs. */
fc_status fc_measured_build_regular(const fc_fabric_spec *spec, fc_fabric *fabric,
                                    fc_error *error) {
    const fc_survey *survey = spec->topology.survey;
    const fc_regular *regular = &survey->regular;
    const fc_site site = fabric->site;
    fc_fabric_spec found = *spec;
    found.topology.dims = regular->dims;
    found.topology.oversubscription = 1;
    found.topology.planes = survey->roles.planes;
    found.topology.radix = INT32_MAX;
    if (regular->kind == FC_TOPOLOGY_DRAGONFLY) {
        fabric->site.hosts = survey->roles.nodes;
    } else if (regular->kind != FC_TOPOLOGY_OPTICAL_ALTERNATING) {
        fabric->site.gpus = fc_survey_gpus(survey, site.gpus_per_host, 1, site.gpus_per_domain) /
                            survey->roles.nodes * survey->graph.switch_count;
    }
    const fc_topology *topology = descriptor_of(regular->kind);
    fabric->kind = regular->kind;
    fabric->title = topology->title;
    fabric->alternates = topology->alternate != NULL;
    const fc_status status = topology->build(&found, fabric, error);
    fabric->site = site;
    FC_TRY(status);
    if (regular->kind == FC_TOPOLOGY_DRAGONFLY) {
        fit_dragonfly(survey, fabric);
    } else if (regular->kind != FC_TOPOLOGY_OPTICAL_ALTERNATING) {
        fit_grid(spec, survey, fabric);
    }
    return FC_OK;
}
