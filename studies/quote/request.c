#include "studies/quote/request.h"

#include <stdio.h>

#include "core/text.h"
#include "reports/writer.h"
#include "scenario/gpu_name.h"
#include "scenario/quote/quote.h"
#include "studies/plan/workloads.h"

#define SHOW(value, unit) (fc_show((double)(value), FC_UNIT_##unit).text)

static const double bytes_per_terabyte = 1e12;
static const double bits_per_gigabit = 1e9;

static const char *const headings[] = {"kind",       "hardware", "Description",      "gpus",
                                       "ports",      "Quantity", "Unit price (USD)", "Discount %",
                                       "Part number"};

typedef struct {
    fc_row_layout layout;
    fc_buffer *out;
    uint64_t rows;
} sheet;

typedef struct {
    const char *kind, *hardware;
    double quantity, gpus, ports;
} item;

static void add(sheet *self, item wanted, const char *format, ...) FC_PRINTF(3, 4);

static void add(sheet *self, item wanted, const char *format, ...) {
    char description[FC_MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
    const fc_cell cells[FC_COUNT_OF(headings)] = {
        fc_text(wanted.kind),
        fc_text(wanted.hardware),
        fc_text(description),
        fc_number(wanted.gpus > 0 ? wanted.gpus : FC_ABSENT, FC_UNIT_COUNT),
        fc_number(wanted.ports > 0 ? wanted.ports : FC_ABSENT, FC_UNIT_COUNT),
        fc_number(ceil(wanted.quantity), FC_UNIT_COUNT),
        fc_text(NULL),
        fc_text(NULL),
        fc_text(NULL)};
    if (wanted.quantity > 0) {
        fc_write_row(&self->layout, cells, self->rows++, self->out);
    }
}

static void add_servers(sheet *self, const fc_case *cluster, const fc_costs *costs) {
    const fc_system *system = &cluster->system;
    const fc_gpu_spec *gpu = &system->spec.gpu;
    const double gpus = (double)cluster->scenario.costs.server_gpus;
    char nics[FC_MESSAGE_BYTES / 8] = "";
    if (system->network.is_built) {
        const fc_fabric_spec *network = &system->spec.network;
        fc_text_append(nics, sizeof nics, ", with %g x %gG NICs",
                       gpus / (double)system->gpus_per_node * (double)system->nics_per_node,
                       network->link.rate_bits_per_s * (double)network->topology.ports /
                           bits_per_gigabit);
    }
    add(self,
        (item){"server", fc_preset_of(gpu->preset)->name, (double)costs->servers, .gpus = gpus},
        "%s %s of %g GPUs%s", fc_gpu_title(gpu).text,
        gpus > FC_MOST_SERVER_GPUS ? "rack" : "server", gpus, nics);
}

/* The longest of the layers whose cables are of this part's kind. */
static double length_m(const fc_parts *parts, double reach_m, fc_part_kind kind) {
    double longest_m = 0;
    for (size_t i = 0; i < parts->layer_count; i++) {
        const fc_part_kind own = parts->medium[i] == FC_MEDIUM_COPPER ? FC_PART_COPPER_CABLE
                                 : parts->medium[i] == FC_MEDIUM_ACTIVE_COPPER
                                     ? FC_PART_ACTIVE_CABLE
                                     : FC_PART_FIBRE;
        const double own_m = parts->layer[i].cable_length_m;
        longest_m = fc_max(longest_m,
                           own == kind && (own != FC_PART_FIBRE || own_m <= reach_m) ? own_m : 0);
    }
    return kind == FC_PART_LONG_FIBRE ? parts->longest_m : longest_m;
}

/* InfiniBand switches from NDR on take one module for two ports. */
static void add_optics(sheet *self, const char *use, const fc_fabric_spec *spec,
                       const fc_parts *parts) {
    const fc_preset *link = fc_preset_of(spec->link.preset);
    const double ends = (double)(parts->part[FC_PART_TRANSCEIVER].count +
                                 parts->part[FC_PART_SWITCH_TRANSCEIVER].count);
    const bool has_host_optics =
        parts->switches > 0 && fc_medium_is_optical(parts->medium[0]) &&
        parts->layer[0].cable_length_m <= spec->topology.parts.optics_reach_m;
    const double host_ends = parts->switches == 0 ? ends
                             : has_host_optics    ? (double)parts->layer[0].cables
                                                  : 0;
    const double ports = fc_text_has_word("ib-ndr ib-xdr", link->name) ? 2 : 1;
    add(self, (item){"transceiver", link->name, host_ends, .ports = 1},
        "%s transceiver for a NIC or GPU, %s", use, link->title);
    add(self, (item){"switch-transceiver", link->name, (ends - host_ends) / ports, .ports = ports},
        "%s %stransceiver for a switch, %s", use, ports > 1 ? "twin-port " : "", link->title);
    add(self,
        (item){"long-reach-transceiver", link->name,
               (double)parts->part[FC_PART_LONG_TRANSCEIVER].count, .ports = 1},
        "%s transceiver that reaches %s, %s", use, SHOW(parts->longest_m, METRES), link->title);
}

static void add_fabric(sheet *self, const char *use, const fc_fabric_spec *spec,
                       const fc_parts *parts) {
    static const char *const cables[][2] = {
        [FC_PART_COPPER_CABLE] = {"copper-cable", "passive copper cable"},
        [FC_PART_ACTIVE_CABLE] = {"active-cable", "active copper cable"},
        [FC_PART_FIBRE] = {"fibre", "fibre"},
        [FC_PART_LONG_FIBRE] = {"long-fibre", "fibre"}};
    const fc_preset *link = fc_preset_of(spec->link.preset);
    add(self,
        (item){"switch", link->name, (double)parts->switches,
               .ports = (double)spec->topology.radix},
        "%s switch, %s, %lld ports, cabled for %g:1 oversubscription%s", use, link->title,
        (long long)spec->topology.radix, spec->topology.oversubscription,
        fc_reduction_is_enabled(&spec->reduction) ? ", with in-network reduction" : "");
    add_optics(self, use, spec, parts);
    for (fc_part_kind kind = FC_PART_COPPER_CABLE; kind <= FC_PART_LONG_FIBRE; kind++) {
        add(self, (item){cables[kind][0], link->name, .quantity = (double)parts->part[kind].count},
            "%s %s for one link, up to %s", use, cables[kind][1],
            SHOW(length_m(parts, spec->topology.parts.optics_reach_m, kind), METRES));
    }
    add(self,
        (item){"optical-switch", .quantity = (double)parts->part[FC_PART_OPTICAL_SWITCH].count},
        "Scale-up 1x2 optical switch");
}

static item site_item(const fc_costs *costs, fc_site_item which, double quantity) {
    return (item){fc_line_kind_names[FC_LINE_STORAGE + which],
                  .quantity = costs->site.item_usd[which] > 0 ? quantity : 0};
}

static void add_site(sheet *self, const fc_cost_spec *spec, const fc_cost_needs *needs,
                     const fc_costs *costs) {
    const double years = spec->service_life_s / FC_SECONDS_PER_YEAR;
    const double gpus = (double)costs->paid_gpus;
    char rate[FC_MESSAGE_BYTES / 8] = "";
    if (needs->write_bytes_per_s > 0) {
        fc_text_append(rate, sizeof rate, "; the whole writes %s",
                       SHOW(gpus * needs->write_bytes_per_s, BYTES_PER_S));
    }
    add(self, (item){"spares", .quantity = costs->spare_nodes},
        "Spare node with its share of the fabric");
    add(self, site_item(costs, FC_SITE_STORAGE, costs->site.storage_bytes / bytes_per_terabyte),
        "Shared flash storage with its servers, for each 1 TB usable%s", rate);
    add(self, site_item(costs, FC_SITE_FRONT_END, 1), "Front-end network to storage and users");
    add(self, site_item(costs, FC_SITE_MANAGEMENT, 1),
        "Management network, login and control nodes");
    add(self, site_item(costs, FC_SITE_RACKS, (double)costs->site.racks),
        "Cabinet with its power and cooling connections");
    add(self,
        (item){"installation",
               .quantity = spec->bill == FC_BILL_WHOLE && spec->site.installation > 0},
        "Racking, cabling and burn-in");
    add(self, site_item(costs, FC_SITE_LICENCES, gpus),
        "Fabric manager and scheduler for one GPU, %.3g years", years);
    add(self, (item){"support", .quantity = spec->yearly_support > 0},
        "Support for all hardware, %.3g years", years);
}

void fc_write_quote_request(const fc_case *cluster, bool decimal_comma, fc_buffer *out) {
    const fc_system *system = &cluster->system;
    const fc_cost_needs needs = fc_plannable_needs(fc_plannable_of(&cluster->scenario), cluster, 0);
    fc_costs costs;
    fc_costs_evaluate(&cluster->scenario.costs, system, &needs, &costs);
    sheet self = {{FC_FORMAT_CSV, decimal_comma, headings, FC_COUNT_OF(headings)}, out, 0};
    fc_write_header(&self.layout, out);
    add_servers(&self, cluster, &costs);
    add_fabric(&self, "Compute network", &system->spec.network, &system->network_parts);
    if (costs.has_own_scale_up) {
        add_fabric(&self, "Scale-up", &system->spec.scale_up, &system->scale_up_parts);
    }
    add_site(&self, &cluster->scenario.costs, &needs, &costs);
}
