#include "scenario/parameters/groups.h"

#define COST(member) FC_FIELD(fc_cost_spec, member)
#define PLACEHOLDER .standing = FC_ASSUMED, .source = "a round number for a buyer to replace"

static const char *const bills[] = {"whole", "hardware", NULL};

static const fc_parameter rows[] = {
    {"server_price", COST(server_usd), FC_UNIT_USD, 1, 1e9, "none", "none",
     .help = "One server or rack as sold, with its scale-up fabric and NICs."},
    {"server_gpus", COST(server_gpus), FC_UNIT_COUNT, 1, 65536, "8",
     .help = "GPUs that this price buys: 8 for a server, 72 for an NVL72 rack."},
    {"included_nic_price", COST(included_nic_usd), FC_UNIT_USD, 0, 1e6, "0",
     .help = "The part of the server's price, for each GPU, that pays for NICs. The network's NICs "
             "are charged at their difference from it; 0 for a quote without them."},
    {"included_nic_power", COST(included_nic_watts), FC_UNIT_WATTS, 0, 1e4, "24.9 W",
     .standing = FC_PUBLISHED, .source = "NVIDIA ConnectX-7 specifications",
     .help = "The part of costs.host_power that those NICs draw."},
    {"included_scale_up", COST(included_scale_up), .initial = "none", "none",
     .preset_kind = FC_PRESET_LINK,
     .help =
         "The scale-up link that the server's price and power include. Any other, a faster one or "
         "a larger domain replaces it, and is priced from its parts list."},
    {"included_domain", COST(included_domain), FC_UNIT_COUNT, 1, FC_MAX_DOMAIN, "auto", "auto",
     .help = "The largest domain that this fabric forms at no further cost; auto is one server."},
    {"included_scale_up_price", COST(included_scale_up_usd), FC_UNIT_USD, 0, 1e6, "0",
     .help = "The part of the server's price, for each GPU, that pays for that fabric. It is "
             "credited where another replaces it; 0 for a quote without one."},
    {"included_scale_up_power", COST(included_scale_up_watts), FC_UNIT_WATTS, 0, 1e4, "0 W",
     .help = "The part of costs.host_power that this fabric draws, credited likewise."},
    {"host_power", COST(host_watts), FC_UNIT_WATTS, 0, 1e5, "575 W", .standing = FC_ASSUMED,
     .source = "as a DGX H100",
     .help = "Rated power of the rest of the server, for each GPU: CPUs, memory, fans."},
    {"spares", COST(spares), FC_UNIT_FRACTION, 0, 1, "auto", "auto", .zero_is_a_value = true,
     .help = "Spare servers and fabric parts, as a share of those in use; auto is the powered "
             "nodes that failures need."},
    {"repair_time", COST(repair_s), FC_UNIT_SECONDS, 0, FC_SECONDS_PER_YEAR, "3 days", PLACEHOLDER,
     .help = "From the failure of a node until it is a spare again."},
    {"spare_margin", COST(spare_margin), FC_UNIT_NONE, 0, 10, "2.33", .standing = FC_DERIVED,
     .source = "the 99th percentile of a normal distribution",
     .help = "Spare nodes beyond the mean number under repair, in its standard deviations."},
    {"bill", COST(bill), .initial = "whole", .choices = bills,
     .help = "hardware leaves out storage, the front-end and management networks, racks, "
             "installation, licences and the cost of capital."},
    {"kept_checkpoints", COST(site.kept_checkpoints), FC_UNIT_NONE, 0, 1e6, "20", PLACEHOLDER,
     .help = "Checkpoints of each model that storage holds."},
    {"data_per_gpu", COST(site.data_bytes_per_gpu), FC_UNIT_MEMORY_BYTES, 0, 1e16, "2 TB",
     PLACEHOLDER, .help = "Storage for data sets and users, for each GPU."},
    {"storage_price", COST(site.usd_per_terabyte), FC_UNIT_USD, 0, 1e6, "300", PLACEHOLDER,
     .help = "One usable TB of shared flash storage."},
    {"storage_bandwidth_price", COST(site.usd_per_gigabyte_s), FC_UNIT_USD, 0, 1e7, "4000",
     PLACEHOLDER,
     .help = "Storage servers that write one GB/s; reliability.storage_bandwidth gives the rate "
             "for each GPU."},
    {"storage_power", COST(site.watts_per_terabyte), FC_UNIT_WATTS, 0, 1e4, "5 W", PLACEHOLDER,
     .help = "Of one TB of storage, with its servers."},
    {"front_end_price", COST(site.front_end_usd), FC_UNIT_USD, 0, 1e6, "400", PLACEHOLDER,
     .help = "The network to storage and users, for each GPU."},
    {"front_end_power", COST(site.front_end_watts), FC_UNIT_WATTS, 0, 1e4, "15 W", PLACEHOLDER,
     .help = "Its power, for each GPU."},
    {"management_price", COST(site.management_usd), FC_UNIT_USD, 0, 1e6, "150", PLACEHOLDER,
     .help = "The management network, and login and control nodes, for each GPU."},
    {"management_power", COST(site.management_watts), FC_UNIT_WATTS, 0, 1e4, "10 W", PLACEHOLDER,
     .help = "Their power, for each GPU."},
    {"rack_price", COST(site.rack_usd), FC_UNIT_USD, 0, 1e7, "6000", PLACEHOLDER,
     .help =
         "The place of one rack of servers or switches: cabinet, power and cooling connections."},
    {"installation", COST(site.installation), FC_UNIT_FRACTION, 0, 1, "1%", PLACEHOLDER,
     .help = "Racking, cabling and burn-in, as a share of the hardware's price."},
    {"licence_price", COST(site.licence_usd_per_gpu_year), FC_UNIT_USD, 0, 1e6, "100", PLACEHOLDER,
     .help = "Fabric manager and scheduler for one GPU for one year, bought for the service life."},
    {"cost_of_capital", COST(capital_rate), FC_UNIT_FRACTION, 0, 1, "8%", PLACEHOLDER,
     .help = "Yearly interest on the part of the purchase that is not yet written off."},
    {"support", COST(yearly_support), FC_UNIT_FRACTION, 0, 1, "5%", PLACEHOLDER,
     .help = "Support for each year, as a share of the hardware's price."},
    {"service_life", COST(service_life_s), FC_UNIT_SECONDS, FC_SECONDS_PER_DAY,
     30 * FC_SECONDS_PER_YEAR, "4 years", PLACEHOLDER,
     .help = "Time over which the cluster is owned and written off."},
    {"electricity_price", COST(usd_per_kwh), FC_UNIT_USD, 0, 10, "0.10", PLACEHOLDER,
     .help = "Price of one kWh."},
    {"pue", COST(pue), FC_UNIT_NONE, 1, 3, "1.3", PLACEHOLDER,
     .help = "Power usage effectiveness: the facility's power over that of servers and fabric."},
    {"power_draw", COST(power_draw), FC_UNIT_FRACTION, 0.01, 1, "80%", PLACEHOLDER,
     .help = "Mean power over the service life, as a share of the rated power."},
    {"hosting_price", COST(usd_per_kw_month), FC_UNIT_USD, 0, 1e4, "150", PLACEHOLDER,
     .help = "Space and cooling for one rated kW for one month."},
    {"fibre_lease_price", COST(fibre_usd_per_km_month), FC_UNIT_USD, 0, 1e6, "150", PLACEHOLDER,
     .help = "One km of a pair of fibres between sites, with its multiplexers, for one month."},
    {"links_per_fibre", COST(links_per_fibre), FC_UNIT_COUNT, 1, 1024, "32", .standing = FC_ASSUMED,
     .source = "the 4.8 THz of the C band in channels of 150 GHz",
     .help = "Links between sites that share one leased pair of fibres."},
    {"rental_price", COST(usd_per_gpu_hour), FC_UNIT_USD, 0.01, 1e4, "none", "none",
     .help = "Rent for one GPU for one hour, network included."},
};

FC_DEFINE_PARAMETERS(fc_cost_parameters, rows);
