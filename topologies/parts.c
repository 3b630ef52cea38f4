#include "topologies/parts.h"

#include <math.h>

#include "topologies/parts_prices.h"

const char *const fc_part_labels[FC_PART_KINDS] = {
    [FC_PART_SWITCH] = "Switches",
    [FC_PART_COPPER_CABLE] = "Copper cables",
    [FC_PART_ACTIVE_CABLE] = "Active copper cables",
    [FC_PART_FIBRE] = "Fibres",
    [FC_PART_LONG_FIBRE] = "Long fibres",
    [FC_PART_TRANSCEIVER] = "Transceivers",
    [FC_PART_SWITCH_TRANSCEIVER] = "Transceivers at switches",
    [FC_PART_LONG_TRANSCEIVER] = "Long-reach transceivers",
    [FC_PART_OPTICAL_SWITCH] = "1x2 optical switches",
    [FC_PART_NIC] = "NICs"};

/* One fabric whose parts are being listed. Until close_list, each part holds its totals. */
typedef struct {
    const fc_hardware_spec *hardware;
    const fc_fabric_spec *spec; /* in `hardware` */
    const fc_parts_spec *prices;
    double
        lanes; /* a link with only some of a port's lanes bears that share of copper and optics */
    fc_parts *parts;
} listing;

/* `price` is the member of the hardware that prices the part, and each costs `usd`. */
static void add_part(const listing *self, fc_part_kind kind, int64_t count, const double *price,
                     double usd, double watts) {
    fc_part *part = &self->parts->part[kind];
    if (count > 0) {
        part->count += count;
        part->unit_usd += (double)count * usd;
        part->unit_watts += (double)count * watts;
        part->price_offset = (size_t)((const char *)price - (const char *)self->hardware);
    }
}

/* Adds parts that are each `pieces` of what `price` and `watts` are for. */
static void add_pieces(const listing *self, fc_part_kind kind, int64_t count, const double *price,
                       double pieces, double watts) {
    add_part(self, kind, count, price, pieces * fc_known_usd(*price), pieces * watts);
}

static void add_switches(const listing *self, int64_t count) {
    const fc_parts_spec *prices = self->prices;
    const double radix = (double)self->spec->topology.radix;
    const bool is_whole = prices->switch_usd > 0;
    const double usd =
        is_whole ? prices->switch_usd : radix * fc_known_usd(prices->switch_port_usd);
    const double premium_usd =
        fc_reduction_is_enabled(&self->spec->reduction) ? prices->reduction_premium_usd : 0;
    add_part(self, FC_PART_SWITCH, count, is_whole ? &prices->switch_usd : &prices->switch_port_usd,
             usd + premium_usd, radix * prices->switch_port_watts);
}

static void add_cables(const listing *self, int64_t count, fc_medium medium, double length_m) {
    const fc_parts_spec *prices = self->prices;
    if (medium == FC_MEDIUM_COPPER) {
        add_pieces(self, FC_PART_COPPER_CABLE, count, &prices->copper_cable_usd, self->lanes, 0);
    } else if (medium == FC_MEDIUM_ACTIVE_COPPER) {
        add_pieces(self, FC_PART_ACTIVE_CABLE, count, &prices->active_cable_usd, self->lanes,
                   prices->active_cable_watts);
    } else {
        const bool is_long = length_m > prices->optics_reach_m;
        add_part(self, is_long ? FC_PART_LONG_FIBRE : FC_PART_FIBRE, count,
                 is_long ? &prices->long_fibre_usd : &prices->fibre_usd,
                 fc_fibre_usd(prices, length_m), 0);
    }
    self->parts->cables += count;
    self->parts->longest_m = fc_max(self->parts->longest_m, count > 0 ? length_m : 0);
}

static void add_long_optics(const listing *self, int64_t ends, fc_optics optics, double length_m) {
    add_part(self, FC_PART_LONG_TRANSCEIVER, ends, &self->prices->long_transceiver_usd,
             self->lanes * optics.usd, self->lanes * optics.watts);
    if (length_m >= self->parts->longest_m) {
        self->parts->longest_m = length_m;
        self->parts->longest_optics = optics.name;
    }
}

/* Of the `ends` of links of this length, `switch_ends` plug into a switch. */
static void add_optics(const listing *self, int64_t ends, int64_t switch_ends, double length_m) {
    const fc_parts_spec *prices = self->prices;
    if (length_m > prices->optics_reach_m) {
        add_long_optics(self, ends, fc_optics_for(prices, length_m), length_m);
        return;
    }
    const int64_t apart = prices->switch_transceiver_usd > 0 ? switch_ends : 0;
    add_pieces(self, FC_PART_TRANSCEIVER, ends - apart, &prices->transceiver_usd, self->lanes,
               prices->transceiver_watts);
    add_pieces(self, FC_PART_SWITCH_TRANSCEIVER, apart, &prices->switch_transceiver_usd,
               self->lanes, prices->transceiver_watts);
}

/* An optical link has a transceiver at each end. Under alternation every cable is a fibre, and the
 * layers share the transceivers, each of which has a 1x2 switch. */
static void add_layers(const listing *self, const fc_fabric *fabric) {
    fc_parts *parts = self->parts;
    const bool has_switches = fc_topologies[fabric->kind]->has_switches;
    const bool alternates = fabric->alternates;
    for (size_t i = 0; i < parts->layer_count; i++) {
        const fc_layer *layer = &parts->layer[i];
        parts->medium[i] = alternates
                               ? FC_MEDIUM_FIBRE
                               : fc_cable_medium(&self->spec->link.cable, layer->cable_length_m);
        parts->trunk_links += i == 0 && has_switches ? 0 : layer->links;
        add_switches(self, layer->switches);
        add_cables(self, layer->cables, parts->medium[i], layer->cable_length_m);
        if (!alternates && fc_medium_is_optical(parts->medium[i])) {
            const int64_t switch_ends = !has_switches ? 0 : i == 0 ? 1 : 2;
            add_optics(self, 2 * layer->cables, switch_ends * layer->cables, layer->cable_length_m);
        }
    }
    if (alternates && parts->layer_count > 0) {
        const fc_optical_spec *optical = &self->hardware->optical;
        const int64_t ports =
            fabric->site.hosts * fabric->site.endpoints_per_host * self->spec->topology.ports;
        add_optics(self, ports, 0, parts->longest_m);
        add_pieces(self, FC_PART_OPTICAL_SWITCH, ports, &optical->switch_usd, 1,
                   optical->switch_watts);
    }
}

static listing open_list(const fc_system *system, const fc_fabric_spec *spec,
                         const fc_fabric *fabric, fc_parts *parts) {
    const fc_topology *topology = fc_topologies[fabric->kind];
    memset(parts, 0, offsetof(fc_parts, layer));
    parts->layer_count = fabric->is_built ? topology->layers(spec, fabric, parts->layer) : 0;
    return (listing){&system->spec, spec, &spec->topology.parts, fabric->cable_lanes, parts};
}

/* Arithmetic need not keep the mark of an absent number. */
static double sum_or_absent(double usd) {
    return isnan(usd) ? FC_ABSENT : usd;
}

/* Sums the parts, and turns each one's totals into the mean for one. */
static void close_list(fc_parts *parts) {
    fc_part *part = parts->part;
    for (int kind = 0; kind < FC_PART_NIC; kind++) {
        parts->cost_usd += part[kind].unit_usd;
        parts->power_watts += part[kind].unit_watts;
    }
    parts->cost_usd = sum_or_absent(parts->cost_usd);
    parts->nic_cost_usd = sum_or_absent(part[FC_PART_NIC].unit_usd);
    parts->nic_power_watts = part[FC_PART_NIC].unit_watts;
    for (int kind = 0; kind < FC_PART_KINDS; kind++) {
        if (part[kind].count > 0) {
            part[kind].unit_usd = sum_or_absent(part[kind].unit_usd / (double)part[kind].count);
            part[kind].unit_watts /= (double)part[kind].count;
        }
    }
    parts->switches = part[FC_PART_SWITCH].count;
    parts->nics = part[FC_PART_NIC].count;
    parts->fibres = part[FC_PART_FIBRE].count + part[FC_PART_LONG_FIBRE].count;
    parts->transceivers = part[FC_PART_TRANSCEIVER].count + part[FC_PART_SWITCH_TRANSCEIVER].count +
                          part[FC_PART_LONG_TRANSCEIVER].count;
}

static void add_switch_links(const listing *self, int64_t count, double length_m) {
    const fc_medium medium = fc_cable_medium(&self->spec->link.cable, length_m);
    add_cables(self, count, medium, length_m);
    if (fc_medium_is_optical(medium)) {
        add_optics(self, 2 * count, 2 * count, length_m);
    }
}

/* Each end of a link between sites is on a border switch, which has a trunk into its own site for
 * it. */
static void add_site_links(const listing *self, const fc_sites *sites) {
    const fc_topology_spec *topology = &self->spec->topology;
    const double distance_m = self->hardware->sites.distance_m;
    const int64_t site_ends = fc_ceil_div(2 * sites->links, sites->count);
    add_switches(self, sites->count * fc_ceil_div(2 * site_ends, topology->radix));
    add_switch_links(self, 2 * sites->links, topology->trunk_length_m);
    if (!fc_fibre_is_leased(self->prices, distance_m)) {
        add_switch_links(self, sites->links, distance_m);
        return;
    }
    add_long_optics(self, 2 * sites->links, fc_leased_optics_for(self->prices, distance_m),
                    distance_m);
    self->parts->leased_links = sites->links;
}

static void repeat_layer(fc_layer *layer, int64_t copies) {
    layer->switches *= copies;
    layer->links *= copies;
    layer->cables *= copies;
}

/* Every site is built like the fullest. */
static void list_network_parts(const fc_system *system, fc_parts *parts) {
    const listing list = open_list(system, &system->spec.network, &system->network, parts);
    for (size_t i = 0; i < parts->layer_count; i++) {
        repeat_layer(&parts->layer[i], system->sites.count);
    }
    add_layers(&list, &system->network);
    if (system->sites.links > 0) {
        add_site_links(&list, &system->sites);
    }
    add_pieces(&list, FC_PART_NIC,
               system->network.is_built ? system->nodes * system->nics_per_node : 0,
               &list.prices->nic_usd, (double)list.spec->topology.ports, list.prices->nic_watts);
    close_list(parts);
    parts->switch_racks = fc_ceil_div(parts->switches, list.prices->switches_per_rack);
}

/* A rack holds whole domains. One that is too large for it is spread evenly over dense racks. */
static int64_t nodes_per_rack(const fc_system *system) {
    const fc_gpu_spec *gpu = &system->spec.gpu;
    const int64_t domain = system->scale_up_domain;
    if (system->spec.nodes_per_rack != FC_AUTO) {
        return system->spec.nodes_per_rack;
    }
    const int64_t gpus = domain > gpu->rack_gpus
                             ? fc_ceil_div(domain, fc_ceil_div(domain, gpu->dense_rack_gpus))
                             : gpu->rack_gpus / domain * domain;
    return fc_ceil_div(gpus, system->gpus_per_node);
}

/* Each plane of each domain takes its ports on one switch, and small domains fill a switch between
 * them. The switches of a fixed board serve that board alone. */
static int64_t shared_switches(const fc_topology_spec *spec, const fc_layer *stage,
                               int64_t domains) {
    if (spec->min_switches > 1) {
        return stage->switches * domains;
    }
    const bool planes_share = spec->planes == FC_AUTO;
    const int64_t planes = planes_share ? spec->ports : spec->planes;
    const int64_t per_switch = fc_max_count(spec->radix / fc_ceil_div(stage->links, planes), 1);
    return planes_share ? fc_ceil_div(domains * planes, per_switch)
                        : planes * fc_ceil_div(domains, per_switch);
}

static int64_t racks_of(const fc_system *system, int64_t gpus) {
    return fc_ceil_div(gpus, nodes_per_rack(system) * system->gpus_per_node);
}

/* The cables from the GPUs of a domain whose racks stand in a row. A switch stands in the middle of
 * the racks that it serves, a full mesh joins the row's ends, and a grid joins adjacent racks. */
static double least_cable_m(const listing *list, const fc_system *system) {
    const fc_layer *first = &list->parts->layer[0];
    const bool is_leaf = first->switches > 0 && list->parts->layer_count > 1;
    const int64_t racks = racks_of(system, is_leaf ? fc_ceil_div(first->links, first->switches)
                                                   : system->scale_up_domain);
    const double crossed = first->switches > 0                              ? (double)racks / 2
                           : system->scale_up.kind == FC_TOPOLOGY_FULL_MESH ? (double)(racks - 1)
                                                                            : 1;
    return racks > 1 ? list->prices->rack_cable_m + crossed * list->prices->rack_pitch_m : 0;
}

/* Switches that serve a domain of up to one rack stand in it. */
static void list_scale_up_parts(const fc_system *system, fc_parts *parts) {
    const fc_fabric *fabric = &system->scale_up;
    const listing list = open_list(system, &system->spec.scale_up, fabric, parts);
    const double least_m = parts->layer_count > 0 ? least_cable_m(&list, system) : 0;
    for (size_t i = 0; i < parts->layer_count; i++) {
        fc_layer *layer = &parts->layer[i];
        const fc_layer of_one = *layer;
        repeat_layer(layer, system->domains);
        if (parts->layer_count == 1 && of_one.switches > 0) {
            layer->switches = shared_switches(&list.spec->topology, &of_one, system->domains);
        }
        layer->cable_length_m = fc_max(layer->cable_length_m, least_m);
    }
    add_layers(&list, fabric);
    close_list(parts);
    parts->switch_racks = racks_of(system, system->scale_up_domain) > 1
                              ? fc_ceil_div(parts->switches, list.prices->switches_per_rack)
                              : 0;
}

void fc_parts_prepare(fc_system *system) {
    list_network_parts(system, &system->network_parts);
    list_scale_up_parts(system, &system->scale_up_parts);
}

int64_t fc_node_racks(const fc_system *system) {
    return fc_ceil_div(system->nodes, nodes_per_rack(system));
}
