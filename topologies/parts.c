#include "topologies/parts.h"

/* Four 8-GPU servers fill an air-cooled rack (NVIDIA DGX SuperPOD); NVL72 is the densest. */
enum { USUAL_RACK_GPUS = 32, DENSEST_RACK_GPUS = 72 };

const char *const fc_part_labels[FC_PART_KINDS] = {[FC_PART_SWITCH] = "Switches",
                                                   [FC_PART_COPPER_CABLE] = "Copper cables",
                                                   [FC_PART_ACTIVE_CABLE] = "Active copper cables",
                                                   [FC_PART_FIBRE] = "Fibres",
                                                   [FC_PART_TRANSCEIVER] = "Transceivers",
                                                   [FC_PART_OPTICAL_SWITCH] =
                                                       "1x2 optical switches",
                                                   [FC_PART_NIC] = "NICs"};

static const fc_part_kind cable_of[] = {[FC_MEDIUM_COPPER] = FC_PART_COPPER_CABLE,
                                        [FC_MEDIUM_ACTIVE_COPPER] = FC_PART_ACTIVE_CABLE,
                                        [FC_MEDIUM_FIBRE] = FC_PART_FIBRE,
                                        [FC_MEDIUM_HOLLOW_CORE] = FC_PART_FIBRE};

/* Starts a part made of `pieces`, each at `price`, which is a member of `hardware`. */
static inline void price_part(fc_part *part, const fc_hardware_spec *hardware, const double *price,
                              double pieces, double watts) {
    part->count = 0;
    part->unit_usd = *price > 0 ? *price * pieces : FC_ABSENT;
    part->unit_watts = watts;
    part->price_offset = (size_t)((const char *)price - (const char *)hardware);
}

/* A link that has only some of a port's lanes bears that share of its copper and optics. */
static void price_parts(const fc_hardware_spec *hardware, const fc_fabric_spec *spec,
                        const fc_fabric *fabric, fc_part *part) {
    const bool may_split = !fc_topologies[fabric->kind]->has_switches &&
                           fabric->kind != FC_TOPOLOGY_OPTICAL_ALTERNATING;
    const double lanes = may_split ? fc_min(fabric->shape.grid.link_ports, 1) : 1;
    const fc_parts_spec *prices = &spec->topology.parts;
    const double radix = (double)spec->topology.radix;
    const double ports = (double)spec->topology.ports;
    const double switch_watts = radix * prices->switch_port_watts;
    const bool is_whole = prices->switch_usd > 0;
    price_part(&part[FC_PART_SWITCH], hardware,
               is_whole ? &prices->switch_usd : &prices->switch_port_usd, is_whole ? 1 : radix,
               switch_watts);
    if (fc_reduction_is_enabled(&spec->reduction) && !fc_is_absent(part[FC_PART_SWITCH].unit_usd)) {
        part[FC_PART_SWITCH].unit_usd += prices->reduction_premium_usd;
    }
    price_part(&part[FC_PART_COPPER_CABLE], hardware, &prices->copper_cable_usd, lanes, 0);
    price_part(&part[FC_PART_ACTIVE_CABLE], hardware, &prices->active_cable_usd, lanes,
               lanes * prices->active_cable_watts);
    price_part(&part[FC_PART_FIBRE], hardware, &prices->fibre_usd, 1, 0);
    price_part(&part[FC_PART_TRANSCEIVER], hardware, &prices->transceiver_usd, lanes,
               lanes * prices->transceiver_watts);
    price_part(&part[FC_PART_OPTICAL_SWITCH], hardware, &hardware->optical.switch_usd, 1,
               hardware->optical.switch_watts);
    price_part(&part[FC_PART_NIC], hardware, &prices->nic_usd, ports, ports * prices->nic_watts);
}

/* An optical link has a transceiver at each end. Under alternation every cable is a fibre, and the
 * layers share the transceivers, each of which has a 1x2 switch. */
static void count_layers(const fc_fabric_spec *spec, const fc_fabric *fabric, int64_t copies,
                         fc_parts *parts) {
    const fc_topology *topology = fc_topologies[fabric->kind];
    const bool alternates = fabric->kind == FC_TOPOLOGY_OPTICAL_ALTERNATING;
    parts->layer_count = fabric->is_built ? topology->layers(spec, fabric, parts->layer) : 0;
    for (size_t i = 0; i < parts->layer_count; i++) {
        fc_layer *layer = &parts->layer[i];
        layer->switches *= copies;
        layer->links *= copies;
        layer->cables *= copies;
        parts->medium[i] = alternates ? FC_MEDIUM_FIBRE
                                      : fc_cable_medium(&spec->link.cable, layer->cable_length_m);
        parts->part[cable_of[parts->medium[i]]].count += layer->cables;
        parts->part[FC_PART_SWITCH].count += layer->switches;
        parts->cables += layer->cables;
        parts->trunk_links += i == 0 && topology->has_switches ? 0 : layer->links;
    }
    parts->part[FC_PART_TRANSCEIVER].count = 2 * parts->part[FC_PART_FIBRE].count;
    if (alternates && parts->layer_count > 0) {
        const int64_t ports =
            fabric->site.hosts * fabric->site.endpoints_per_host * spec->topology.ports;
        parts->part[FC_PART_TRANSCEIVER].count = ports;
        parts->part[FC_PART_OPTICAL_SWITCH].count = ports;
    }
}

static void list_parts(const fc_system *system, const fc_fabric_spec *spec, const fc_fabric *fabric,
                       int64_t copies, int64_t nics, fc_parts *parts) {
    parts->cables = 0;
    parts->trunk_links = 0;
    price_parts(&system->spec, spec, fabric, parts->part);
    count_layers(spec, fabric, copies, parts);
    double cost_usd = 0;
    double power_watts = 0;
    bool is_priced = true;
    for (int kind = 0; kind < FC_PART_NIC; kind++) {
        const fc_part *part = &parts->part[kind];
        if (part->count > 0) {
            is_priced = is_priced && !fc_is_absent(part->unit_usd);
            cost_usd += (double)part->count * part->unit_usd;
            power_watts += (double)part->count * part->unit_watts;
        }
    }
    fc_part *nic = &parts->part[FC_PART_NIC];
    nic->count = nics;
    parts->switches = parts->part[FC_PART_SWITCH].count;
    parts->transceivers = parts->part[FC_PART_TRANSCEIVER].count;
    parts->nics = nics;
    parts->cost_usd = is_priced ? cost_usd : FC_ABSENT;
    parts->power_watts = power_watts;
    parts->nic_cost_usd = nics == 0                     ? 0
                          : fc_is_absent(nic->unit_usd) ? FC_ABSENT
                                                        : (double)nics * nic->unit_usd;
    parts->nic_power_watts = (double)nics * nic->unit_watts;
}

static void list_network_parts(const fc_system *system, fc_parts *parts) {
    const fc_fabric_spec *spec = &system->spec.network;
    const int64_t nics = system->network.is_built ? system->nodes * system->nics_per_node : 0;
    list_parts(system, spec, &system->network, 1, nics, parts);
    parts->switch_racks = fc_ceil_div(parts->switches, spec->topology.parts.switches_per_rack);
}

/* Switches that serve a domain of up to one rack stand in it. */
static void list_scale_up_parts(const fc_system *system, fc_parts *parts) {
    const fc_fabric_spec *spec = &system->spec.scale_up;
    list_parts(system, spec, &system->scale_up, system->domains, 0, parts);
    parts->switch_racks = system->scale_up_domain > DENSEST_RACK_GPUS
                              ? fc_ceil_div(parts->switches, spec->topology.parts.switches_per_rack)
                              : 0;
}

void fc_parts_prepare(fc_system *system) {
    list_network_parts(system, &system->network_parts);
    list_scale_up_parts(system, &system->scale_up_parts);
}

int64_t fc_node_racks(const fc_system *system) {
    int64_t nodes = system->spec.nodes_per_rack;
    if (nodes == FC_AUTO) {
        const int64_t domain = system->scale_up_domain;
        const bool is_rack = domain > USUAL_RACK_GPUS && domain <= DENSEST_RACK_GPUS;
        nodes = fc_ceil_div(is_rack ? domain : USUAL_RACK_GPUS, system->gpus_per_node);
    }
    return fc_ceil_div(system->nodes, nodes);
}
