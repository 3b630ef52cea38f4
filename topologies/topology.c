#include "topologies/topology.h"

#include "topologies/routing.h"

const char *const fc_topology_names[] = {
    "auto",     "fat-tree",  "rail-optimized", "rail-only", "dragonfly", "torus",
    "mesh",     "hypercube", "ring",           "full-mesh", "switch",    "optical-alternating",
    "measured", NULL};

const fc_topology *const fc_topologies[] = {
    [FC_TOPOLOGY_FAT_TREE] = &fc_fat_tree_topology,
    [FC_TOPOLOGY_RAIL_OPTIMIZED] = &fc_rail_optimized_topology,
    [FC_TOPOLOGY_RAIL_ONLY] = &fc_rail_only_topology,
    [FC_TOPOLOGY_DRAGONFLY] = &fc_dragonfly_topology,
    [FC_TOPOLOGY_TORUS] = &fc_torus_topology,
    [FC_TOPOLOGY_MESH] = &fc_mesh_topology,
    [FC_TOPOLOGY_HYPERCUBE] = &fc_hypercube_topology,
    [FC_TOPOLOGY_RING] = &fc_ring_topology,
    [FC_TOPOLOGY_FULL_MESH] = &fc_full_mesh_topology,
    [FC_TOPOLOGY_SWITCH] = &fc_single_stage_topology,
    [FC_TOPOLOGY_OPTICAL_ALTERNATING] = &fc_optical_alternating_topology,
    [FC_TOPOLOGY_MEASURED] = &fc_measured_topology,
};

static fc_status refuse_unread(const fc_topology_spec *spec, const fc_fabric *fabric,
                               fc_error *error) {
    const struct {
        bool is_given;
        fc_topology_setting setting;
        const char *key;
        const char *neutral;
    } settings[] = {
        {spec->dims.extent[0] != FC_AUTO, FC_READS_DIMS, "dims", "auto"},
        {spec->oversubscription > 1, FC_READS_TAPER, "oversubscription", "1"},
        {spec->spine_oversubscription > 1, FC_READS_TIERS, "spine_oversubscription", "1"},
        {spec->tiers != FC_AUTO, FC_READS_TIERS, "tiers", "auto"},
        {spec->planes != FC_AUTO, FC_READS_PLANES, "planes", "auto"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(settings); i++) {
        if (settings[i].is_given && !(fc_topologies[fabric->kind]->reads & settings[i].setting)) {
            const char *section = fabric->site.section;
            return FC_REFUSE(error,
                             "%s.%s does not apply to %s.topology = %s; leave it at %s or choose "
                             "another topology",
                             section, settings[i].key, section, fc_topology_names[fabric->kind],
                             settings[i].neutral);
        }
    }
    return FC_OK;
}

fc_status fc_fabric_build(const fc_fabric_spec *spec, fc_topology_kind kind, fc_fabric *fabric,
                          fc_error *error) {
    const fc_site *site = &fabric->site;
    fabric->kind = kind;
    fabric->title = fc_topologies[kind]->title;
    fabric->alternates = fc_topologies[kind]->alternate != NULL;
    fabric->can_congest = true;
    fabric->cable_lanes = 1;
    fabric->levels = 0;
    fabric->ports_per_gpu =
        (double)(site->endpoints_per_host * spec->topology.ports) / (double)site->gpus_per_host;
    /* An endpoint with one port is taken to keep it: without it the node is down. */
    const int64_t endpoints = site->hosts * site->endpoints_per_host;
    const int64_t ports = spec->topology.ports;
    fabric->working_ports =
        ports > 1 ? fc_worst_working_share(&spec->topology, ports, endpoints) : 1;
    FC_TRY(refuse_unread(&spec->topology, fabric, error));
    return fc_topologies[kind]->build(spec, fabric, error);
}
