#include "topologies/system_sketch.h"

static const char *links_text(fc_sketch *sketch, const fc_fabric *fabric, int64_t links,
                              double length_m, fc_medium medium) {
    return fc_sketch_text(sketch, "%s of %s\n%s %s", fc_sketch_count(sketch, links, "link"),
                          fc_show(fabric->link.spec.rate_bits_per_s, FC_UNIT_BITS_PER_S).text,
                          fc_show(length_m, FC_UNIT_METRES).text, fc_medium_names[medium]);
}

static const char *layer_text(fc_sketch *sketch, const fc_fabric *fabric, const fc_parts *parts,
                              size_t layer) {
    return links_text(sketch, fabric, parts->layer[layer].cables,
                      parts->layer[layer].cable_length_m, parts->medium[layer]);
}

/* A row of switches under the GPUs, or wires between them. */
static void add_scale_up(const fc_system *system, fc_sketch *sketch) {
    const fc_fabric *fabric = &system->scale_up;
    const fc_parts *parts = &system->scale_up_parts;
    fc_sketch_row *gpus = &sketch->gpus;
    const char *links = layer_text(sketch, fabric, parts, 0);
    if (parts->switches == 0) {
        gpus->peering = fc_topologies[fabric->kind]->peering;
        gpus->peers = gpus->boxes / gpus->blocks;
        gpus->peer_links =
            fc_sketch_text(sketch, "Scale-up %s:\n%s", fc_topology_names[fabric->kind], links);
        return;
    }
    const size_t in_domain =
        fc_drawn_count(parts->switches / system->domains, gpus->blocks > 2 ? 2 : 4);
    sketch->scale_up = (fc_sketch_row){
        .name = "Scale-up switches",
        .detail = fc_sketch_text(sketch, "%s in all",
                                 fc_show((double)parts->switches, FC_UNIT_COUNT).text),
        .links = links,
        .boxes = gpus->blocks * in_domain,
        .blocks = gpus->blocks,
        .wiring = FC_WIRING_BLOCKS,
        .kind = FC_ROW_SCALE_UP};
}

static void add_sites(const fc_system *system, fc_sketch *sketch) {
    const fc_fabric *network = &system->network;
    const double distance_m = system->spec.sites.distance_m;
    const size_t boxes = sketch->rows[sketch->row_count - 1].blocks;
    sketch->rows[sketch->row_count++] = (fc_sketch_row){
        .name = "Sites",
        .detail =
            fc_sketch_text(sketch, "%s of %s", fc_show((double)sketch->sites, FC_UNIT_COUNT).text,
                           fc_sketch_count(sketch, system->sites.gpus, "GPU")),
        .boxes = boxes,
        .blocks = boxes,
        .wiring = FC_WIRING_BLOCKS,
        .peering = FC_PEERING_LINE,
        .peers = boxes,
        .peer_links = links_text(sketch, network, system->sites.links, distance_m,
                                 fc_cable_medium(&network->link.spec.cable, distance_m)),
        .kind = FC_ROW_FIBRE};
}

void fc_system_sketch(const fc_system *system, fc_arena *arena, fc_sketch *sketch) {
    const fc_fabric *network = &system->network;
    const fc_topology *topology = fc_topologies[network->kind];
    const fc_parts *parts = &system->network_parts;
    fc_layer own_layers[FC_MAX_TIERS];
    *sketch = (fc_sketch){
        .arena = arena,
        .sites = system->sites.count,
        .gpu_count = system->gpus,
        .domain_gpus = fc_min_count(system->scale_up_domain, system->gpus),
        .peering = topology->peering,
        .layers = parts->layer,
        .layer_count =
            network->is_built ? topology->layers(&system->spec.network, network, own_layers) : 0};
    for (size_t i = 0; i < sketch->layer_count; i++) {
        sketch->links[i] = layer_text(sketch, network, parts, i);
    }
    if (sketch->layer_count > 0) {
        topology->sketch(&system->spec.network.topology, network, sketch);
    } else {
        fc_sketch_gpus(sketch, FC_DRAWN_DOMAINS);
    }
    if (system->scale_up_parts.layer_count > 0) {
        add_scale_up(system, sketch);
    }
    if (sketch->sites > 1) {
        add_sites(system, sketch);
    }
}
